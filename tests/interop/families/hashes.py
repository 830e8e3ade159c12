"""Hashes and the deadlines of their fields."""

from harness.compare import after, approximately, same_shape, sort_items, sort_pairs, unordered, unordered_pairs
from harness.family import INT64_MAX, YEAR_2100, Command, Family
from harness.resp import Reply

LATEST_DEADLINE = 2**46 - 1


def _scanned_pairs(reply: Reply) -> Reply:
    return reply._replace(items=tuple(map(sort_pairs, reply.items)))


def _scanned_names(reply: Reply) -> Reply:
    return reply._replace(items=tuple(map(sort_items, reply.items)))


FAMILY = Family(
    pools={
        "short": ["a", "b", "c", "d", "1", "", b"\x00\xff\r\n"],
        "field": "<short> | <short> | <short> | <member> | <1..900>",
        "content": "x | <-5..5> | <-5..5> | 2.5 | <value>",
        "fields": "FIELDS #<field>",
        # A relative deadline differs a little between the servers, so GT and LT are tried on absolute ones only.
        "deadline": "EX <seconds> | PX <milliseconds> | EXAT <unix_seconds> | PXAT <unix_milliseconds>",
        "condition": ["NX", "XX", "GT", "LT"],
        "extreme": [LATEST_DEADLINE, LATEST_DEADLINE + 1, INT64_MAX, YEAR_2100 * 1000 + 1],
    },
    commands=[
        Command("HSET <key> (<field> <content>)...", weight=4),
        Command("HSET <key> (<1..2000> x)*700", weight=0.1, mutate=False),
        "HMSET <key> (<field> <content>)...",
        "HSETNX <key> <field> <content>",
        Command("HSETEX <key> {[FNX|FXX] [<deadline>|KEEPTTL] (FIELDS #(<field> <content>))}", weight=3),
        "HSETEX <key> {[FNX] [FXX] [<deadline>] [KEEPTTL|PERSIST] (FIELDS #(<field> <content>))}",
        "(HGET|HEXISTS|HSTRLEN) <key> <field>",
        "HMGET <key> <field>...",
        "HLEN <key>",
        Command("HGETALL <key>", unordered_pairs),
        Command("(HKEYS|HVALS) <key>", unordered),
        "HDEL <key> <field>...",
        "HGETDEL <key> <fields>",
        Command("HGETEX <key> {[<deadline>|PERSIST] <fields>}", weight=2),
        "HGETEX <key> {[<deadline>] [PERSIST|KEEPTTL|FNX] <fields>}",
        "HINCRBY <key> <field> <int>",
        "HINCRBYFLOAT <key> <field> <float>",
        "HEXPIRE <key> <seconds> {[NX|XX] <fields>}",
        "HPEXPIRE <key> <milliseconds> {[NX|XX] <fields>}",
        "HEXPIREAT <key> <unix_seconds> {[<condition>] <fields>}",
        "HPEXPIREAT <key> (<unix_milliseconds>|<extreme>) {[<condition>] [<condition>] <fields>}",
        "HPERSIST <key> <fields>",
        Command("(HTTL|HEXPIRETIME) <key> <fields>", approximately(relative=0.01)),
        Command("(HPTTL|HPEXPIRETIME) <key> <fields>", approximately(relative=0.01)),
        Command("HRANDFIELD <key> [<-20..20> [WITHVALUES]]", same_shape, mutate=False),
        Command("HRANDFIELD <key> (5000|x|4611686018427387904) [WITHVALUES|x] [x]", same_shape, mutate=False),
        Command("HSCAN <key> 0 {(COUNT 100000) [MATCH <pattern>]}", after(_scanned_pairs), mutate=False),
        Command("HSCAN <key> 0 {(COUNT 100000) NOVALUES [MATCH <pattern>]}", after(_scanned_names), mutate=False),
        Command("HSCAN <key> (0|x|-1) (COUNT (0|x) | TYPE hash | MATCH)", mutate=False),
    ],
)

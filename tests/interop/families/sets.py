"""Sets."""

from harness.compare import after, same_shape, sort_items, unordered
from harness.family import Command, Family
from harness.resp import Reply, Word, Words


def _scanned(reply: Reply) -> Reply:
    return reply._replace(items=tuple(map(sort_items, reply.items)))


def _remove_what_either_popped(words: Words, ours: Reply, theirs: Reply) -> list[list[Word]]:
    popped = [part.text for reply in (ours, theirs) for part in (reply, *reply.items) if part.kind == "$"]
    return [["SREM", words[1], *popped]] if popped else []


FAMILY = Family(
    pools={"item": "<member> | <-3..9> | <-3..9> | <int> | (007|+1|-0|40000)"},
    commands=[
        Command("SADD <key> <item>...", weight=4),
        Command("SADD <key> <-3..9>...", weight=2),
        Command("SADD <key> <1..2000>*700", weight=0.2, mutate=False),
        "SREM <key> <item>...",
        "SMOVE <key> <key> <item>",
        "SCARD <key>",
        "SISMEMBER <key> <item>",
        "SMISMEMBER <key> <item>...",
        Command("SMEMBERS <key>", unordered),
        Command("(SINTER|SUNION|SDIFF) <key>...", unordered, weight=3),
        Command("(SINTERSTORE|SUNIONSTORE|SDIFFSTORE) <key> <key>...", weight=2),
        "SINTERCARD #<key> [LIMIT <count>] [LIMIT <count>]",
        Command("SPOP <key> [<count>]", same_shape, then=_remove_what_either_popped),
        Command("SRANDMEMBER <key> [(<-20..20>|5000|x|-9223372036854775808) [x]]", same_shape, mutate=False),
        Command("SSCAN <key> 0 {(COUNT 100000) [MATCH <pattern>]}", after(_scanned), mutate=False),
        Command("SSCAN <key> (0|x|-1) (COUNT (0|x) | NOVALUES | MATCH)", mutate=False),
    ],
)

"""Sorted sets, packed and large."""

from harness.compare import after, same_shape, sort_pairs
from harness.family import Command, Family
from harness.resp import Reply


def sort_page(reply: Reply) -> Reply:
    return reply._replace(items=(*reply.items[:1], *map(sort_pairs, reply.items[1:])))


FAMILY = Family(
    pools={
        "name": "<member> | <member> | <1..300>",
        "score": "<float> | <-3..9> | 0.1 | 1731234567891",
        "bound": [0, 1, 2, 5, -1, "(0", "(1", "(5", "0.5", "-inf", "+inf", "(-inf", "(inf", "(", "", " 1", "1e999"],
        "lex": ["-", "+", "-", "+", "[a", "(a", "[c", "(e", "[", "(", "[2", "(150", "[z"],
        "limit": "LIMIT (<0..3> | <index>) (<count> | <index>)",
        # Names are in order only where all scores are equal, so lex ranges have a key of their own.
        "words": ["words"],
        "input": "<key> | <key> | <key> | plain | numbers | words",
        "weighted": "(1 <input> [WEIGHTS <float>] | 2 <input> <input> [WEIGHTS <float> <float>]"
        " | 3 <input> <input> <input> [WEIGHTS <float> <float> <float>]) [AGGREGATE (SUM|MIN|MAX|COUNT)]",
        "timeout": [0, 100, "1e3", -1],
    },
    setup=["SADD plain <name>*200", "SADD numbers <1..20>*10"],
    commands=[
        Command("ZADD <key> (<score> <name>)...", weight=6),
        "ZADD <key> (<score> <1..300>)*400",
        Command("ZADD <key> {[NX|XX] [GT|LT] [CH]} (<score> <member>)...", weight=3),
        Command("ZADD <key> {[NX|XX] [GT|LT] [CH] INCR} <score> <member>", weight=2),
        Command("ZADD <words> ((0 <member>)... | (0 <1..300>)*300)", mutate=False),
        "ZINCRBY <key> <score> <name>",
        "ZREM <key> <name>...",
        "ZCARD <key>",
        "ZSCORE <key> <name>",
        "ZMSCORE <key> <name>...",
        "(ZRANK|ZREVRANK) <key> <name> [WITHSCORE]",
        "ZRANGE <key> <index> <index> {[REV] [WITHSCORES]}",
        "ZRANGE <key> <bound> <bound> {BYSCORE [REV] [<limit>] [WITHSCORES]}",
        "ZRANGE <words> <lex> <lex> {BYLEX [REV] [<limit>]}",
        "ZRANGESTORE <key> <key> (<index> <index> [REV] | <bound> <bound> {BYSCORE [REV] [<limit>]})",
        Command("ZRANGESTORE <key> <words> <lex> <lex> {BYLEX [REV] [<limit>]}", mutate=False),
        "ZREVRANGE <key> <index> <index> [WITHSCORES] [<limit>]",
        "(ZRANGEBYSCORE|ZREVRANGEBYSCORE) <key> <bound> <bound> {[WITHSCORES] [<limit>]}",
        "(ZRANGEBYLEX|ZREVRANGEBYLEX) <words> <lex> <lex> [<limit>]",
        "(ZCOUNT|ZREMRANGEBYSCORE) <key> <bound> <bound>",
        "(ZLEXCOUNT|ZREMRANGEBYLEX) <words> <lex> <lex>",
        "ZREMRANGEBYRANK <key> <index> <index>",
        "(ZPOPMIN|ZPOPMAX) <key> [<count>]",
        "(BZPOPMIN|BZPOPMAX) <key>... <timeout>",
        "(ZMPOP | BZMPOP <timeout>) #<key> (MIN|MAX) [COUNT <count>]",
        Command("(ZUNION|ZINTER) <weighted> [WITHSCORES]", weight=2),
        Command("(ZUNIONSTORE|ZINTERSTORE) <key> <weighted>", weight=2),
        "ZDIFF #<input> [WITHSCORES]",
        "ZDIFFSTORE <key> #<input>",
        "ZINTERCARD #<input> [LIMIT <count>]",
        Command("ZRANDMEMBER <key> [<-5..200> [WITHSCORES]]", same_shape, mutate=False),
        Command("ZRANDMEMBER <key> (x | 1 x | 1 WITHSCORES x | -9223372036854775808)", mutate=False),
        Command("ZSCAN <key> 0 {[MATCH <pattern>] COUNT 100000}", after(sort_page), mutate=False),
        Command("ZSCAN <key> (x | 0 COUNT 0 | 0 MATCH | 0 NOVALUES | 0 TYPE zset)", mutate=False),
    ],
)

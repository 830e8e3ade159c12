"""Commands on keys of any type, on their deadlines and on whole databases."""

from harness.compare import after, approximately, same_kind, unordered
from harness.family import INT64_MAX, Command, Family

FAMILY = Family(
    pools={
        "database": [0, 0, 1, 1, 15, 16, -1, 2**31],
        "condition": "[NX|XX|GT|LT] [|XX]",
        "extreme": [INT64_MAX - 1, INT64_MAX // 1000 + 1, -INT64_MAX - 1],
    },
    commands=[
        Command("SET <key> <value> [EXAT <unix_seconds>] | RPUSH <key> <member> | HSET <key> a 1", weight=4),
        "(DEL|UNLINK|EXISTS|TOUCH) <key>...",
        "(TYPE|PERSIST) <key>",
        # Two relative deadlines compare by the millisecond in which each server ran the command.
        Command("EXPIRE <key> <seconds> [NX|XX] | PEXPIRE <key> <milliseconds> [NX|XX]", mutate=False),
        Command("(EXPIRE|PEXPIRE|EXPIREAT) <key> <extreme> <condition>", mutate=False, weight=0.3),
        Command("EXPIREAT <key> <unix_seconds> <condition>", mutate=False),
        Command("PEXPIREAT <key> <unix_milliseconds> <condition>", mutate=False),
        "(EXPIRE|EXPIREAT) <key> <unix_seconds> [NX|XX]",
        Command("(TTL|EXPIRETIME) <key>", approximately(absolute=2)),
        Command("(PTTL|PEXPIRETIME) <key>", approximately(absolute=2000)),
        "(RENAME|RENAMENX) <key> <key>",
        "COPY <key> <key> {[DB <database>] [REPLACE]}",
        "MOVE <key> <database>",
        Command("KEYS (<pattern> | keys:* | 'a-[hl]*')", unordered),
        Command(
            "SCAN 0 {(COUNT 10000) [MATCH (*|keys:?|a-*)] [TYPE (string|LIST|zset|none)]}",
            after(lambda reply: reply.items[1], unordered),
            mutate=False,
        ),
        Command("SCAN (junk | 0 COUNT (0|-1|junk) | 0 (MATCH|TYPE|NOVALUES))", mutate=False, weight=0.3),
        Command("RANDOMKEY", same_kind),
        Command("OBJECT (ENCODING|IDLETIME|REFCOUNT|FREQ) <key>", same_kind),
        "DBSIZE",
        Command("SWAPDB <database> <database>", weight=0.3),
        Command("(FLUSHDB|FLUSHALL) [SYNC|ASYNC]", weight=0.1),
    ],
)

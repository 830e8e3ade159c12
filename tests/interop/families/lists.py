"""Lists."""

from harness.family import Command, Family

FAMILY = Family(
    pools={
        "element": "<member> | <member> | (a|b) | <value> | <bulky>",
        # A few of these fill a chunk, and the last needs one of its own.
        "bulky": ["p" * 1500, "q" * 3000, "r" * 9000],
        "end": ["LEFT", "RIGHT", "left"],
        "timeout": [0, 100, 50.5, "1e3", -1],
    },
    commands=[
        Command("(LPUSH|RPUSH) <key> <element>...", weight=4),
        Command("(LPUSH|RPUSH) <key> <element>*60", weight=0.5),
        "(LPUSHX|RPUSHX) <key> <element>...",
        Command("(LPOP|RPOP) <key> [<count>]", weight=2),
        "(BLPOP|BRPOP) <key>... <timeout>",
        "LMPOP #<key> <end> [COUNT <count>]",
        "BLMPOP <timeout> #<key> <end> [COUNT <count>]",
        "LMOVE <key> <key> <end> <end>",
        "BLMOVE <key> <key> <end> <end> <timeout>",
        "RPOPLPUSH <key> <key>",
        "BRPOPLPUSH <key> <key> <timeout>",
        "LLEN <key>",
        "LINDEX <key> <index>",
        "LRANGE <key> <index> <index>",
        Command("LPOS <key> <element> {[RANK <int>] [COUNT <count>] [MAXLEN <count>]}", weight=2),
        "LINSERT <key> (BEFORE|AFTER) <element> <element>",
        # Redis takes the lowest integer for a valid index of a small list.
        Command("LSET <key> <-6..6> <element>", mutate=False),
        "LREM <key> <int> <element>",
        Command("LTRIM <key> <index> <index>", weight=0.5),
    ],
)

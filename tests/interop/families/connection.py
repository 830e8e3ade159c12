"""Connection commands and transactions."""

from harness.compare import same_shape
from harness.family import Command, Family

FAMILY = Family(
    pools={"queued": "SET <key> <value> | GET <key> | INCR <key> | DEL <key>... | GET | NO-SUCH-COMMAND <value>"},
    commands=[
        "PING [<value>]",
        "ECHO <value>",
        Command("SELECT (0|0|0|1|16|-1)", weight=0.3),
        "DBSIZE",
        Command("TIME", same_shape),
        "<queued>",
        "WATCH <key>...",
        "UNWATCH | EXEC | DISCARD",
        Command("MULTI (; <queued>)... ; (EXEC|EXEC|DISCARD)", weight=3),
    ],
)

"""What can go wrong in and around a transaction. The plain cases are in connection.py."""

from harness.family import Command, Family

FAMILY = Family(
    pools={
        "write": "SET <key> <value> | INCR <key> | DEL <key> | RPUSH <key> <value> | LPOP <key> | RENAME <key> <key>"
        " | SETNX <key> 1 | APPEND <key> '' | PERSIST <key> | EXPIRE <key> <seconds> | COPY <key> <key> [REPLACE]",
        "read": "GET <key> | LLEN <key> | EXISTS <key>... | PING [<value>]",
        "misplaced": "MULTI | WATCH <key> | UNWATCH | SAVE | EXEC now | DISCARD now | SET <key> | CLIENT NO-SUCH",
        "would_block": "BLPOP <key> 0 | BLMOVE <key> <key> LEFT RIGHT 0 | BZPOPMIN <key> 0 | BLMPOP 0 1 <key> LEFT",
        "queued": "<write> | <write> | <read> | <would_block> | EVAL 'return #KEYS' 1 <key> | PUBLISH news <value>",
    },
    commands=[
        "<write>",
        "MULTI ; EXEC",
        Command("MULTI (; <queued>)*8 ; EXEC", weight=3),
        Command("MULTI [; <queued>] ; <misplaced> [; <queued>] ; (EXEC|EXEC|DISCARD)", weight=3),
        Command("WATCH <key>... (; (<write>|<read>))*2 [; UNWATCH] ; MULTI ; <queued> ; EXEC", weight=5),
        "WATCH <key> ; <write> ; MULTI ; (DISCARD|EXEC) ; MULTI ; <queued> ; EXEC",
        "WATCH <key> ; <write> ; MULTI ; NO-SUCH-COMMAND ; EXEC",
        "SELECT 0 ; WATCH <key> ; SELECT 1 ; <write> ; MULTI ; <queued> ; EXEC ; SELECT 0",
        "SELECT 0 ; MULTI ; <write> ; SELECT 1 ; <write> ; SELECT 0 ; <read> ; EXEC",
        Command("WATCH <key> ; (FLUSHDB | FLUSHALL | SWAPDB 0 1) ; MULTI ; PING ; EXEC", weight=0.2),
        Command("WATCH <key> ; MULTI ; <write> ; RESET ; EXEC ; SELECT 0", weight=0.2),
    ],
)

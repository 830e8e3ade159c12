"""Streams and their consumer groups."""

from harness.compare import after, mask_fields
from harness.family import INT64_MAX, YEAR_2100, Command, Family
from harness.resp import Reply

# IDs lie in the future, so that those that the servers generate do not depend on their clocks.
MS = YEAR_2100 * 1000
LARGEST = 2**64 - 1


def mask_idle_times(reply: Reply) -> Reply:
    """The third part of a claimed or pending entry is an idle time, unless it is -1."""
    items = [mask_idle_times(item) for item in reply.items]
    if len(items) == 4 and items[2].kind == ":" and int(items[2]) >= 0:
        items[2] = Reply("_")
    return reply._replace(items=tuple(items))


def mask_clock_readings(reply: Reply) -> Reply:
    if reply.kind == ":" and 10**12 < int(reply) < MS:
        return Reply("_")
    return reply._replace(items=tuple(map(mask_clock_readings, reply.items)))


but_idle_times = after(mask_idle_times)
but_times = after(mask_clock_readings, after(mask_fields("radix-tree-keys", "radix-tree-nodes", "idle", "inactive")))

FAMILY = Family(
    pools={
        "usual_id": lambda rng: f"{MS}-{rng.randrange(rng.choice([4, 12, 30]))}",
        "odd_id": [0, "0-1", MS, MS + 1, f"+{MS}-02", f"{LARGEST}-{LARGEST}", f"{LARGEST + 1}", "1-", "-", "+"],
        "id": "<usual_id>|<usual_id>|<usual_id>|<usual_id>|<usual_id>|<usual_id>|<usual_id>|<odd_id>",
        "open_id": lambda rng: f"({MS}-{rng.randrange(12)}",
        "start": "- | - | 0 | <id> | <open_id>",
        "stop": "+ | + | <id> | <open_id>",
        "next_id": [f"{MS}-*"],
        "fields": "f 1 | f <0..9> g x | g x f <0..9> | (f|g|'') (''|x)",
        "group": ["g", "g", "g", "h"],
        "consumer": ["alice", "bob", ""],
        "policy": ["KEEPREF", "DELREF", "ACKED"],
        "threshold": "MAXLEN [=] <3..40> | MINID [=] <usual_id> | (MAXLEN ~ <0..20> | MINID ~ <id>) [LIMIT <0..9>]",
        "idempotency": "IDMP (p|q) (a|b|c|d) | IDMPAUTO (p|q)",
        # Either no time at all or far more than a run takes.
        "idle": [0, 0, 0, 1_000_000, INT64_MAX],
        "few": [1, 1, 2, 3, 10, 0, -1],
    },
    setup=[
        "CONFIG SET stream-node-max-entries (3|4|100)",
        *(
            pattern.format(key=f"streams:{index}")
            for index in range(3)
            for pattern in (
                "(XADD {key} <next_id> <fields> ;)*20",
                "XGROUP CREATE {key} g 0 ; XREADGROUP GROUP g alice COUNT <1..9> STREAMS {key} >",
            )
        ),
    ],
    commands=[
        Command("XADD <key> <next_id> <fields>", weight=8),
        Command("XADD <key> {[NOMKSTREAM] [<policy>] [<threshold>]} (<next_id>|<usual_id>) <fields>", weight=2),
        Command(
            lambda _rng, expand: [
                *("XADD", key := expand("<key>")[0], f"{MS}-*", "f", "1", ";"),
                *("XADD", key, *expand("{[<idempotency>] [<threshold>]} * <fields>")),
            ],
            weight=2,
            mutate=False,
        ),
        "XTRIM <key> {<threshold> [<policy>]}",
        "XDEL <key> <id>...",
        "XDELEX <key> {[<policy>] (IDS #<id>)}",
        "XACKDEL <key> <group> {[<policy>] (IDS #<id>)}",
        "XLEN <key>",
        "XRANGE <key> <start> <stop> [COUNT <few>]",
        "XREVRANGE <key> <stop> <start> [COUNT <few>]",
        "XREAD {[COUNT <few>] [BLOCK (0|100000)]} STREAMS (<key> (<id>|$|+) | <key> <key> (<id>|$|+) (<id>|$))",
        Command("XSETID <key> <usual_id> {[ENTRIESADDED <100..200>] [MAXDELETEDID <id>]}", weight=0.3),
        Command("XCFGSET <key> {[IDMP-DURATION (1|100|86400|0)] [IDMP-MAXSIZE (1|2|100|10001)]}", weight=0.3),
        Command("XIDMPRECORD <key> (p|q) (a|b|c|d) <id>", weight=0.5),
        Command("XGROUP CREATE <key> <group> (0|$|<id>) {[MKSTREAM] [ENTRIESREAD <-2..9>]}", weight=2),
        Command("XGROUP SETID <key> <group> (0|$|<id>) [ENTRIESREAD <-2..9>]", weight=0.5),
        Command("XGROUP DESTROY <key> <group>", weight=0.2),
        Command("XGROUP (CREATECONSUMER|DELCONSUMER) <key> <group> <consumer>", weight=0.5),
        Command(
            "XREADGROUP {(GROUP <group> <consumer>) [COUNT <few>] [BLOCK 0] [CLAIM <idle>] [[NOACK]]} "
            "STREAMS (<key> > | <key> > | <key> (0|<id>) | <key> <key> > (>|0))",
            but_idle_times,
            weight=5,
        ),
        "XACK <key> <group> <id>...",
        Command("XNACK <key> <group> (SILENT|FAIL|FATAL) {(IDS #<id>) [RETRYCOUNT <few>] [FORCE]}", weight=2),
        Command(
            "XCLAIM <key> <group> <consumer> <idle> <id>... "
            "{[IDLE (5000000|-1) | TIME (0|7|-1)] [RETRYCOUNT <few>] [FORCE] [JUSTID] [[LASTID <usual_id>]]}",
            weight=2,
        ),
        "XAUTOCLAIM <key> <group> <consumer> <idle> <start> {[COUNT <few>] [JUSTID]}",
        "XPENDING <key> <group>",
        Command("XPENDING <key> <group> [IDLE <idle>] <start> <stop> <few> [<consumer>]", but_idle_times),
        Command("XINFO STREAM <key> [FULL [COUNT <few>]]", but_times),
        "XINFO GROUPS <key>",
        Command("XINFO CONSUMERS <key> <group>", but_times),
    ],
)

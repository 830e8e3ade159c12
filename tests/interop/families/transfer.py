"""RESTORE with sound and damaged payloads, and the commands that must agree on any data."""

from harness.compare import same_kind
from harness.family import Command, Family

# As Redis 8.8 dumped them: a string, a hash with a field's deadline, a stream.
SOUND = [
    bytes.fromhex("0001760e00e35316cd4a0b9ebf"),
    bytes.fromhex("1900409452a30300001d1d00000006008162020201f400409452a30300000981610201010001ff0e00a76a5e9ab48b861c"),
    bytes.fromhex(
        "1b0110000000000000000100000000000000011c1c0000000a0001010001010181610200010201000100010101"
        "0401ff010101010100000100406440640000000e00a05faef5c0285e7b"
    ),
]

FAMILY = Family(
    pools={"payload": [*SOUND, *SOUND, SOUND[0][:-1] + b"!", "", "short"], "byte": [0, 5, 255, 256, -1]},
    commands=[
        # Not mutated, as that can give a time to live that overflows: Redis then drops the key, and we clamp it.
        Command(
            "RESTORE <key> (0|0|900000|-1|x) <payload> {[REPLACE] [IDLETIME <count>] [FREQ <byte>]} [FREQ | NONSENSE]",
            weight=3,
            mutate=False,
        ),
        Command("(RESTORE|RESTORE-ASKING) <key> 0 <payload> [REPLACE]", weight=2, mutate=False),
        Command("RESTORE <key> <unix_milliseconds> <payload> ABSTTL [REPLACE]", mutate=False),
        "SET <key> <value> | (RPUSH|SADD) <key> <member>... | ZADD <key> <float> <member> | DEL <key>",
        Command("DUMP <key>", same_kind),
        Command("DEBUG DIGEST-VALUE <key>...", mutate=False),
        Command("DEBUG RELOAD", mutate=False, weight=0.1),
        # No key has this name, so nothing connects.
        Command(
            "MIGRATE 127.0.0.1 0 (absent|'') (0|x) (10|x) {[COPY] [REPLACE] [AUTH2 a b]} [AUTH | KEYS absent]",
            mutate=False,
        ),
        Command("LASTSAVE", same_kind, weight=0.2),
    ],
)

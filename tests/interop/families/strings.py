"""Strings and counters."""

from random import Random

from harness.family import INT64_MAX, Command, Family


def decimal(rng: Random) -> str:
    digits = str(rng.randrange(10 ** rng.randint(1, 25)))
    point = rng.randint(0, len(digits))
    exponent = rng.choice(["", "", f"e{rng.randint(-25, 25)}"])
    return f"{rng.choice(['', '-', '+'])}{digits[:point]}.{digits[point:]}{exponent}"


def letters(rng: Random) -> str:
    return "".join(rng.choices("abc", k=rng.choice([0, 3, 10, 63, 64, 65, 200])))


FAMILY = Family(
    pools={
        "expiry": "EX <seconds> | PX <milliseconds> | EXAT <unix_seconds> | PXAT <unix_milliseconds>",
        "comparison": "IFEQ <value> | IFNE <value>",
        # The first two are the digests of "3".
        "digest": ["7324dc1e7e9474f0", "7324DC1E7E9474F0", "0000000000000000", "not-a-hex-digest"],
        "decimal": decimal,
        "odd_float": ["0x1.8p3", "0x.p1", "1e4932", "-1e4932", "1e4933", "4e-4951", "1e-4951", "1e", ".", "Infinity"],
        "real": "<float> | <decimal> | <decimal> | <odd_float>",
        "letters": letters,
        "offset": [0, 1, 5, 119, 3999, 5000, -1, 2**29, INT64_MAX],
        "increx_options": "{[SATURATE] [<expiry> | <expiry> | PERSIST] [|ENX]}",
    },
    commands=[
        Command("SET <key> <value> {[NX|XX|<comparison>] [GET] [<expiry>|KEEPTTL]}", weight=3),
        "SET <key> (3 | <int> | <real>)",
        # Redis answers twice to some of these if the digest has another length.
        Command("SET <key> (3|4) (IFDEQ|IFDNE) <digest> [GET]", mutate=False),
        "SETEX <key> <seconds> <value> | PSETEX <key> <milliseconds> <value>",
        "(SETNX|GETSET|APPEND) <key> <value>",
        "(GET|GETDEL|STRLEN|DIGEST) <key>",
        "GETEX <key> [<expiry>|PERSIST]",
        "DELEX <key> [<comparison> | (IFDEQ|IFDNE) <digest>]",
        "MGET <key>...",
        "(MSET|MSETNX) (<key> <value>)...",
        "MSETEX #(<key> <value>) {[NX|XX] [<expiry>|KEEPTTL]}",
        "(GETRANGE|SUBSTR) <key> <index> <index>",
        "SETRANGE <key> <offset> <value>",
        "(INCR|DECR) <key> | (INCRBY|DECRBY) <key> <int>",
        Command("SET <key> <real> ; INCRBYFLOAT <key> <real>", weight=2),
        "INCRBYFLOAT <key> <real>",
        Command("INCREX <key> {[BYINT <int>] [LBOUND <int>] [UBOUND <int>] <increx_options>}", weight=2),
        Command("INCREX <key> {(BYFLOAT <real>) [LBOUND <real>] [UBOUND <real>] <increx_options>}", weight=2),
        "MSET <key> <letters> <key> <letters>",
        Command("LCS <key> <key> {[LEN|IDX|IDX] [MINMATCHLEN <count>] [WITHMATCHLEN]}", weight=2),
    ],
)

"""HyperLogLog. Its strings are compared byte for byte after each write."""

from random import Random

from harness.family import Command, Family

REGISTERS = 16384
STALE_SPARSE_HEADER = b"HYLL\x01" + bytes(10) + b"\x80"


def crowded_sketch(rng: Random) -> bytes:
    """A long stretch of short runs, so that additions split and join them."""
    runs = rng.choices([0x00, 0x01, 0x80, 0x81, 0x83, 0x83, 0x84, 0x87], k=rng.choice([10, 2000, 2975]))
    rest = REGISTERS - sum(run % 4 + 1 for run in runs)
    return STALE_SPARSE_HEADER + bytes(runs) + (0x4000 + rest - 1).to_bytes(2, "big")


FAMILY = Family(
    pools={"element": "<0..1000000> | <0..1000000> | <member>", "sketch": crowded_sketch},
    commands=[
        Command("PFADD <key> [<element>...]", weight=2),
        "PFADD <key> <element>*900",
        Command("PFCOUNT <key> [<key>...]", weight=3),
        "PFMERGE <key> [<key>...]",
        "PFDEBUG (ENCODING|DECODE) <key>",
        Command("PFDEBUG (TODENSE|GETREG) <key>", weight=0.1),
        # Redis answers twice to any other word than ON or OFF.
        Command("PFDEBUG SIMD ON", weight=0.1, mutate=False),
        Command("SET <key> <sketch>", mutate=False),
        "DEL <key>",
        # Redis keeps a part of a PFADD that meets corruption, so damaged sketches are only read.
        "SET damaged <sketch> ; (APPEND damaged <member> | SETRANGE damaged <0..30> <member>) ; "
        "(PFCOUNT damaged [<key>] | PFMERGE <key> damaged | PFDEBUG (DECODE|TODENSE) damaged)",
    ],
)

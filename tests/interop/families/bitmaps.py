"""Bit operations on strings."""

from random import Random

from harness.family import INT64_MAX, Command, Family


def bitmap(rng: Random) -> bytes:
    """Long runs of equal bits around a few random bytes."""
    filler = rng.choice([b"\x00", b"\xff"])
    noise = rng.randbytes(rng.choice([0, 1, 3, 70]))
    return filler * rng.choice([0, 1, 31, 33, 100, 4100]) + noise + filler * rng.choice([0, 0, 40])


FAMILY = Family(
    pools={
        "bitmap": bitmap,
        "offset": "<0..40> | <0..900> | <far_offset>",
        "far_offset": [40_000, -1, 2**32],
        "place": "<index> | <-900..900>",
        "type": ["u1", "i1", "u5", "i5", "u8", "i8", "u33", "i33", "u63", "i63", "i64", "i64", "u64", "i0"],
        "field": "<type> (<0..70> | <0..70> | '#0' | '#3')",
        # Redis saturates upwards when a narrow signed field is set to a value near the lowest.
        "assigned": [0, 1, -1, 15, -17, 255, 2**33, -(2**62), INT64_MAX],
        "write": "[OVERFLOW (WRAP|SAT|FAIL)] (SET <field> <assigned> | INCRBY <field> <int>)",
    },
    commands=[
        Command("SET <key> <bitmap>", weight=2),
        "DEL <key>",
        "GETBIT <key> <offset>",
        "SETBIT <key> <offset> (0|1)",
        Command("BITCOUNT <key> [<place> <place> [BYTE|BIT]]", weight=2),
        Command("BITPOS <key> (0|1) (| <place> | <place> <place> [BYTE|BIT])", weight=3),
        Command("BITOP (AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE) <key> <key>...", weight=3),
        Command("BITFIELD <key> (GET <field> | <write>)...", weight=4),
        "BITFIELD_RO <key> (GET <field>)... [|||<write>]",
    ],
)

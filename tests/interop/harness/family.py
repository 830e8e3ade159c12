"""How a file in families/ describes its commands."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

import families
from harness.compare import Comparison, exact
from harness.grammar import Pools
from harness.resp import Reply, Word, Words

INT64_MAX = 2**63 - 1
YEAR_2100 = 4_102_444_800

# Every family has these pools, and <key>: a few keys of its own, and now and then one of another type.
COMMON_POOLS: Pools = {
    "member": ["a", "b", "c", "d", "e", "f", "1", "2", "-7", "", b"\x00\xff\r\n", "m" * 70],
    "value": ["x", "hello world", "", "0", "10", "-3", "1.5", "007", INT64_MAX, b"\x00\xff\r\n", "v" * 300],
    "int": [0, 1, -1, 2, 3, -2, 7, 100, -100, 2**31, INT64_MAX, -INT64_MAX - 1],
    "index": [0, 0, 1, 2, 3, 5, -1, -1, -2, -3, 100, -100, INT64_MAX, -INT64_MAX - 1],
    "count": [0, 1, 1, 2, 3, 10, 100, -1],
    "float": [0, 1, -1, 2, 0.5, -2.25, "3e2", "1e-3", "-0", "inf", "-inf"],
    "pattern": ["*", "a*", "?", "[a-c]", "[^a]*", "*1", "\\a", ""],
    "seconds": [1000, 5000, 100_000, 0, -1],
    "milliseconds": [1_000_000, 5_000_000, 100_000_000, 0, -1],
    "unix_seconds": [YEAR_2100, YEAR_2100 + 1000, 1, 0, -1],
    "unix_milliseconds": [YEAR_2100 * 1000, YEAR_2100 * 1000 + 1_000_123, 1, 0, -1],
}

# Draws words from a pattern, with the family's pools.
Expand = Callable[[str], list[Word]]


@dataclass(frozen=True)
class Command:
    """A pattern (see grammar.py), or a function that returns the words. The word ";" separates several commands.

    A blocked command is ended with CLIENT UNBLOCK, and a key with a deadline within a minute is deleted on both
    servers, so neither needs care here.
    """

    pattern: str | Callable[[Random, Expand], Sequence[Word]]
    compare: Comparison = exact
    weight: float = 1
    # Whether to send damaged copies too.
    mutate: bool = True
    # Used instead of `compare` if either reply is an error.
    compare_errors: Comparison = exact
    # After a command that depends on chance or time: from its words, our reply and the peer's, the commands that
    # bring both servers back to the same data.
    then: Callable[[Words, Reply, Reply], Sequence[Sequence[Word]]] | None = None


@dataclass(frozen=True)
class Family:
    commands: Sequence[Command | str]
    pools: Pools = field(default_factory=dict)
    # Patterns that run once after each FLUSHALL.
    setup: Sequence[str] = ()


def all_families() -> dict[str, Family]:
    names = sorted(module.name for module in pkgutil.iter_modules(families.__path__))
    return {name: importlib.import_module(f"families.{name}").FAMILY for name in names}

"""Draws random commands, valid and damaged, from families."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from harness.family import COMMON_POOLS, INT64_MAX, Command, Family
from harness.grammar import Pools, expand
from harness.resp import Word, Words, encode

MUTATED_SHARE = 0.2
FOREIGN_KEY_SHARE = 0.06
KEYS_PER_FAMILY = 4
JUNK = encode(["", "junk", 0, 1, -1, 1.5, "nan", "inf", " 1", "+1", "01", INT64_MAX, INT64_MAX + 1, -INT64_MAX - 1])
ONE_OF_EACH_TYPE = [
    "SET a-string text",
    "RPUSH a-list a b c",
    "HSET a-hash a 1 b 2",
    "SADD a-set a b 1",
    "ZADD a-zset 1 a 2 b",
    "XADD a-stream 1-1 a 1",
]


class Step(NamedTuple):
    words: Words
    source: Command


class Generator:
    def __init__(self, families: Mapping[str, Family], rng: Random) -> None:
        self._rng = rng
        self._foreign_keys = [pattern.split()[1] for pattern in ONE_OF_EACH_TYPE]
        self._foreign_keys += [f"{name}:0" for name in families]
        self._setup: list[tuple[Command, Pools]] = []
        self._families: list[tuple[list[Command], Pools]] = []
        for name, family in families.items():
            pools = self._pools_of(name, family)
            self._setup += [(Command(pattern), pools) for pattern in family.setup]
            self._families.append(([Command(c) if isinstance(c, str) else c for c in family.commands], pools))

    def round(self, length: int) -> list[Step]:
        """Commands for empty servers."""
        steps = [step for command, pools in self._setup for step in self._steps(command, pools)]
        for _ in range(length):
            commands, pools = self._rng.choice(self._families)
            [command] = self._rng.choices(commands, [command.weight for command in commands])
            drawn = self._steps(command, pools)
            if command.mutate and len(drawn) == 1 and self._rng.random() < MUTATED_SHARE:
                drawn = [Step(self._mutate(drawn[0].words, self._steps(command, pools)[0].words), command)]
            steps += drawn
        return steps

    def _pools_of(self, name: str, family: Family) -> Pools:
        def key(rng: Random) -> Word:
            foreign = rng.random() < FOREIGN_KEY_SHARE
            return rng.choice(self._foreign_keys) if foreign else f"{name}:{rng.randrange(KEYS_PER_FAMILY)}"

        return {**COMMON_POOLS, "key": key, **family.pools}

    def _steps(self, command: Command, pools: Pools) -> list[Step]:
        def draw(pattern: str) -> list[Word]:
            return expand(pattern, self._rng, pools)

        words = draw(command.pattern) if isinstance(command.pattern, str) else command.pattern(self._rng, draw)
        groups = itertools.groupby(encode(words), lambda word: word == b";")
        return [Step(tuple(group), command) for is_separator, group in groups if not is_separator]

    def _mutate(self, words: Words, sibling: Words) -> Words:
        """`sibling` is another draw of the same command, and lends options that repeat or conflict."""
        rng = self._rng
        at = rng.randint(1, max(1, len(words) - 1))
        before, word, rest = words[:at], words[at : at + 1], words[at + 1 :]
        junk = (rng.choice(JUNK),)
        mutants = [
            before,
            before + rest,
            before + junk + rest,
            before + junk + rest,
            before + junk + word + rest,
            before + word + word + rest,
            before + rest[:1] + word + rest[1:],
            words + junk,
            words + sibling[-rng.randint(1, 3) :],
            tuple(each.lower() for each in words),
        ]
        return rng.choice(mutants)

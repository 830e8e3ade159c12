"""Expands patterns such as "SET <key> <value> {[NX|XX] [GET] [EX <seconds>]}" into random words.

WORD, 'any text'   itself
<name>             a word from the pool, or the expansion of the rule, of that name
<-3..10>           an integer of that range
a b | c            either side
( a )              a group
[ a ]              half of the time
{ a b c }          the parts in any order
a...               1 to 4 times
a*200              1 to 200 times
#a, #a*200         a count, then `a` that many times
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from random import Random

from harness.resp import Word

# A list or tuple of words, a function that makes a word, or a rule, which is a pattern.
Pool = Sequence[Word] | Callable[[Random], Word] | str
Pools = Mapping[str, Pool]
Expander = Callable[[Random, Pools], list[Word]]

TOKEN = re.compile(r"'[^']*'|<[^>]+>|\.\.\.|(?<=[>)\]}'])\*\d+|[][(){}|#]|(?:(?!\.\.\.)[^][(){}|\s])+")
CLOSERS = {"(": ")", "[": "]", "{": "}"}
FEW = 4


def expand(pattern: str, rng: Random, pools: Pools) -> list[Word]:
    return _compile(pattern)(rng, pools)


def draw(name: str, rng: Random, pools: Pools) -> list[Word]:
    if bounds := re.fullmatch(r"(-?\d+)\.\.(-?\d+)", name):
        return [rng.randint(int(bounds[1]), int(bounds[2]))]
    pool = pools[name]
    if isinstance(pool, str):
        return expand(pool, rng, pools)
    return [pool(rng) if callable(pool) else rng.choice(pool)]


@functools.cache
def _compile(pattern: str) -> Expander:
    tokens = [*TOKEN.findall(pattern), ""]
    try:
        return _alternatives(tokens, "")
    except IndexError:
        raise ValueError(f"unbalanced brackets in {pattern!r}") from None


def _alternatives(tokens: list[str], closer: str) -> Expander:
    choices: list[list[Expander]] = [[]]
    while tokens[0] != closer:
        if tokens[0] == "|":
            tokens.pop(0)
            choices.append([])
        else:
            choices[-1].append(_repetition(tokens))
    tokens.pop(0)

    def run(rng: Random, pools: Pools) -> list[Word]:
        parts = rng.choice(choices)
        if closer == "}":
            parts = rng.sample(parts, len(parts))
        return [word for part in parts for word in part(rng, pools)]

    return run


def _repetition(tokens: list[str]) -> Expander:
    counted = tokens[0] == "#"
    if counted:
        tokens.pop(0)
    part = _atom(tokens)
    suffix = tokens.pop(0) if re.fullmatch(r"\.\.\.|\*\d+", tokens[0]) else ""
    if not counted and not suffix:
        return part
    most = int(suffix[1:]) if suffix.startswith("*") else FEW

    def run(rng: Random, pools: Pools) -> list[Word]:
        times = rng.randint(1, most)
        count: list[Word] = [times] if counted else []
        return count + [word for _ in range(times) for word in part(rng, pools)]

    return run


def _atom(tokens: list[str]) -> Expander:
    token = tokens.pop(0)
    if token in CLOSERS:
        inner = _alternatives(tokens, CLOSERS[token])
        if token == "[":
            return lambda rng, pools: inner(rng, pools) if rng.random() < 0.5 else []
        return inner
    if token.startswith("<"):
        return lambda rng, pools: draw(token[1:-1], rng, pools)
    return lambda _rng, _pools: [token[1:-1] if token.startswith("'") else token]

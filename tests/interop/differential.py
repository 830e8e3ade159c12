#!/usr/bin/env python3
"""Sends seeded random commands to strandkv and to Redis 8.8, and lists where replies or data differ."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from collections.abc import Sequence
from random import Random

from harness import servers
from harness.family import all_families
from harness.generator import Generator
from harness.lockstep import Lockstep, Mismatch
from harness.resp import show

ROUND_LENGTH = 150
SHRINK_SECONDS = 2


def signature(mismatch: Mismatch) -> tuple[object, ...]:
    """Equal for mismatches that probably have one cause."""
    if mismatch.what not in ("reply", "data", "failure") or not mismatch.steps:
        return (mismatch.what,)
    replies = (mismatch.ours, mismatch.theirs) if mismatch.what == "reply" else ()
    outlines = [re.sub(r"'.*'|\d+", "", text)[:40] if text.startswith("-") else text[:1] for text in replies]
    return (mismatch.what, mismatch.steps[-1].words[0].lower(), *outlines)


def shrink(lockstep: Lockstep, mismatch: Mismatch, protocol: int) -> Mismatch:
    """Drops ever smaller runs of commands while the mismatch stays."""
    wanted = signature(mismatch)
    deadline = time.monotonic() + SHRINK_SECONDS
    size = len(mismatch.steps) - 1
    while size > 0:
        start = 0
        while start < len(mismatch.steps) - 1 and time.monotonic() < deadline:
            *earlier, last = mismatch.steps
            fewer = [*earlier[:start], *earlier[start + size :], last]
            found = lockstep.run(fewer, protocol, restart="restart" in mismatch.what)
            if again := next((each for each in found if signature(each) == wanted), None):
                mismatch = again
            else:
                start += size
        size = min(size // 2, len(mismatch.steps))
    return mismatch


def describe(mismatch: Mismatch, protocol: int) -> str:
    commands = [f"  > {show(step.words)[:400]}" for step in mismatch.steps]
    if len(commands) > 25:
        commands[:-25] = [f"  ({len(commands) - 25} earlier commands)"]
    sides = [f"  got:      {mismatch.ours[:1700]}", f"  expected: {mismatch.theirs[:1700]}"]
    return "\n".join([f"{mismatch.what}, RESP{protocol}:", *commands, *sides])


def find_mismatches(names: Sequence[str], seed: int, count: int, restart: bool = True, limit: int = 8) -> list[str]:
    """Mixes `count` commands of the named families, in rounds that alternate between RESP2 and RESP3."""
    known = all_families()
    generator = Generator({name: known[name] for name in names}, Random(seed))
    reports: dict[tuple[object, ...], str] = {}
    with servers.strandkv() as ours, servers.redis("--client-output-buffer-limit", "normal 16mb 0 0") as peer:
        lockstep = Lockstep(ours, peer)
        for index, start in enumerate(range(0, count, ROUND_LENGTH)):
            protocol = 2 + index % 2
            for mismatch in lockstep.run(generator.round(min(ROUND_LENGTH, count - start)), protocol, restart):
                if signature(mismatch) not in reports:
                    reports[signature(mismatch)] = describe(shrink(lockstep, mismatch, protocol), protocol)
                if len(reports) == limit:
                    return list(reports.values())
    return list(reports.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", nargs="*", help="files of families/ to mix (default: all)")
    parser.add_argument("--server", default=str(servers.our_executable()), help="our executable")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=3000, help="how many commands to send")
    parser.add_argument("--limit", type=int, default=8, help="stop after so many distinct mismatches")
    parser.add_argument("--no-restart", action="store_true", help="do not check the AOF after each round")
    options = parser.parse_args()
    os.environ["STRANDKV_SERVER"] = options.server
    names = options.family or list(all_families())
    reports = find_mismatches(names, options.seed, options.count, not options.no_restart, options.limit)
    print(*reports, f"{len(reports)} distinct mismatches with seed {options.seed}", sep="\n\n")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())

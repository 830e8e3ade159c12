"""Reads a server's data through ordinary commands, in a form that can be compared. The client must speak RESP3."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import NamedTuple

from harness.compare import approximately, mask_fields, sort_items
from harness.resp import Client, Reply, Word, quote

DATABASES = 16
SHORT_LIFE_MS = 60_000
# Two servers that get the same relative deadline read their clocks at different moments.
CLOCK_SLACK_MS = 5000

without_stream_internals = mask_fields("radix-tree-keys", "radix-tree-nodes", "seen-time", "active-time")


class Contents(NamedTuple):
    kind: bytes
    value: Reply
    # Of the key, then of each field of a hash.
    deadlines: tuple[int, ...]
    # It may expire, whole or in part, before it can be compared.
    short_lived: bool

    def __str__(self) -> str:
        return f"{self.kind.decode()} {self.value}" + (f" until {self.deadlines}" if max(self.deadlines) > 0 else "")


Place = tuple[int, bytes]
Data = Mapping[Place, Contents]
MISSING = Contents(b"none", Reply("_"), (-2,), short_lived=False)


def read_key(client: Client, database: int, key: bytes) -> Contents:
    soon = time.time() * 1000 + SHORT_LIFE_MS
    _, deadline, kind = client.pipeline([["SELECT", database], ["PEXPIRETIME", key], ["TYPE", key]])
    readers: dict[bytes, list[Word]] = {
        b"string": ["GET", key],
        b"list": ["LRANGE", key, 0, -1],
        b"set": ["SMEMBERS", key],
        b"hash": ["HGETALL", key],
        b"zset": ["ZRANGE", key, 0, -1, "WITHSCORES"],
        b"stream": ["XINFO", "STREAM", key, "FULL", "COUNT", 0],
    }
    value = client.call(*readers[kind.text]) if kind.text in readers else MISSING.value
    deadlines = [deadline]
    if kind.text in (b"set", b"hash"):
        value = sort_items(value)
    if kind.text == b"hash" and value.items:
        fields = value.fields()
        deadlines += client.call("HPEXPIRETIME", key, "FIELDS", len(fields), *fields).items
    if kind.text == b"stream":
        value = without_stream_internals(value)
    if kind.text == b"string" and value.text.startswith(b"HYLL"):
        # Equal registers have several encodings. Counting a union leaves the cached count alone.
        count = client.call("PFCOUNT", key, key)
        value = value if count.is_error else count
    times = tuple(int(each) if each.kind == ":" else -1 for each in deadlines)
    expired_meanwhile = kind.text != b"none" and (-2 in times or (kind.text == b"hash" and not value.items))
    return Contents(kind.text, value, times, expired_meanwhile or any(0 <= each < soon for each in times))


def read_all(client: Client) -> Data:
    commands = [command.split() for index in range(DATABASES) for command in (f"SELECT {index}", "KEYS *")]
    listings = client.pipeline(commands)
    places = [(index, key.text) for index, keys in enumerate(listings[1::2]) for key in keys.items]
    return {place: read_key(client, *place) for place in places}


def _same_but_for_times(ours: Reply, theirs: Reply) -> bool:
    if ours.kind == ":" and int(ours) > 10**12:
        return approximately(CLOCK_SLACK_MS)(ours, theirs)
    same_outline = (ours.kind, ours.text, len(ours.items)) == (theirs.kind, theirs.text, len(theirs.items))
    return same_outline and all(map(_same_but_for_times, ours.items, theirs.items))


def _agree(ours: Contents, theirs: Contents, slack: int) -> bool:
    return (
        ours.short_lived
        or theirs.short_lived
        or (
            ours.kind == theirs.kind
            and _same_but_for_times(ours.value, theirs.value)
            and all(abs(a - b) <= slack for a, b in zip(ours.deadlines, theirs.deadlines, strict=False))
        )
    )


def first_difference(ours: Data, theirs: Data, slack: int = CLOCK_SLACK_MS) -> tuple[str, str] | None:
    """Describes one key as each side has it. Deadlines may differ by `slack` milliseconds."""
    for place in sorted({*ours, *theirs}):
        left, right = ours.get(place, MISSING), theirs.get(place, MISSING)
        if not _agree(left, right, slack):
            name = f"{quote(place[1])} in database {place[0]}"
            return f"{name}: {left}", f"{name}: {right}"
    return None

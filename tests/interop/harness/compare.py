"""Ways to compare our reply with the peer's."""

from __future__ import annotations

import math
from collections.abc import Callable

from harness.resp import Reply

Comparison = Callable[[Reply, Reply], bool]


def exact(ours: Reply, theirs: Reply) -> bool:
    return ours == theirs


def same_kind(ours: Reply, theirs: Reply) -> bool:
    return ours.kind == theirs.kind


def same_error_code(ours: Reply, theirs: Reply) -> bool:
    """For errors whose text, after the first word, is not part of the protocol."""
    return same_kind(ours, theirs) and ours.text.split()[:1] == theirs.text.split()[:1]


def after(transform: Callable[[Reply], Reply], comparison: Comparison = exact) -> Comparison:
    return lambda ours, theirs: comparison(transform(ours), transform(theirs))


def _all_parts(scalars_agree: Callable[[bytes, bytes], bool]) -> Comparison:
    def agree(ours: Reply, theirs: Reply) -> bool:
        return (
            ours.kind == theirs.kind
            and len(ours.items) == len(theirs.items)
            and scalars_agree(ours.text, theirs.text)
            and all(map(agree, ours.items, theirs.items))
        )

    return agree


def approximately(absolute: float = 0, relative: float = 0) -> Comparison:
    """Numbers at any depth, also those in strings, may differ by so much."""

    def close(ours: bytes, theirs: bytes) -> bool:
        try:
            return ours == theirs or math.isclose(float(ours), float(theirs), abs_tol=absolute, rel_tol=relative)
        except ValueError:
            return False

    return _all_parts(close)


def sort_items(reply: Reply) -> Reply:
    return sort_pairs(reply) if reply.kind == "%" else reply._replace(items=tuple(sorted(reply.items)))


def sort_pairs(reply: Reply) -> Reply:
    """Sorts a map, a flat array of pairs, or an array of two-item arrays."""
    if reply.kind != "%" and (len(reply.items) % 2 or any(item.items for item in reply.items[:1])):
        return sort_items(reply)
    return reply._replace(items=tuple(item for pair in sorted(reply.pairs()) for item in pair))


def mask_fields(*names: str) -> Callable[[Reply], Reply]:
    """A transform that blanks whatever follows one of these names, at any depth."""
    masked = {name.encode() for name in names}

    def mask(reply: Reply) -> Reply:
        items = [
            Reply("_") if index % 2 and reply.items[index - 1].text in masked else mask(item)
            for index, item in enumerate(reply.items)
        ]
        return reply._replace(items=tuple(items))

    return mask


unordered = after(sort_items)
unordered_pairs = after(sort_pairs)
# The same types and lengths at every depth.
same_shape = _all_parts(lambda _ours, _theirs: True)

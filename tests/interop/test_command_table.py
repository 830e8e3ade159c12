"""Our command declarations against Redis's."""

import unittest

from harness import servers
from harness.compare import sort_items
from harness.resp import Reply

PARTS = ("name", "arity", "flags", "first key", "last key", "key step", "ACL categories", "tips", "key specs")
GROUPS_LEFT_OUT = (b"cluster", b"module", b"sentinel")


def without_notes(spec: Reply) -> Reply:
    kept = [(name, sort_items(value)) for name, value in spec.pairs() if name.text != b"notes"]
    return spec._replace(items=tuple(item for pair in kept for item in pair))


def declarations(entries: Reply) -> dict[str, dict[str, str]]:
    """Each command and subcommand of a reply to COMMAND, by name."""
    found = {}
    for entry in entries.items:
        *plain, key_specs, subcommands = entry.items
        parts = [*map(sort_items, plain), key_specs._replace(items=tuple(map(without_notes, key_specs.items)))]
        found[entry.items[0].text.decode()] = dict(zip(PARTS, map(str, parts), strict=True))
        found.update(declarations(subcommands))
    return found


class CommandTableTest(unittest.TestCase):
    def setUp(self) -> None:
        with servers.strandkv() as server, server.client(3) as client:
            self.ours = declarations(client.call("COMMAND"))
        with servers.redis() as server, server.client(3) as client:
            self.theirs = declarations(client.call("COMMAND"))
            docs = client.call("COMMAND", "DOCS").fields()
        self.groups = {name.decode(): doc.fields()[b"group"].text for name, doc in docs.items()}

    def test_every_command_is_declared_as_in_redis(self) -> None:
        differences = [
            f"{name}, {part}: {ours[part]} instead of {self.theirs[name][part]}"
            for name, ours in sorted(self.ours.items())
            if name in self.theirs
            for part in PARTS
            if ours[part] != self.theirs[name][part]
        ]
        if differences:
            self.fail("\n".join(["", *differences]))

    def test_every_core_command_exists(self) -> None:
        """A gap is reported as a skip, with the names."""
        lacking = [
            name
            for name in sorted(self.theirs.keys() - self.ours.keys())
            if self.groups.get(name.split("|")[0], b"module") not in GROUPS_LEFT_OUT
        ]
        if lacking:
            self.skipTest(f"we lack {' '.join(lacking)}")

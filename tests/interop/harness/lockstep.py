"""Runs the same commands on our server and on a peer, and finds where they part."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.data import Data, first_difference, read_all, read_key
from harness.generator import ONE_OF_EACH_TYPE, Step
from harness.resp import Reply, Words
from harness.servers import Server

BLOCKED_SECONDS = 20


class Mismatch(NamedTuple):
    what: str
    # The commands that lead to it on empty servers.
    steps: Sequence[Step]
    ours: str
    theirs: str


class ServerFailedError(Exception):
    def __init__(self, server: Server, cause: Exception) -> None:
        super().__init__(f"{cause!r}\n{server.log()[-1500:]}")
        self.server = server


class Side:
    """One server, with a connection under test and a second one to look at the data."""

    def __init__(self, server: Server, protocol: int) -> None:
        self.server = server
        with self._guard():
            self._client = server.client(protocol)
            self._observer = server.client(3)
            self._id = self._client.call("CLIENT", "ID").text
            self._observer.pipeline([["FLUSHALL"], ["FUNCTION", "FLUSH"], ["SCRIPT", "FLUSH"]])

    def close(self) -> None:
        self._client.close()
        self._observer.close()

    def call(self, words: Sequence[bytes | str | float], may_block: bool = False) -> Reply:
        with self._guard():
            self._client.send(words)
            deadline = time.monotonic() + BLOCKED_SECONDS
            while may_block and not self._client.has_reply(within=0.002) and time.monotonic() < deadline:
                self._observer.call("CLIENT", "UNBLOCK", self._id)
            return self._client.read()

    def observe(self, *words: bytes | str | int) -> Reply:
        with self._guard():
            return self._observer.call(*words)

    def read(self, database: int, keys: Sequence[bytes]) -> Data:
        with self._guard():
            return {(database, key): read_key(self._observer, database, key) for key in keys}

    def read_all(self) -> Data:
        with self._guard():
            return read_all(self._observer)

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise ServerFailedError(self.server, error) from error


class Lockstep:
    def __init__(self, ours: Server, peer: Server) -> None:
        self._ours = ours
        self._peer = peer
        with peer.client() as client:
            self._flags = {entry.items[0].text: entry.items[2].texts() for entry in client.call("COMMAND").items}

    def run(self, steps: Sequence[Step], protocol: int, restart: bool) -> list[Mismatch]:
        """Starts from one key of each type. Goes on after a differing reply, but not after differing data."""
        found: list[Mismatch] = []
        done: list[Step] = []
        try:
            with (
                contextlib.closing(Side(self._ours, protocol)) as ours,
                contextlib.closing(Side(self._peer, protocol)) as peer,
            ):
                for pattern in ONE_OF_EACH_TYPE:
                    if not ours.call(pattern.split()).is_error:
                        peer.call(pattern.split())
                database = 0
                for step in steps:
                    done.append(step)
                    our_reply, their_reply = self._exchange(ours, peer, step)
                    failed = our_reply.is_error or their_reply.is_error
                    if not (step.source.compare_errors if failed else step.source.compare)(our_reply, their_reply):
                        found.append(Mismatch("reply", list(done), str(our_reply), str(their_reply)))
                    if step.words[0].lower() == b"select" and their_reply.text == b"OK":
                        database = int(step.words[1])
                    if difference := self._compare_keys(ours, peer, database, step.words):
                        explained = found and len(found[-1].steps) == len(done)
                        return found if explained else [*found, Mismatch("data", done, *difference)]
                data = ours.read_all()
                if difference := first_difference(data, peer.read_all()):
                    found.append(Mismatch("final data", done, *difference))
                elif restart and (difference := self._compare_after_restart(data, ours.observe("DEBUG", "DIGEST"))):
                    found.append(Mismatch("data after a restart", done, *difference))
        except ServerFailedError as failure:
            failure.server.restart(keep_data=False)
            if failure.server is self._ours:
                found.append(Mismatch("failure", done, str(failure), "a reply"))
        return found

    def _has_flag(self, words: Words, flag: bytes) -> bool:
        return flag in self._flags.get(words[0].lower(), [])

    def _exchange(self, ours: Side, peer: Side, step: Step) -> tuple[Reply, Reply]:
        # The peer goes first: if a damaged command asks for an endless reply, it hangs up and we are spared.
        may_block = self._has_flag(step.words, b"blocking")
        their_reply = peer.call(step.words, may_block)
        our_reply = ours.call(step.words, may_block)
        if step.source.then and not our_reply.is_error and not their_reply.is_error:
            for words in step.source.then(step.words, our_reply, their_reply):
                peer.call(words)
                ours.call(words)
        return our_reply, their_reply

    def _compare_keys(self, ours: Side, peer: Side, database: int, words: Words) -> tuple[str, str] | None:
        if self._has_flag(words, b"readonly"):
            return None
        keys = sorted({key.text for key in peer.observe("COMMAND", "GETKEYS", *words).items})
        our_data, their_data = ours.read(database, keys), peer.read(database, keys)
        for place, contents in (*our_data.items(), *their_data.items()):
            if contents.short_lived:
                ours.observe("DEL", place[1])
                peer.observe("DEL", place[1])
        return first_difference(our_data, their_data)

    def _compare_after_restart(self, data: Data, digest: Reply) -> tuple[str, str] | None:
        try:
            self._ours.restart()
            with self._ours.client(3) as client:
                new_digest = client.call("DEBUG", "DIGEST")
                difference = first_difference(read_all(client), data, slack=0)
        except (RuntimeError, OSError) as error:
            raise ServerFailedError(self._ours, error) from error
        # A new log keeps the next replay short.
        self._ours.restart(keep_data=False)
        stable = not any(contents.short_lived for contents in data.values())
        return difference or ((str(new_digest), str(digest)) if stable and new_digest != digest else None)

"""Everything at once for a while: memory must stay flat, and the exit must be clean.

STRANDKV_SOAK_ROUNDS makes it longer. With STRANDKV_SERVER naming a sanitizer build, a leak fails the exit.
"""

import contextlib
import os
import socket
import unittest
from collections.abc import Sequence
from random import Random
from unittest import mock

from harness import servers
from harness.family import all_families
from harness.generator import Generator
from harness.resp import Client, Words, encode
from test_operations import TIMEOUT, becomes_true, info_number

ROUNDS = int(os.environ.get("STRANDKV_SOAK_ROUNDS", "40"))
PHASES = 4
MEBIBYTE = 1024 * 1024
FLAGS = "--appendonly yes --maxmemory 6mb --maxmemory-policy allkeys-lru --proto-max-bulk-len 1mb"
FLAGS += " --notify-keyspace-events KEA --slowlog-log-slower-than 0"
# What a client may be in the middle of when it goes.
ABANDONED = [
    ["SUBSCRIBE news", "PSUBSCRIBE __key*", "SSUBSCRIBE news"],
    ["MONITOR"],
    ["BLPOP never-pushed 0", "PING"],
    ["XREAD BLOCK 0 STREAMS never-added $"],
    ["WATCH strings:0 filler:1", "MULTI", "SET strings:0 queued"],
    ["HELLO 3", "CLIENT TRACKING ON BCAST"],
    ["HELLO 3", "CLIENT TRACKING ON", "MGET strings:0 strings:1 filler:1"],
    ["SETRANGE large 500000 x", *["GET large"] * 4],
    ["AUTH nobody wrong", "CLIENT SETNAME stranger"],
]


def to_bytes(commands: Sequence[Words]) -> bytes:
    return b"".join(
        b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%b\r\n" % (len(word), word) for word in words) for words in commands
    )


class Soak:
    def __init__(self, server: servers.Server, admin: Client) -> None:
        self._server = server
        self._admin = admin
        self._rng = Random(1)
        families = all_families()
        # It would undo the settings.
        del families["administration"]
        self._generator = Generator(families, self._rng)
        blocking = admin.call("ACL", "CAT", "blocking").texts()
        self._left_out = {*blocking, b"flushall", b"flushdb", b"migrate"}

    def run_round(self) -> None:
        rng = self._rng
        with contextlib.ExitStack() as idlers:
            for lines in rng.sample(ABANDONED, 4):
                idlers.enter_context(self._server.client()).send(*(line.split() for line in lines))
            commands = [step.words for step in self._generator.round(300)]
            requests = to_bytes([words for words in commands if words[0].lower() not in self._left_out])
            self._send_and_drain(to_bytes([encode(["HELLO", rng.choice([2, 3])])]) + requests)
            for _ in range(5):
                self._send_and_drain(self._damage(requests))
            self._admin.pipeline(
                [["SET", f"filler:{rng.randrange(10**6)}", "v" * rng.randrange(8000)] for _ in range(400)]
            )
            self._admin.call(rng.choice(["BGREWRITEAOF", "BGSAVE", "PING"]))

    def _damage(self, requests: bytes) -> bytes:
        start = requests.find(b"*", self._rng.randrange(len(requests)))
        piece = bytearray(requests[start : start + self._rng.randint(1, 2000)] or b"*")
        for _ in range(3):
            piece[self._rng.randrange(len(piece))] = self._rng.choice(b"*$-9\r\n\x00\"' ")
        return bytes(piece)

    def _send_and_drain(self, data: bytes) -> None:
        with (
            socket.create_connection(("127.0.0.1", self._server.port), TIMEOUT) as connection,
            contextlib.suppress(ConnectionError),
        ):
            connection.sendall(data)
            # It fails if the server has hung up already.
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_WR)
            while connection.recv(1 << 16):
                pass


class SoakTest(unittest.TestCase):
    def memory_when_empty(self, admin: Client) -> tuple[int, int]:
        """What the server counts, and its resident size."""
        jobs = ("aof_rewrite_scheduled", "aof_rewrite_in_progress", "rdb_bgsave_in_progress")
        self.assertTrue(becomes_true(lambda: not any(info_number(admin, name) for name in jobs)))
        self.assertTrue(becomes_true(lambda: info_number(admin, "connected_clients") == 1))
        admin.pipeline([["FLUSHALL", "SYNC"], ["SCRIPT", "FLUSH"], ["FUNCTION", "FLUSH"]])
        for name in ("blocked_clients", "total_watched_keys", "pubsub_channels", "tracking_total_prefixes"):
            self.assertEqual(info_number(admin, name), 0, name)
        return info_number(admin, "used_memory"), info_number(admin, "used_memory_rss")

    def test_memory_stays_flat_and_the_exit_is_clean(self) -> None:
        # ASan's usual quarantine of freed blocks would itself look like growth.
        options = "quarantine_size_mb=8:" + os.environ.get("ASAN_OPTIONS", "")
        self.enterContext(mock.patch.dict(os.environ, ASAN_OPTIONS=options))
        server = self.enterContext(servers.strandkv(*FLAGS.split()))
        used, resident = [], []
        try:
            with server.client() as admin:
                soak = Soak(server, admin)
                for _ in range(PHASES):
                    for _ in range(ROUNDS // PHASES):
                        soak.run_round()
                    counted, real = self.memory_when_empty(admin)
                    used.append(counted)
                    resident.append(real)
                self.assertGreater(info_number(admin, "evicted_keys"), 0)
                self.assertGreater(info_number(admin, "aof_rewrites"), 0)
        except OSError as error:
            self.fail(f"{error!r}\n{server.log()[-6000:]}")

        self.assertLess(used[-1], used[0] + MEBIBYTE, used)
        self.assertLess(resident[-1], max(resident[:2]) * 1.15 + 8 * MEBIBYTE, resident)
        self.assertEqual(server.stop(), 0, server.log()[-6000:])
        self.assertNotRegex(server.log(), "Sanitizer|runtime error")
        server.start()

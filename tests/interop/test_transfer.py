"""Every type, small and large, moves between Redis, Valkey and strandkv as RDB, AOF and DUMP payloads."""

import shutil
import subprocess
import time
import unittest
from collections.abc import Callable, Iterator
from random import Random

from harness import servers
from harness.data import Data, first_difference, read_all
from harness.resp import Client, Reply, Word
from harness.servers import Server

FAR = 4_102_444_800_000
LIBRARY = "#!lua name=greetings\nredis.register_function('hello', function() return 'hi' end)"
Launch = Callable[..., Server]
Commands = Iterator[list[Word]]


def texts(count: int) -> list[Word]:
    """Both sides of each boundary between the encodings of integers and lengths, then plain names."""
    edges = [sign * 2**bits + step for bits in (7, 12, 15, 23, 31, 62) for sign in (1, -1) for step in (-1, 0)]
    unusual: list[Word] = [0, 12, 13, *edges, "", "007", b"\x00\xff\r\n"]
    return [*unusual, *(f"item:{index}" for index in range(count))]


def collections(name: str, items: list[Word]) -> Commands:
    yield ["RPUSH", f"list:{name}", *items]
    yield ["SADD", f"set:{name}", *items]
    scored = [(str(index / 3 - 4), item) for index, item in enumerate(items)]
    yield ["ZADD", f"zset:{name}", *(word for pair in scored for word in pair), "inf", "top", "-inf", "bottom"]
    for key in (f"hash:{name}", f"timed:{name}"):
        yield ["HSET", key, *(word for pair in zip(items, reversed(items), strict=True) for word in pair)]
    yield ["HPEXPIREAT", f"timed:{name}", FAR, "FIELDS", 2, *items[:2]]
    yield ["HPEXPIREAT", f"timed:{name}", FAR + 12345, "FIELDS", 1, items[-1]]
    for index, item in enumerate(items):
        yield ["XADD", f"stream:{name}", f"{1 + index // 3 * 5000}-{index % 3}", "same" if index % 4 else item, item]


def stream_states() -> Commands:
    for key in ("trimmed", "read", "idle"):
        for index in range(1, 251):
            yield ["XADD", key, f"{index}-{250 - index}", "n", index]
    yield ["XTRIM", "trimmed", "MAXLEN", 130]
    yield ["XDEL", "trimmed", "200-50"]
    yield ["XGROUP", "CREATE", "empty", "group", "$", "MKSTREAM"]
    yield ["XGROUP", "CREATE", "read", "group", 0]
    yield ["XREADGROUP", "GROUP", "group", "alice", "COUNT", 120, "STREAMS", "read", ">"]
    yield ["XREADGROUP", "GROUP", "group", "bob", "COUNT", 5, "STREAMS", "read", ">"]
    yield ["XCLAIM", "read", "group", "bob", 0, "3-247"]
    yield ["XDEL", "read", "2-248"]
    yield ["XGROUP", "CREATE", "idle", "group", "7-0"]
    yield ["XGROUP", "CREATECONSUMER", "idle", "group", "carol"]


def common_data() -> Commands:
    noise = Random(1).randbytes
    for index, text in enumerate([*texts(0), "a" * 21, "ab" * 9000, noise(5000), noise(3_000_000), "z" * 3_000_000]):
        yield ["SET", f"string:{index}", text]
    yield ["SET", "k" * 300, "long key", "PXAT", FAR]
    yield ["SET", 12345, "numeric key"]
    yield ["PFADD", "hyperloglog", *texts(100)]
    for width in (15, 31, 63):
        yield ["SADD", f"integers:{width}", 1, -(2**width), 2**width - 1]
    yield from collections("small", texts(3))
    yield from collections("large", texts(6000))
    sizes = (63, 64, 125, 126, 4095, 4096, 16377, 16378, 16379, 16384, 70_000)
    yield from collections("wide", [noise(size) for size in sizes])
    yield from stream_states()
    yield ["FUNCTION", "LOAD", LIBRARY]
    yield ["SELECT", 7]
    yield ["RPUSH", "elsewhere", "a"]
    yield ["PEXPIREAT", "elsewhere", FAR]
    yield ["SELECT", 0]


def newest_data() -> Commands:
    """What Valkey does not have."""
    yield ["XADD", "produced", "1-1", "a", 1]
    yield ["XCFGSET", "produced", "IDMP-DURATION", 5000, "IDMP-MAXSIZE", 7]
    for producer, message in ("p1", "p2", "p2", "q1"):
        yield ["XADD", "produced", "IDMP", producer, message, "*", "a", 1]
    yield ["COPY", "read", "released"]
    yield ["XNACK", "released", "group", "FAIL", "IDS", 2, "9-241", "4-246"]


def as_valkey_tells_it(reply: Reply) -> Reply:
    """Without the fields of XINFO that only Redis has."""
    items = reply.items
    if reply.kind == "%":
        newer = (b"idmp-", b"pids-", b"iids-", b"nacked-")
        items = tuple(item for pair in reply.pairs() if not pair[0].text.startswith(newer) for item in pair)
    return reply._replace(items=tuple(map(as_valkey_tells_it, items)))


def wait_for_rewrite(client: Client) -> None:
    deadline = time.monotonic() + servers.START_SECONDS
    busy = (b"aof_rewrite_in_progress:1", b"aof_rewrite_scheduled:1")
    while any(sign in client.call("INFO", "persistence").text for sign in busy) and time.monotonic() < deadline:
        time.sleep(0.01)


class TransferTest(unittest.TestCase):
    def run_all(self, client: Client, commands: Commands) -> None:
        self.assertEqual([str(reply) for reply in client.pipeline(list(commands)) if reply.is_error], [])

    def filled(self, launch: Launch, *flags: str) -> tuple[Server, Client]:
        server = self.enterContext(launch(*flags))
        client = self.enterContext(server.client(3))
        self.run_all(client, common_data())
        if launch is not servers.valkey:
            self.run_all(client, newest_data())
        return server, client

    def assert_same_data(self, expected: Data, target: Client) -> None:
        found = read_all(target)
        if (0, b"produced") not in expected:
            found = {place: each._replace(value=as_valkey_tells_it(each.value)) for place, each in found.items()}
        self.assertIsNone(first_difference(expected, found, slack=0))
        self.assertEqual(target.call("FCALL", "hello", 0).text, b"hi")

    def assert_files_load(self, server: Server, client: Client, launch: Launch, *flags: str) -> None:
        expected = read_all(client)
        # A running log ends in reserved zeros, which Redis refuses.
        self.assertEqual(server.stop(), 0)
        target = launch(*flags)
        shutil.copytree(server.folder, target.folder, dirs_exist_ok=True)
        with target, target.client(3) as loaded:
            self.assert_same_data(expected, loaded)

    def check_rdb(self, source: Launch, target: Launch) -> None:
        server, client = self.filled(source, "--save", "")
        self.assertEqual(client.call("SAVE").text, b"OK")
        self.assert_files_load(server, client, target)

    def check_aof(self, source: Launch, target: Launch) -> None:
        flags = ("--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0")
        server, client = self.filled(source, *flags)
        client.call("BGREWRITEAOF")
        wait_for_rewrite(client)
        self.run_all(client, collections("after the base", texts(3)))
        self.assert_files_load(server, client, target, *flags)

    def check_payloads(self, source: Launch, target: Launch) -> None:
        _, client = self.filled(source)
        expected = read_all(client)
        # Redis then checks the inside of each packed value.
        with target("--sanitize-dump-payload", "yes") as other, other.client(3) as restored:
            for database, key in expected:
                _, deadline, payload = client.pipeline([["SELECT", database], ["PEXPIRETIME", key], ["DUMP", key]])
                restored.call("SELECT", database)
                reply = restored.call("RESTORE", key, max(int(deadline), 0), payload.text, "ABSTTL")
                self.assertEqual(reply.text, b"OK", key)
            restored.call("FUNCTION", "RESTORE", client.call("FUNCTION", "DUMP").text)
            self.assert_same_data(expected, restored)

    def in_each_direction(self, check: Callable[[Launch, Launch], None]) -> None:
        ours = servers.strandkv
        for source, target in ((servers.redis, ours), (servers.valkey, ours), (ours, servers.redis)):
            with self.subTest(source=source.__name__, target=target.__name__):
                check(source, target)

    def test_rdb_files(self) -> None:
        self.in_each_direction(self.check_rdb)

    def test_aof_folders(self) -> None:
        self.in_each_direction(self.check_aof)

    def test_dump_payloads(self) -> None:
        self.in_each_direction(self.check_payloads)

    def test_valkey_loads_a_file_without_the_features_of_redis_7_4_and_later(self) -> None:
        server, client = self.filled(servers.strandkv)
        client.call("DEL", "produced", "released", *client.call("KEYS", "timed:*").texts())
        client.call("SAVE")
        self.assertEqual((server.folder / "dump.rdb").read_bytes()[:9], b"REDIS0011")
        checker = servers.peer_program("redis-check-rdb")
        subprocess.run([checker, server.folder / "dump.rdb"], check=True, capture_output=True)
        with servers.valkey() as other, other.client() as loaded:
            shutil.copy(server.folder / "dump.rdb", other.folder)
            self.assertEqual(loaded.call("DEBUG", "RELOAD", "NOSAVE").text, b"OK")
            self.assertEqual(loaded.call("DEBUG", "DIGEST").text, client.call("DEBUG", "DIGEST").text)

    def test_migrate_moves_keys_to_redis_and_keeps_their_digest(self) -> None:
        _, client = self.filled(servers.strandkv)
        client.pipeline([["SELECT", 7], ["FLUSHDB"], ["SELECT", 0]])
        digest = client.call("DEBUG", "DIGEST").text
        with servers.redis("--requirepass", "secret") as other, other.client() as target:
            keys = client.call("KEYS", "*").texts()
            reply = client.call("MIGRATE", "127.0.0.1", other.port, "", 0, 20_000, "AUTH", "secret", "KEYS", *keys)
            self.assertEqual((reply.text, int(client.call("DBSIZE"))), (b"OK", 0))
            target.call("AUTH", "secret")
            self.assertEqual(target.call("DEBUG", "DIGEST").text, digest)

    def test_a_type_that_is_not_supported_stops_the_load_and_names_the_key(self) -> None:
        for command in ("ARSET odd-one 0 x", "VADD odd-one VALUES 2 1 2 element"):
            with self.subTest(command), servers.redis() as source, source.client() as client:
                self.run_all(client, iter([[*command.split()], ["SAVE"]]))
                target = servers.strandkv()
                shutil.copy(source.folder / "dump.rdb", target.folder)
                with self.assertRaisesRegex(RuntimeError, "not supported.*odd-one"), target:
                    pass

"""Busy scripts over real sockets, and libraries across restarts and servers."""

import unittest

from harness import servers
from harness.resp import Client

LIBRARY = "#!lua name=lib\nredis.register_function('f', function() return 'here' end)"
IMPATIENT = ("--appendonly", "yes", "--busy-reply-threshold", "10")


def wait_until_busy(client: Client) -> None:
    while not client.call("PING").text.startswith(b"BUSY"):
        pass


class ScriptingTest(unittest.TestCase):
    def test_a_script_outlives_its_client(self) -> None:
        script = """
            redis.call('SET', 'first', 1)
            repeat until redis.call('CLIENT', 'LIST'):find('name=go')
            redis.call('SET', 'second', ARGV[1])"""
        with servers.strandkv(*IMPATIENT, "--client-query-buffer-limit", "1mb") as server, server.client() as other:
            other.call("DEBUG", "SET-DISABLE-DENY-SCRIPTS", 1)
            with server.client() as caller:
                caller.send(["EVAL", script, 0, 2])
                wait_until_busy(other)
                # Too much input makes the server want to drop the client at once.
                caller.send(["ECHO", "x" * 1_050_000])
                while "client-query-buffer-limit" not in server.log():
                    other.call("PING")
            other.call("HELLO", 2, "SETNAME", "go")
            while (values := other.call("MGET", "first", "second")).is_error:
                pass
            self.assertEqual(values.texts(), [b"1", b"2"])

    def test_shutdown_keeps_nothing_of_a_half_run_script(self) -> None:
        with servers.strandkv(*IMPATIENT) as server:
            with server.client() as caller, server.client() as other:
                caller.send(["SET", "before", 1], ["EVAL", "redis.call('SET', 'half', 1) while true do end", 0])
                wait_until_busy(other)
                self.assertTrue(other.call("SHUTDOWN").text.startswith(b"BUSY"))
                self.assertRaises(OSError, other.call, "SHUTDOWN", "NOSAVE")
            server.restart()
            with server.client() as client:
                self.assertEqual(client.call("KEYS", "*").texts(), [b"before"])

    def test_libraries_survive_a_restart(self) -> None:
        for flags, store in [(("--appendonly", "yes"), "PING"), (("--appendonly", "no"), "SAVE")]:
            with self.subTest(flags), servers.strandkv(*flags) as server:
                with server.client() as client:
                    client.pipeline([["FUNCTION", "LOAD", LIBRARY], [store]])
                server.restart()
                with server.client() as client:
                    self.assertEqual(client.call("FCALL", "f", 0).text, b"here")

    def test_dumps_move_between_us_and_redis(self) -> None:
        with servers.strandkv() as ours, servers.redis() as theirs:
            for source, target in [(ours, theirs), (theirs, ours)]:
                with source.client() as giver, target.client() as taker:
                    giver.call("FUNCTION", "LOAD", "REPLACE", LIBRARY)
                    taker.call("FUNCTION", "FLUSH")
                    taker.call("FUNCTION", "RESTORE", giver.call("FUNCTION", "DUMP").text)
                    self.assertEqual(taker.call("FCALL", "f", 0).text, b"here")

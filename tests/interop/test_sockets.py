"""What only a real process shows: many connections, too few descriptors, IPv6 and the cost of an announcement."""

import contextlib
import resource
import socket
import unittest

from harness import servers
from harness.resp import Client


def info_number(client: Client, name: str) -> int:
    fields = dict(line.split(b":", 1) for line in client.call("INFO").text.splitlines() if b":" in line)
    return int(fields[name.encode()])


class SocketsTest(unittest.TestCase):
    def connect(self, port: int, host: str = "127.0.0.1") -> socket.socket:
        return self.enterContext(socket.create_connection((host, port), 20))

    def test_ten_thousand_idle_connections_cost_under_4_kb_each(self) -> None:
        count = 10_000
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if most < count + 100:
            self.skipTest("too few descriptors")
        resource.setrlimit(resource.RLIMIT_NOFILE, (count + 100, most))
        with servers.strandkv("--maxclients", str(count + 10)) as server, server.client() as client:
            before = info_number(client, "used_memory_rss")
            connections = [self.connect(server.port) for _ in range(count)]
            for connection in connections:
                connection.sendall(b"PING\r\n")
            self.assertEqual({connection.recv(7) for connection in connections}, {b"+PONG\r\n"})
            self.assertLess((info_number(client, "used_memory_rss") - before) / count, 4096)

    def test_clients_wait_while_there_are_no_descriptors(self) -> None:
        with servers.strandkv() as server, server.client() as client:
            resource.prlimit(info_number(client, "process_id"), resource.RLIMIT_NOFILE, (40, 40))
            *early, last = [self.connect(server.port) for _ in range(60)]
            last.sendall(b"PING\r\n")
            while "Cannot accept" not in server.log():
                self.assertEqual(client.call("PING").text, b"PONG")
            for connection in early:
                connection.close()
            self.assertEqual(last.recv(7), b"+PONG\r\n")

    def test_an_announced_length_takes_no_memory(self) -> None:
        with servers.strandkv() as server, server.client() as client:
            for _ in range(20):
                connection = self.connect(server.port)
                connection.sendall(b"PING\r\n*2000000000\r\n$500000000\r\nabc")
                connection.recv(7)
            self.assertLess(info_number(client, "mem_clients_normal"), 200_000)

    def test_it_listens_on_ipv6(self) -> None:
        with contextlib.closing(socket.socket(socket.AF_INET6)) as probe:
            try:
                probe.bind(("::1", 0))
            except OSError:
                self.skipTest("no IPv6")
        with servers.strandkv("--bind", "127.0.0.1", "::1") as server:
            connection = self.connect(server.port, "::1")
            connection.sendall(b"CLIENT INFO\r\n")
            self.assertIn(b" addr=[::1]:", connection.recv(1000))

"""A small RESP2 and RESP3 client that keeps the wire type of every reply."""

from __future__ import annotations

import select
import socket
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Word = bytes | str | int | float
Words = tuple[bytes, ...]


def encode(words: Iterable[Word]) -> Words:
    return tuple(word if isinstance(word, bytes) else str(word).encode() for word in words)


def quote(word: bytes) -> str:
    """The word as redis-cli reads it."""
    text = "".join(chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\x{c:02x}" for c in word[:200])
    if len(word) > 200:
        text += f"...{len(word)} bytes"
    return text if text and not set(text) & set(" '\\") else f'"{text}"'


def show(words: Words) -> str:
    return " ".join(map(quote, words))


class Reply(NamedTuple):
    """`kind` is the type mark, or "$-1" and "*-1" for RESP2's nulls. A map's `items` alternate keys and values."""

    kind: str
    text: bytes = b""
    items: tuple[Reply, ...] = ()

    @property
    def is_error(self) -> bool:
        return self.kind in ("-", "!")

    @property
    def is_null(self) -> bool:
        return self.kind in ("_", "$-1", "*-1")

    def texts(self) -> list[bytes]:
        """The text of every scalar in the reply, at any depth."""
        if self.kind in "*~%>":
            return [text for item in self.items for text in item.texts()]
        return [] if self.is_null else [self.text]

    def pairs(self) -> list[tuple[Reply, Reply]]:
        return list(zip(self.items[::2], self.items[1::2], strict=True))

    def fields(self) -> dict[bytes, Reply]:
        return {name.text: value for name, value in self.pairs()}

    def __int__(self) -> int:
        return int(self.text)

    def __str__(self) -> str:
        if self.kind in "*~%>":
            return f"{self.kind}[{' '.join(map(str, self.items))}]"
        if self.kind == "$":
            return "$" + quote(self.text)
        return self.kind + self.text.decode(errors="backslashreplace")


class Client:
    """One loopback connection. A closed connection or a late reply raises OSError."""

    def __init__(self, port: int, protocol: int = 2, timeout: float = 20) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._received = bytearray()
        if protocol != 2:
            self.call("HELLO", protocol)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def call(self, *words: Word) -> Reply:
        return self.pipeline([words])[0]

    def pipeline(self, commands: Sequence[Sequence[Word]]) -> list[Reply]:
        self.send(*commands)
        return [self.read() for _ in commands]

    def send(self, *commands: Sequence[Word]) -> None:
        parts = []
        for command in commands:
            parts.append(b"*%d\r\n" % len(command))
            parts.extend(b"$%d\r\n%b\r\n" % (len(word), word) for word in encode(command))
        self.send_bytes(b"".join(parts))

    def send_bytes(self, data: bytes) -> None:
        self._socket.sendall(data)

    def has_reply(self, within: float) -> bool:
        return bool(self._received or select.select([self._socket], [], [], within)[0])

    def read(self) -> Reply:
        while (end := self._received.find(b"\r\n")) < 0:
            self._receive()
        line = self._take(end)
        kind, rest = line[:1].decode("latin-1"), line[1:]
        if line in (b"$-1", b"*-1"):
            return Reply(line.decode())
        if kind in "$=!":
            return Reply(kind, self._take(int(rest)))
        if kind in "*~>%|":
            items = tuple(self.read() for _ in range(int(rest) * (2 if kind in "%|" else 1)))
            return self.read() if kind == "|" else Reply(kind, items=items)
        return Reply(kind, rest)

    def _take(self, length: int) -> bytes:
        """Takes `length` bytes and the line end after them."""
        while len(self._received) < length + 2:
            self._receive()
        taken = bytes(self._received[:length])
        del self._received[: length + 2]
        return taken

    def _receive(self) -> None:
        data = self._socket.recv(1 << 16)
        if not data:
            raise ConnectionResetError("the server closed the connection")
        self._received += data

"""Servers for tests, each on a free loopback port and in a temporary folder.

STRANDKV_SERVER names our executable, and STRANDKV_PEERS the folder with redis/bin and valkey/bin.
An executable whose name ends in .exe runs under Wine.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from harness.resp import Client

PROJECT = Path(__file__).resolve().parents[3]
START_SECONDS = 60


def our_executable() -> Path:
    return Path(os.environ.get("STRANDKV_SERVER", PROJECT / "build/release/strandkv-server")).resolve()


def peer_program(name: str) -> Path:
    """A program of Redis 8.8 or Valkey 9.1, such as redis-check-aof or valkey-server."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    return Path(os.environ.get("STRANDKV_PEERS", cache / "strandkv/peers")) / name.split("-")[0] / "bin" / name


def command_for(executable: Path) -> list[str]:
    return ["wine", str(executable)] if executable.suffix == ".exe" else [str(executable)]


_recent_ports: deque[int] = deque(maxlen=64)


def free_port() -> int:
    """The system may offer a port again before the server that it was meant for has taken it."""
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = int(probe.getsockname()[1])
        if port not in _recent_ports:
            _recent_ports.append(port)
            return port


class Server:
    """`with` starts it, and ends it and removes its folder. Files may be put into `folder` before that."""

    def __init__(self, executable: Path, flags: Sequence[str], settings_file: str | None = None) -> None:
        self.executable = executable
        self.settings_file = settings_file
        self.flags = list(flags)
        self.port = 0
        self._root = Path(tempfile.mkdtemp(prefix="strandkv-interop-"))
        self.folder = self._root / "data"
        self.folder.mkdir()
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Server:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self._root)

    def client(self, protocol: int = 2) -> Client:
        return Client(self.port, protocol)

    def log(self) -> str:
        return (self._root / "log").read_text(errors="replace")

    def start(self) -> None:
        """Returns once the data is loaded; raises RuntimeError with the log if the server exits instead."""
        self.port = free_port()
        file = [self.settings_file] if self.settings_file else []
        command = [*command_for(self.executable), *file, "--port", str(self.port), "--bind", "127.0.0.1", *self.flags]
        with (self._root / "log").open("wb") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), self.client() as client:
                if not client.call("DBSIZE").text.startswith(b"LOADING"):
                    return
            time.sleep(0.005)
        raise RuntimeError(f"{self.executable} did not start:\n{self.log()}")

    def stop(self) -> int:
        """Sends SIGTERM, or under Wine Ctrl-C, and returns the exit status."""
        assert self._process
        self._process.send_signal(signal.SIGINT if self.executable.suffix == ".exe" else signal.SIGTERM)
        return self.wait()

    def wait(self) -> int:
        assert self._process
        return self._process.wait(START_SECONDS)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            # Wine closes the files of a killed process, and so removes its locks, a moment later.
            deadline = time.monotonic() + START_SECONDS
            while self.executable.suffix == ".exe" and any(self.folder.glob(".*.lock")) and time.monotonic() < deadline:
                time.sleep(0.005)

    def restart(self, keep_data: bool = True) -> None:
        """Kills the server and starts it again, on another port."""
        self.kill()
        if not keep_data:
            shutil.rmtree(self.folder)
            self.folder.mkdir()
        self.start()


def strandkv(*flags: str) -> Server:
    threads = os.environ.get("STRANDKV_IO_THREADS", "1")
    return Server(our_executable(), ["--enable-debug-command", "yes", "--io-threads", threads, *flags])


def redis(*flags: str) -> Server:
    return Server(peer_program("redis-server"), ["--enable-debug-command", "yes", "--save", "", *flags])


def valkey(*flags: str) -> Server:
    return Server(peer_program("valkey-server"), ["--enable-debug-command", "yes", "--save", "", *flags])

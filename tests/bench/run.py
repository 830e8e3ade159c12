#!/usr/bin/env python3
"""Times strandkv beside Redis 8.8 and Valkey 9.1 with redis-benchmark, and compares their memory per key.

One redis-benchmark may be slower than the server, so the server's CPU time per command is reported too.
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "interop"))

from harness import servers  # noqa: E402 (it is found only by the line above)

SERVERS = {"strandkv": servers.strandkv, "redis": servers.redis, "valkey": servers.valkey}
PIPELINES = (1, 64)
CLIENTS = 50
VALUE = "v" * 32
RUN_SECONDS = 600


class Workload(NamedTuple):
    """In a command, `?` is a random number below --keys."""

    name: str
    command: str
    # What creates the data that the command needs.
    prepare: str | None = None
    transports: Sequence[str] = ("tcp",)


SET = f"SET key:? {VALUE}"
HSET = f"HSET hash field:? {VALUE}"
ZADD = "ZADD zset ? member:?"
RPUSH = f"RPUSH list {VALUE}"
WORKLOADS = [
    Workload("get", "GET key:?", SET, ("tcp", "unix", "tls")),
    Workload("set", SET, SET, ("tcp", "unix", "tls")),
    Workload("set-ex", f"{SET} EX 3600", SET),
    Workload("incr", "INCR counter:?"),
    Workload("mget-10", "MGET" + " key:?" * 10, SET),
    Workload("hset", HSET, HSET),
    Workload("hget", "HGET hash field:?", HSET),
    Workload("rpush", RPUSH),
    Workload("lrange-20", "LRANGE list 0 19", RPUSH),
    Workload("sadd", "SADD set member:?"),
    Workload("zadd", ZADD, ZADD),
    Workload("zrank", "ZRANK zset member:?", ZADD),
    Workload("xadd", f"XADD stream * field {VALUE}"),
]
SHAPES = {
    "string": SET,
    "string-ex": f"{SET} EX 3600",
    "hash-5": "HSET key:? name somebody mail somebody@example.org age 30 visits ? plan free",
    "list-5": "RPUSH key:? first second third fourth fifth",
    "set-5": "SADD key:? first second third fourth fifth",
    "zset-5": "ZADD key:? 1 first 2 second 3 third 4 fourth 5 fifth",
}


class Timing(NamedTuple):
    per_second: float
    cpu_microseconds: float
    p99_milliseconds: float


class Contender:
    """A running server that keeps nothing on disk and listens on all three transports."""

    def __init__(self, server: servers.Server, addresses: dict[str, list[str]], keys: int) -> None:
        self._server = server
        self._addresses = addresses
        self._keys = keys

    def info(self) -> dict[str, str]:
        with self._server.client() as client:
            lines = client.call("INFO", "everything").text.decode().splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def call(self, *words: str) -> bytes:
        with self._server.client() as client:
            return client.call(*words).text

    def drive(self, command: str, count: int, pipeline: int = 64, transport: str = "tcp") -> dict[str, str]:
        """Returns redis-benchmark's row. It fails at the first error reply."""
        load = f"--csv --seed 1 -c {CLIENTS} -n {count} -P {pipeline} -r {self._keys}".split()
        words = command.replace("?", "__rand_int__").split()
        program = [str(servers.peer_program("redis-benchmark")), *self._addresses[transport], *load, *words]
        done = subprocess.run(program, capture_output=True, text=True, timeout=RUN_SECONDS)
        if done.returncode != 0:
            raise RuntimeError(f"{command} over {transport} failed: {done.stderr}")
        return next(csv.DictReader(done.stdout.splitlines()))

    def time(self, workload: Workload, count: int, pipeline: int, transport: str) -> Timing:
        self.call("FLUSHALL", "SYNC")
        if workload.prepare:
            # Three draws for each key create 95% of them.
            self.drive(workload.prepare, 3 * self._keys)
        before = self.info()
        row = self.drive(workload.command, count, pipeline, transport)
        after = self.info()
        cpu = growth(before, after, "used_cpu_user") + growth(before, after, "used_cpu_sys")
        commands = growth(before, after, "total_commands_processed")
        return Timing(float(row["rps"]), 1e6 * cpu / commands, float(row["p99_latency_ms"]))

    def resident_bytes_per_key(self, command: str) -> float:
        """Every key is written once, in order, so that all have the same shape."""
        before = self._resident_bytes()
        with self._server.client() as client:
            for start in range(0, self._keys, 500):
                numbers = range(start, min(start + 500, self._keys))
                client.pipeline([command.replace("?", f"{number:012}").split() for number in numbers])
        return (self._resident_bytes() - before) / self._keys

    def _resident_bytes(self) -> int:
        # The peers' own figure is refreshed only now and then.
        return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", self.info()["process_id"]]))


def growth(before: dict[str, str], after: dict[str, str], name: str) -> float:
    return float(after[name]) - float(before[name])


@contextlib.contextmanager
def started(name: str, keys: int) -> Iterator[Contender]:
    with tempfile.TemporaryDirectory() as folder:
        key, certificate, unix_socket = f"{folder}/tls.key", f"{folder}/tls.crt", f"{folder}/socket"
        request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=bench"
        subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
        tls_port = str(servers.free_port())
        flags = ["--appendonly", "no", "--save", "", "--unixsocket", unix_socket, "--tls-port", tls_port]
        flags += ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
        with SERVERS[name](*flags) as server:
            addresses = {
                "tcp": ["-h", "127.0.0.1", "-p", str(server.port)],
                "unix": ["-s", unix_socket],
                "tls": ["-h", "127.0.0.1", "-p", tls_port, "--tls", "--cacert", certificate],
            }
            yield Contender(server, addresses, keys)


def measure_speed(workloads: Sequence[Workload], options: argparse.Namespace) -> dict[str, dict[str, Timing]]:
    cases = [(each, transport, depth) for each in workloads for transport in each.transports for depth in PIPELINES]
    results = {}
    with contextlib.ExitStack() as stack:
        contenders = {name: stack.enter_context(started(name, options.keys)) for name in SERVERS}
        for number, (workload, transport, depth) in enumerate(cases, 1):
            case = f"{workload.name} {transport} P{depth}"
            print(f"speed {number}/{len(cases)}: {case}", file=sys.stderr)
            count = options.requests * (1 if depth == 1 else 10)
            # The servers take turns, so that a slow spell of the machine does not hit only one.
            runs = [
                {name: each.time(workload, count, depth, transport) for name, each in contenders.items()}
                for _ in range(options.runs)
            ]
            results[case] = {name: median([run[name] for run in runs]) for name in SERVERS}
    return results


def median(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def measure_memory(shapes: Sequence[str], keys: int) -> dict[str, dict[str, float]]:
    results: dict[str, dict[str, float]] = {shape: {} for shape in shapes}
    for number, shape in enumerate(shapes, 1):
        print(f"memory {number}/{len(shapes)}: {shape}", file=sys.stderr)
        for name in SERVERS:
            with started(name, keys) as contender:
                results[shape][name] = contender.resident_bytes_per_key(SHAPES[shape])
    return results


def print_table(title: str, rows: dict[str, dict[str, float]], decimals: int, more_is_better: bool) -> None:
    """The last column is strandkv's figure divided by that of the better peer."""
    print(f"\n{title:<34}" + "".join(f"{heading:>10}" for heading in (*SERVERS, "ratio")))
    for case, figures in rows.items():
        ours, *peers = figures.values()
        best = max(peers) if more_is_better else min(peers)
        ratio = f"{ours / best:.2f}" if best > 0 else "-"
        print(f"{case:<34}" + "".join(f"{figure:>10.{decimals}f}" for figure in figures.values()) + f"{ratio:>10}")


def main() -> None:
    names = [*(each.name for each in WORKLOADS), *SHAPES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"what to measure (default: all): {' '.join(names)}")
    parser.add_argument("--requests", type=int, default=100_000, help="per run; ten times as many with a pipeline")
    parser.add_argument("--keys", type=int, default=200_000, help="how many keys, fields or members there are")
    parser.add_argument("--runs", type=int, default=3, help="the median of so many runs is reported")
    parser.add_argument("--json", type=Path, default=servers.PROJECT / "build/bench.json", help="where results go")
    options = parser.parse_args()
    if unknown := set(options.only) - set(names):
        parser.error(f"there is no {' or '.join(sorted(unknown))}")
    if min(options.requests, options.keys, options.runs) < 1:
        parser.error("counts must be positive")
    chosen = options.only or names

    speed = measure_speed([each for each in WORKLOADS if each.name in chosen], options)
    memory = measure_memory([shape for shape in SHAPES if shape in chosen], options.keys)
    if speed:
        rates = {case: {name: each.per_second / 1000 for name, each in row.items()} for case, row in speed.items()}
        costs = {case: {name: each.cpu_microseconds for name, each in row.items()} for case, row in speed.items()}
        print_table("Thousand commands a second", rates, decimals=0, more_is_better=True)
        print_table("Server CPU microseconds a command", costs, decimals=3, more_is_better=False)
    if memory:
        print_table("Resident bytes a key", memory, decimals=0, more_is_better=False)

    report = {
        "machine": {"system": platform.platform(), "cores": os.cpu_count()},
        "settings": {"clients": CLIENTS, "requests": options.requests, "keys": options.keys, "runs": options.runs},
        "speed": {case: {name: each._asdict() for name, each in row.items()} for case, row in speed.items()},
        "resident_bytes_per_key": memory,
    }
    options.json.parent.mkdir(parents=True, exist_ok=True)
    options.json.write_text(json.dumps(report, indent=2) + "\n")
    print(f"\nWritten to {options.json}")


if __name__ == "__main__":
    main()

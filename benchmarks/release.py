"""Timing today's code beside an earlier release's, in turns and on one core."""

import io
import json
import math
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import ROUNDS

RELEASE = "936a525"
TODAY = Path(__file__).resolve().parents[1]

# Each line of input is an expression. The reply has its times and its value.
SERVER = """
import json, os, sys, time
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
import balance
names = {"balance": balance}
exec(sys.argv[1], names)
def clocks():
    return time.perf_counter(), time.process_time() + sum(os.times()[2:4])
for line in sys.stdin:
    started = clocks()
    value = eval(json.loads(line), names)
    wall, cpu = (end - start for start, end in zip(started, clocks()))
    print(json.dumps([wall, cpu, value]), file=replies, flush=True)
"""


@dataclass(frozen=True)
class Times:
    """The shortest, in seconds. `cpu` counts a worker process only if it ends with the work."""

    wall: float = math.inf
    cpu: float = math.inf


@dataclass(frozen=True)
class Beside:
    release: Times
    today: Times
    value: object


@contextmanager
def unpacked(revision: str = RELEASE) -> Iterator[Path]:
    """A temporary folder with that revision's package."""
    command = ["git", "archive", revision, "balance"]
    archive = subprocess.run(command, cwd=TODAY, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def environment_for(tree: Path) -> dict[str, str]:
    """Makes a new Python process, and its workers, import `balance` from that tree."""
    return os.environ | {"PYTHONPATH": str(tree)}


def beside(release: Path, work: str, setup: str = "", rounds: int = ROUNDS) -> Beside:
    """Time the expression `work` under both trees, after `setup` and a run that is not timed.

    Both may use the name `balance`. The work's value must fit in JSON, and be the same under both.
    """
    with ExitStack() as stack:
        servers = [stack.enter_context(_server(tree, setup)) for tree in (release, TODAY)]
        then, now = (_ask(server, work)[2] for server in servers)
        if then != now:
            raise RuntimeError(f"{work} gave {then} in the release, but gives {now} today")
        best = [Times(), Times()]
        for _ in range(rounds):
            for at, server in enumerate(servers):
                wall, cpu, _ = _ask(server, work)
                best[at] = Times(min(best[at].wall, wall), min(best[at].cpu, cpu))
    return Beside(best[0], best[1], now)


@contextmanager
def _server(tree: Path, setup: str) -> Iterator["subprocess.Popen[str]"]:
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [sys.executable, "-c", SERVER, setup],
            cwd=folder,
            env=environment_for(tree),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
    ):
        yield server


def _ask(server: "subprocess.Popen[str]", work: str) -> tuple[float, float, object]:
    assert server.stdin
    assert server.stdout
    print(json.dumps(work), file=server.stdin, flush=True)
    reply = server.stdout.readline()
    if not reply:
        raise RuntimeError(f"{work} failed")
    wall, cpu, value = json.loads(reply)
    return wall, cpu, value

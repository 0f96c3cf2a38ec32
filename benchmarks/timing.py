"""Timing rivals in turns, so that a busy moment costs each of them alike."""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence

ROUNDS = 5


def best_times(
    *rivals: Callable[[], object],
    rounds: int = ROUNDS,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """The shortest time of each, in seconds."""
    best = [math.inf] * len(rivals)
    for _ in range(rounds):
        for at, rival in enumerate(rivals):
            started = clock()
            rival()
            best[at] = min(best[at], clock() - started)
    return best


def run_python(arguments: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
    """A new Python process in an empty folder, and what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, check=True
        ).stdout


def show(what: str, figure: str, wanted: str, detail: str = "") -> None:
    print(f"{what:<52} {figure:>9}  {wanted:<16} {detail}".rstrip(), flush=True)

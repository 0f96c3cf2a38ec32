"""How soon commands answer, and how time and memory grow with the number of games."""

import time

from benchmarks.timing import best_times, run_python, show

FEW, MANY = 5_000_000, 50_000_000

# Linux gives the peak in kilobytes.
PEAK_MEMORY = """
import resource, sys
from balance.cli.main import main
try:
    main(["simulate", "elemental", "--games", sys.argv[1]])
finally:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def run() -> None:
    imports, helping, simulating = best_times(
        lambda: run_python(["-c", "import optuna, pandas, numba"]),
        lambda: run_python(["-m", "balance", "--help"]),
        lambda: run_python(["-m", "balance", "simulate", "elemental", "--games", "1000"]),
    )
    for name, seconds, wanted in (
        ("--help", helping, "under 0.5"),
        ("simulate --games 1000", simulating, "under 2"),
    ):
        show(f"{name} ÷ the heavy imports", f"{seconds / imports:.2f}×", wanted, f"{seconds:.2f} s")


def run_scaling() -> None:
    (few, _), (many, megabytes) = _simulated(FEW), _simulated(MANY)
    show(f"{MANY:,} games ÷ {FEW:,}, in time", f"{many / few:.1f}×", "about 10", f"{many:.0f} s")
    show(f"Peak memory for {MANY:,} games", f"{megabytes} MB", "under 500")


def _simulated(games: int) -> tuple[float, int]:
    started = time.perf_counter()
    printed = run_python(["-c", PEAK_MEMORY, str(games)])
    return time.perf_counter() - started, int(printed.split()[-1])

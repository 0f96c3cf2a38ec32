"""The challenge raises no false alarm on the worked games, and adds little to their search."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import balance
from benchmarks.timing import show
from benchmarks.worked_games import EXPERIMENTS

COSTS = {"pig": 1, "last_ferry": 1, "five_fighters": 14, "siege_market": 2}
SEEDS, GAMES = 20, 20
TASKS = ("Challenging the learner", "Seeking leaks")


class Stopwatch:
    """Takes a search's progress, and adds up the time in the challenge's own steps."""

    def __init__(self) -> None:
        self.started = self._last = time.monotonic()
        self.challenging, self._task = 0.0, ""

    def __call__(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        self.challenging += (now - self._last) * (self._task in TASKS)
        self._last, self._task = now, task


def run() -> None:
    with TemporaryDirectory() as folder:
        for name, cost in COSTS.items():
            watch = Stopwatch()
            tuned = balance.tune(EXPERIMENTS / f"{name}.py", out=Path(folder, name), progress=watch)
            share = watch.challenging / (time.monotonic() - watch.started - watch.challenging)
            found = f"{tuned.change_cost:g}" if tuned.met else "not met"
            show(f"{name}: cost of the fix", found, f"{cost}", "; ".join(tuned.changes))
            show(f"{name}: the challenge ÷ the rest of tune", f"{share:.1%}", "at most 20%")
            if tuned.summary["best"]["challenge"]:
                results = (balance.simulate(tuned.best, GAMES, seed=at) for at in range(SEEDS))
                held = sum(each.to_json()["challenge"]["held"] for each in results)
                show(f"{name}: seeds on which the challenge holds", f"{held} of {SEEDS}", "19")

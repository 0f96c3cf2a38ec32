"""Pig's known figures, which need more games than a test can play."""

from pathlib import Path

import balance
from benchmarks.timing import show

GAME, GAMES = Path(__file__).with_name("optimal_pig.py"), 100_000
KNOWN = (  # both players, the second seat's head start, and the first seat's wins
    ("hold_at_20", 0, "53.47%"),
    ("hold_at_20", 6, "about 50%"),
    ("optimal", 0, "53.06%"),
    ("optimal", 4, "about 50%"),
)


def run() -> None:
    for player, head_start, known in KNOWN:
        experiment = balance.load(GAME, settings={"lineup": player, "head_start": head_start})
        rate = balance.simulate(experiment, GAMES).metrics["seat_win_rate.1"]
        what = f"Pig, first seat: {player}, head start {head_start}"
        show(what, f"{rate.value:.2%}", known, f"{rate.low:.2%} to {rate.high:.2%}")

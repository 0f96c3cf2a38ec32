"""How fast Pit is beside plain Python, and how strong the shark is."""

import math
from functools import partial

import balance
from benchmarks import plain_pit
from benchmarks.timing import best_times, show
from benchmarks.worked_games import EXPERIMENTS

GAMES, PLAIN_GAMES = 5_000, 50
SHARK_GAMES = 10_000
SHARK_TARGETS = {"basic": "at least 75%", "collector": "at least 35%"}
PYTHON_BASIC = f"{EXPERIMENTS / 'basic_player.py'}:Basic"


def run() -> None:
    experiment = balance.load("pit", settings={"lineup": ["basic"] * 7})
    metrics = balance.simulate(experiment, GAMES, jobs=1).metrics
    cycles, rounds = metrics["mean_round_cycles"].value, metrics["mean_rounds"].value
    # The spread of lengths is below their mean, so this is over four standard errors.
    tolerance = 4 / math.sqrt(PLAIN_GAMES * rounds)
    plain_cycles = plain_pit.mean_round_cycles(experiment.design, PLAIN_GAMES)
    if not math.isclose(plain_cycles, cycles, rel_tol=tolerance):
        raise RuntimeError("the yardstick is playing a different game")
    kernel, plain = best_times(
        lambda: balance.simulate(experiment, GAMES, jobs=1),
        lambda: plain_pit.mean_round_cycles(experiment.design, PLAIN_GAMES),
    )
    ours, theirs = GAMES / kernel, PLAIN_GAMES / plain
    detail = f"{ours:,.0f} games/s, {1e9 / ours / rounds / cycles:.0f} ns a cycle"
    show("Pit, seven basic ÷ plain Python", f"{ours / theirs:.0f}×", "at least 60", detail)

    for rival, wanted in SHARK_TARGETS.items():
        table = balance.load("pit", settings={"lineup": ["shark", *[rival] * 4]})
        won = balance.simulate(table, SHARK_GAMES).metrics["seat_win_rate.1"]
        interval = f"{won.low:.1%} to {won.high:.1%}"
        show(f"Games won by a shark against four {rival}", f"{won.value:.1%}", wanted, interval)


def run_python_players() -> None:
    """By the clock, since the games are played in a worker that outlives them."""
    for python in 1, 7:
        lineup = [PYTHON_BASIC] * python + ["basic"] * (7 - python)
        table = balance.load("pit", settings={"lineup": lineup})
        ours, plain = best_times(
            partial(balance.simulate, table, PLAIN_GAMES, jobs=1),
            partial(plain_pit.mean_round_cycles, table.design, PLAIN_GAMES),
            rounds=3,
        )
        what, detail = f"Pit, {python} of 7 in Python ÷ plain Python", f"{PLAIN_GAMES / ours:,.0f}"
        show(what, f"{plain / ours:.1f}×", "", f"{detail} games/s")

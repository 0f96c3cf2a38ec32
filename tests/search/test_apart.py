"""Conditions that share no searched setting are searched side by side."""

from pathlib import Path

import pytest

import balance

# The length follows from the settings, so the cheapest set-up is known.
GAME = """
SETTINGS = {
    "rounds": {"default": 8, "min": 3, "max": 16, "price": 1},
    "bonus": {"default": 0, "min": 0, "max": 5, "price": 3},
    "seconds_per_turn": 60,
}
TARGETS = {"median_minutes": {"min": 19.5, "max": 22.5}, "seat_gap": "off"}
GAMES = 100
def rules(settings, table):
    turns = settings.rounds * settings.players + settings.bonus
    return {"winner": table.roll(settings.players), "turns": turns}
"""
FILE = 'game = "mine.py"\nvary = ["rounds", "bonus"]\n[across]\nplayers = [2, 3, 4, 5]\n'
CHEAPEST = {2: 10, 3: 7, 4: 5, 5: 4}


@pytest.fixture
def source(folder, no_charts):
    def written(game=GAME, file=FILE):
        Path("mine.py").write_text(game)
        Path("mine.toml").write_text(file)
        return "mine.toml"

    return written


def rounds(run):
    across = run.summary["best"]["across"]
    return {each["settings"]["players"]: each["design"]["rounds"] for each in across}


def test_few_trials_fix_every_count_at_its_least_cost(source):
    run = balance.tune(source(), 30, out="run", jobs=1)
    assert (run.met, rounds(run), run.change_cost) == (True, CHEAPEST, 2 + 1 + 3 + 4)
    assert "not shown to need otherwise" not in (run.path / "report.html").read_text("utf-8")


def test_a_resumed_search_ends_as_one_that_never_stopped(source):
    whole = balance.tune(source(), 14, out="whole", jobs=1)
    balance.tune("mine.toml", 8, out="halves", jobs=1)
    halves = balance.tune("mine.toml", 14, out="halves", resume=True, jobs=1)
    assert (halves.changes, halves.met) == (whole.changes, whole.met)
    assert halves.trials.equals(whole.trials)


def test_a_count_with_no_fix_is_missed_and_the_others_keep_theirs(source, cli):
    too_long = FILE + '[targets."players=2"]\nmedian_minutes = { min = 60 }\n'
    ended = cli("tune", source(file=too_long), "--trials", 30, "--out", "run", "--jobs", 1)
    assert ended.code == 1
    assert "With 2 players the game misses its target for median minutes." in ended.out
    assert rounds(balance.open_run("run")).items() >= {3: 7, 4: 5, 5: 4}.items()


def test_an_error_under_one_count_bars_that_value_under_no_other(source):
    fragile = GAME.replace(
        "    turns =", "    1 / (settings.rounds != 7 or settings.players == 3)\n    turns ="
    )
    run = balance.tune(source(fragile), 30, out="run", jobs=1)
    assert (run.met, rounds(run)) == (True, CHEAPEST)
    assert run.summary["unplayable"]


def test_a_count_with_few_designs_runs_out_before_the_others(source):
    narrow = GAME.replace("+ settings.bonus", "+ (settings.bonus if settings.players > 2 else 0)")
    run = balance.tune(source(narrow), 30, out="run", jobs=1)
    assert (run.met, rounds(run)) == (True, CHEAPEST)
    assert run.summary["best"]["design"]["players=2"] == {"rounds": 10}

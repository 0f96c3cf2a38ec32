"""What a run's summary and page say first."""

from pathlib import Path

import pytest

import balance

THREE_TYPES = """
game = "elemental"
design.pickup = "shuffled"
design.counts = { A = 3, B = 2, C = 2 }
design.beats = { A = ["B"], B = ["C"], C = ["A"] }
search.counts = { min = 2, max = 3 }
targets.matchup_gap.max = 0.01
"""
RARE = """
SETTINGS = {"dial": {"default": 0, "min": 0, "max": 3}}
GAMES = 200


def play(settings, rng):
    if settings["dial"] < OPENS_AT:
        return {"unfinished": True}
    return {"winner": rng.choice([1, 2]), "turns": 5 + settings["dial"]}
"""

QUICK = "--target", "seat_gap=off", "--jobs", 1

pytestmark = pytest.mark.usefixtures("folder", "no_charts")


def test_with_three_players_the_first_one_out_stands_beside_the_length(cli):
    Path("game.toml").write_text(THREE_TYPES)
    printed = cli("tune", "game.toml", "--across", "players=2,3", "--out", "run", "--jobs", 1).out
    figures = balance.open_run("run").summary["best"]["across"][1]["metrics"]
    header = Path("run/report.html").read_text("utf-8").partition("</header>")[0]
    for text in (printed, header):
        assert "With 2 players, a typical" not in text
        words = text.partition("With 3 players, a typical game lasts ")[2].split()
        assert words[1:9] == ["min,", "and", "the", "first", "player", "is", "out", "after"]
        for word, name in (words[0], "median_minutes"), (words[9], "median_first_out_minutes"):
            assert float(word) == pytest.approx(figures[name]["value"], abs=0.05)
    assert "Change cost is how far" in header


def test_a_target_that_is_undefined_is_not_blamed_on_the_limits(cli):
    Path("rare.py").write_text(f"OPENS_AT = 9{RARE}")
    missed = cli("tune", "rare.py", "--target", "mean_turns=1..9", "--trials", 2, *QUICK)
    assert "No design that was played has a figure for mean_turns" in missed.out
    assert "wider limits" not in missed.out and "--trials" not in missed.out


def test_a_trade_off_says_that_the_game_has_no_figure_to_start_from(cli):
    Path("rare.py").write_text(f"OPENS_AT = 2{RARE}")
    traded = cli("tradeoff", "rare.py", "mean_turns", "--goal", "low", *QUICK)
    assert "As it stands the game has no figure for mean_turns" in traded.out

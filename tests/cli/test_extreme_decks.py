"""Decks at the edges get a true answer from every command, and those past them a refusal."""

import re
from pathlib import Path

import pytest

RULES = """
game = "war"
search.pickup = ["shuffled", "reserve"]
targets = { median_minutes = { max = 10 }, seat_gap = { max = 0.01 } }
"""
# The design; the outcome and length of each game; and some figures.
DECKS = {
    "every card ties": (
        "{ ranks = 1, copies = 10, war_size = 0 }",
        ("draw", 5),
        {"draw_rate": 1, "tie_rate": 1, "mean_turns": 5, "seat_gap": None},
    ),
    "two cards": (
        "{ ranks = 2, copies = 1 }",
        ("win", 1),
        {"mean_turns": 1, "holder_win_rate.A": 1, "unfinished_rate": 0},
    ),
    "no game finishes": (
        "{ max_turns = 2, war_size = 0 }",
        ("capped", 2),
        {"unfinished_rate": 1, "mean_turns": None, "median_minutes": None},
    ),
}


def assert_no_nan(text):
    assert not re.search(r"\b(nan|inf|infinity|None)\b|NaN", text)


@pytest.mark.parametrize(("design", "game", "figures"), DECKS.values(), ids=DECKS)
def test_every_command_tells_the_truth(cli, design, game, figures):
    Path("deck.toml").write_text(f"{RULES}design = {design}")

    def run(*arguments):
        printed = cli(*arguments, "--plot", "plot.svg", "--force")
        assert printed.code == 0
        assert_no_nan(printed.out + printed.err + Path("plot.svg").read_text("utf-8"))
        return cli(*arguments, "--json").json

    replayed = run("replay", "deck.toml")
    assert (replayed["outcome"], replayed["turns"]) == game
    tuned = cli("tune", "deck.toml", "--trials", 2, "--out", "run")
    assert_no_nan(tuned.out + tuned.err + Path("run/report.html").read_text("utf-8"))
    assert tuned.code == (game[0] != "win")
    for measured in (
        run("simulate", "deck.toml", "--games", 50),
        run("sweep", "deck.toml", "pickup=shuffled,reserve", "--games", 50)["cells"][0],
        run("compare", "deck.toml", "run", "--games", 50)["b"],
        run("report", "run")["best"],
    ):
        assert {name: measured["metrics"][name]["value"] for name in figures} == figures


@pytest.mark.parametrize(
    "command", [["simulate"], ["replay"], ["sweep", "war_size=0..1"], ["compare", "war"], ["tune"]]
)
@pytest.mark.parametrize(
    ("setting", "message"),
    [("copies=77", "at most 1,000 cards, not 1,001"), ("ranks=129", "at most 128, not 129")],
)
def test_a_deck_past_the_limits_is_refused(cli, folder, command, setting, message):
    result = cli(command[0], "war", *command[1:], "--set", setting)
    assert (result.code, result.out, list(folder.iterdir())) == (2, "", [])
    assert message in result.err

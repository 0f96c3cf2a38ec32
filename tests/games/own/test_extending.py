"""A new kind of player, measure or ability is written once, and reaches every command."""

import inspect
from pathlib import Path

import pytest

import balance
from balance.experiment.judge import AcrossGame
from balance.games.own.measures import MEASURES
from balance.model.game import Game, Judge
from balance.players.kinds import KINDS
from tests.games.own.toys import COPYCAT, Echoes

SOURCE = """
SETTINGS = {"lineup": "copycat", "edge": {"default": 0, "min": 0, "max": 1}}
TARGETS = {"echo_rate.all": {"min": "90%"}}
GAMES = 100
def rules(settings, table):
    signs = [table.choose(seat, ["low", "high"]) for seat in range(1, settings.players + 1)]
    return {"winner": signs.index("high") + 1 if "high" in signs and table.roll(2) == 1 else 2}
"""


@pytest.fixture(autouse=True)
def toys(folder, monkeypatch):
    Path("mine.py").write_text(SOURCE)
    monkeypatch.setitem(KINDS, "copycat", COPYCAT)
    MEASURES.append(Echoes())
    yield
    MEASURES.pop()


def test_both_work_in_a_simulation_under_each_condition():
    result = balance.simulate(balance.load("mine.py", across={"players": [2, 4]}))
    two, four = (each["metrics"] for each in result.to_json()["across"])
    assert (two["copy_rate"]["value"], four["copy_rate"]["value"]) == (1 / 2, 3 / 4)
    assert (result.met, result.metrics["pick_rate.high"].value) == (True, 1)


def test_the_player_is_ranked_in_a_tournament():
    ranked = balance.tournament("mine.py", 200, players=["copycat", "random/first"])
    assert ranked.win_rates["copycat"].low > 0.5 > ranked.win_rates["random/first"].high


def test_both_are_in_a_runs_report():
    run = balance.tune(balance.load("mine.py", settings={"learner_training": 50}), 1, out="run")
    page = (run.path / "report.html").read_text("utf-8")
    assert run.met
    assert "How often all agree" in page
    assert "A copycat opens with its last option." in page


def test_across_has_each_ability_of_its_own_or_the_plain_games():
    judge = balance.load("pit", across={"penalty": [10, 20]}).judge
    for name, _ in inspect.getmembers(Game, inspect.isfunction):
        if name in vars(Judge):
            assert name in vars(AcrossGame)
        elif not name.startswith("_"):
            assert getattr(judge, name) == getattr(judge.game, name)

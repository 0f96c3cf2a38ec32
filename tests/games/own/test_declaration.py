"""Reading a designer's game. None of this may run it."""

from pathlib import Path

import pytest

import balance
from balance.space.moves import home, moved

PLAY = "\nraise SystemExit('the file was run')\ndef play(settings, rng): ...\n"
RICH = """
MOST = 9
SETTINGS = {
    "goal": {"default": 5, "min": 2, "max": MOST, "step": 2},
    "luck": {"default": 0.3, "min": 0, "max": 0.5, "step": 0.1, "price": 1},
    "die": {"default": "d6", "choices": ("d4", "d6", "d8")},
    "jokers": False,
    "deck": {"Fire": {"default": 3, "min": 0, "max": 6, "price": 1}, "Ice": 2},
}
"""


def load(declarations, experiment="", **options):
    Path("mine.py").write_text(declarations + PLAY)
    Path("mine.toml").write_text(f'game = "mine.py"\n{experiment}')
    return balance.load("mine.toml", **options)


def knobs(experiment):
    return {knob.name: knob for knob in experiment.space.knobs}


def test_what_has_a_range_or_choices_is_searched(folder):
    found = knobs(load(RICH))
    assert {name: list(knob.values) for name, knob in found.items()} == {
        "goal": [2, 4, 5, 6, 8],  # the steps, and the value that it has now
        "luck": [0, 0.1, 0.2, 0.3, 0.4, 0.5],
        "die": ["d4", "d6", "d8"],
        "deck.Fire": [0, 1, 2, 3, 4, 5, 6],
    }
    assert found["goal"].costs == [4, 2, 0, 2, 4]
    assert found["luck"].costs == [3, 2, 1, 0, 1, 2]


def test_an_experiment_chooses_its_own_limits_and_prices(folder):
    text = """
        search = { jokers = true, deck = { min = 1, max = 4 }, "deck.Ice" = { max = "current" } }
        change_cost.deck = 5
    """
    experiment = load(RICH, text)
    found, space = knobs(experiment), experiment.space
    assert [list(each.values) for each in found.values()] == [[False, True], [1, 2, 3, 4], [1, 2]]
    point = moved(home(space.knobs), 1, 0)
    assert space.cost(point) == 10
    assert space.changes(space.design(point))[0].text == "Change Fire in the deck from 3 to 1"
    assert "goal" in {each.key for each in space.looser_limits()}


def test_a_setting_on_the_command_line_is_left_fixed(folder):
    experiment = load(RICH, settings=["deck.Fire=6", "luck=0"])
    assert experiment.game.dump(experiment.design)["deck"] == {"Fire": 6, "Ice": 2}
    assert knobs(experiment).keys() == {"goal", "die"}


@pytest.mark.parametrize(
    ("declarations", "cause"),
    [
        ("SETTINGS = dict(a=1)", "SETTINGS: must be written out in one piece.*line 1"),
        ("SETTINGS = {}\nSETTINGS['a'] = 1", "in one piece.*line 2"),
        ("SETTINGS = {}\nSETTINGS.update(a=1)", "in one piece.*line 2"),
        ("GAMES = 100\nGAMES *= 3", "in one piece.*line 2"),
        ("if True:\n    TARGETS = {}", "in one piece.*line 1"),
        ("DECK = {}\nDECK['a'] = 1\nSETTINGS = {'deck': DECK}", "in one piece.*line 3"),
        ("TARGET = {}", "Did you mean TARGETS"),
        ("SETTINGS = {'hand size': 1}", "must be one word"),
        ("SETTINGS = {'a': [1, 2]}", "Keep other data in a constant"),
        ("SETTINGS = {'a': {'defualt': 1, 'min': 0}}", 'Did you mean "default"'),
        ("SETTINGS = {'a': {'min': 0, 'max': 1}}", "needs a default"),
        ("SETTINGS = {'a': {'default': 9, 'min': 0, 'max': 5}}", "from 0 to 5, not 9"),
        ("SETTINGS = {'a': {'default': 1, 'min': 5, 'max': 0}}", "min and a max, in that order"),
        ("SETTINGS = {'a': {'default': 'x', 'choices': ['y']}}", 'unknown choice "x"'),
        ("SETTINGS = {'a': {'default': 1, 'min': 0, 'max': 999999}}", "a larger step"),
        ("SETTINGS = {'players': 0}", "SETTINGS.players: must be from 1 to 100"),
        ("SETTINGS = {'seconds_per_turn': 'slow'}", "must be a number"),
        ("FIGURES = {'turns': 'Turns'}", "is taken"),
        ("TARGETS = {'seatgap': {'max': 0.1}}", 'Did you mean "seat_gap"'),
        ("TARGETS = {'seat_gap': None}", "TARGETS"),
        ("GAMES = 0", "GAMES: must be at least 100"),
        ("def broken(:", "mine.py, line 1: not valid Python"),
    ],
)
def test_a_faulty_declaration_is_named(folder, declarations, cause):
    with pytest.raises(balance.InputError, match=cause):
        load(declarations)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("design.gaol = 4", 'Did you mean "goal"'),
        ("design.goal = 4.5", "must be a whole number"),
        ("design.goal = 99", "from 2 to 9"),
        ("design.luck = nan", "from 0 to 0.5"),
        ("design.deck = 3", "must be a table"),
        ("search.goal = { max = 99 }", "search.goal.max"),
        ("search.goal = { step = 0.5 }", "whole number above 0"),
        ("search.luck = { min = 0.4, max = 0.1 }", "upside down"),
        ("search.die = { min = 1 }", "a list of choices"),
        ("search.players = true", "needs a min and a max"),
    ],
)
def test_a_faulty_experiment_is_named(folder, text, cause):
    with pytest.raises(balance.InputError, match=cause):
        load(RICH, text)


def test_a_file_with_no_play_is_refused(folder):
    Path("empty.py").write_text("TITLE = 'Nothing'")
    with pytest.raises(balance.InputError, match=r"needs a function rules.* or a function play"):
        balance.load("empty.py")

"""Every spelling of a limit means the same in every game."""

from pathlib import Path

import pytest

import balance

OWN_GAME = """
SETTINGS = {"size": {"default": 4, "min": 1, "max": 6}, "deck": {"A": 4, "B": 4}, "wide": 4}
def play(settings, rng): ...
"""
GAMES = {"war": "war_size", "pit": "trade_duration", "mine.py": "wide"}


def knobs(game, text):
    Path("mine.py").write_text(OWN_GAME)
    Path("mine.toml").write_text(f'game = "{game}"\n{text}')
    return {knob.name: knob for knob in balance.load("mine.toml").space.knobs}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("limit", "values", "costs"),
    [
        ("[2, 4, 6]", [2, 4, 6], [2, 0, 2]),
        ("[6, 2]", [6, 2], [2, 2]),
        ("{ min = 1, max = 9, step = 2 }", [1, 3, 4, 5, 7, 9], [4, 2, 0, 2, 4, 6]),
        ("{ min = 5, max = 9, step = 2 }", [5, 7, 9], [2, 4, 6]),
        ('{ min = 1, max = "current", step = 2 }', [2, 4], [2, 0]),
        ('{ min = "current", max = 7, step = 2 }', [4, 6], [0, 2]),
    ],
)
def test_a_limit_gives_the_same_values_and_costs(folder, game, limit, values, costs):
    key = GAMES[game]
    knob = knobs(game, f"design.{key} = 4\nsearch.{key} = {limit}")[key]
    assert (list(knob.values), knob.costs) == (values, costs)


@pytest.mark.parametrize(("game", "key"), [*list(GAMES.items())[:2], ("mine.py", "size")])
def test_true_is_the_usual_range_and_false_is_none(folder, game, key):
    assert knobs(game, f"search.{key} = true")[key].values[-1] == 6
    assert not knobs(game, f"search.{key} = false")


@pytest.mark.parametrize(("game", "group"), [("war", "counts"), ("mine.py", "deck")])
@pytest.mark.parametrize(
    "spelling",
    [
        'G = { min = 1, max = 5 }\n"G.A" = { max = 3 }\n"G.B" = false',
        "G = { min = 1, max = 5, A = { max = 3 }, B = false }",
        "G.A.min = 1\nG.A.max = 3",
        "G.A = [1, 2, 3]",
    ],
)
def test_a_member_narrows_its_group_however_it_is_written(folder, game, group, spelling):
    text = f"design.G = {{ A = 4, B = 4 }}\n[search]\n{spelling}".replace("G", group)
    found = knobs(game, text)
    assert {name: list(each.values) for name, each in found.items()} == {f"{group}.A": [1, 2, 3]}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("[]", "must be a range such as"),
        ("[1.5]", "must be a whole number"),
        ("{ min = 5, max = 2 }", "upside down"),
        ("{ min = 1, mx = 2 }", 'Did you mean "max"'),
        ("{ min = 1, max = 2, step = 0 }", "whole number above 0"),
    ],
)
def test_a_faulty_limit_gets_the_same_message(folder, game, limit, cause):
    with pytest.raises(balance.InputError, match=cause):
        knobs(game, f"search.{GAMES[game]} = {limit}")


def test_war_tunes_over_listed_counts_and_sizes(folder):
    text = """
        design.counts = { Fire = 3, Water = 4, Grass = 6 }
        search = { counts = [6, 2, 3], war_size = [2, 4], deck_size = [6, 9] }
        targets.matchup_gap.max = 0
    """
    knobs("elemental", text)
    run = balance.tune("mine.toml", 30)
    assert (run.met, run.change_cost) == (True, 1 + 3 + 2)

"""Each mistake in a designer's rules gets their line and the remedy."""

from pathlib import Path

import pytest

import balance

HEAD = """import random, time
import numpy as np
SHARED = list(range(50))
STRATEGIES = ["stubborn"]
def stubborn(options, view, rng): return "never"
def rules(settings, table):
"""
END = "\n    return {'winner': table.choose(1, [1, 2])}\n"


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("random.random()", "Take all chance from the table"),
        ("np.random.shuffle([1, 2, 3])", "Take all chance from the table"),
        ("table.show(random.Random().random())", "played twice, went differently"),
        ("table.show(time.perf_counter_ns())", "played twice, went differently"),
        ("table.show(SHARED.append(0) or len(SHARED))", "work on a copy"),
        ("table.choose(1, [])", 'no options.*"pass"'),
        ("table.choose(1, [[1], [2]])", "must be hashable.*tuples"),
        ("table.choose(1, 'ab')", "options are a list"),
        ("table.deck([]).draw(1)", "deck is empty.*discards"),
        ("table.deck({'Ace': 4})", "a list with each card.*not a dict"),
        ("table.shuffle([1])", "Choose from: choose, .*deck"),
        ("table.deck([1]).turnup()", 'Did you mean "turn_up"'),
        ("settings.player", 'unknown setting "player". Did you mean "players"'),
        ("table.choose(0, [1, 2])", "no seat 0. Seats count from 1 to 2"),
        ("table.deck([1]).draw(3)", "no seat 3"),
        ("table.roll(6, to=[1, 5])", "no seat 5"),
        ("table.roll(0)", "whole number of sides"),
        ("table.chance(50)", "from 0 to 1"),
        ("table.deck([1]).draw([1, 2])", r"one seat at a time.*deck.draw\(seat, 2\)"),
        ("table.deck([1]).draw()", r"cannot take these arguments. Write deck.draw\(seat\)"),
        ("table.deck([1, 2]).peek(1, 3)", "only 2 cards, not 3.*len"),
        ("table.deck([1]).draw(1, -1)", "whole number from 0"),
        ("table.deck([1]).put_on_top('Ace')", "list even for one card"),
        ("table.choose(seat=1, options=[1])", "only the view has keywords"),
        ("table.choose_several(1, [1, 2], 3)", "3 cannot be picked from 2 options.*min"),
        ("table.choose_several(1, [1, 2], (2, 1))", r"\(least, most\)"),
        ("table.choose_several(1, [1, 2])", "choose_several cannot take these"),
        ("table.choose_several(1, ['done'], (0, 1))", 'offers "done" itself'),
        ("table.choose_several_secretly(3, [], 0)", "no seat 3"),
        ("table.roll('2x6')", r'"2x6" is no roll of dice.*2d6\+1'),
        ("table.roll('2d0')", "whole number of sides"),
        ("table.standings([3, 4])", "a dict by seat"),
        ("table.standings({1: '3'})", "score of seat 1 must be a finite number"),
        ("table.standings({1: {'boats': None}})", "boats for seat 1 must be a finite number"),
        ("table.standings({0: 3})", "no seat 0"),
    ],
)
def test_a_mistake_is_told_with_its_line(folder, line, remedy):
    Path("mine.py").write_text(f"{HEAD}    {line}{END}")
    with pytest.raises(balance.RunError, match=f"mine.py, line 7, in rules: .*{remedy}") as caught:
        balance.simulate(balance.load("mine.py", settings={"lineup": "random"}), 20)
    assert "balance replay mine.py" in str(caught.value)


def test_a_strategy_must_return_an_option(folder):
    Path("mine.py").write_text(HEAD + END)
    with pytest.raises(balance.RunError, match=r'stubborn \(line 5\) returned "never"'):
        balance.simulate(balance.load("mine.py", settings={"lineup": "stubborn"}), 20)


def test_a_game_of_endless_choices_is_unfinished(folder):
    Path("mine.py").write_text(f"{HEAD}    while True: table.choose(1, [1, 2])")
    experiment = balance.load("mine.py", settings={"lineup": "random"})
    assert balance.simulate(experiment, 2).metrics["unfinished_rate"].value == 1


@pytest.mark.parametrize(
    ("lineup", "cause"),
    [
        ("lerner", 'Did you mean "learner"'),
        ("search:many", "takes 1 to 100,000 playouts"),
        (["random"] * 3, "one for each of the 2 seats, not 3"),
        (7, "must name players"),
    ],
)
def test_a_faulty_lineup_is_named(folder, lineup, cause):
    Path("mine.py").write_text(HEAD + END)
    with pytest.raises(balance.InputError, match=cause):
        balance.load("mine.py", settings={"lineup": lineup})


@pytest.mark.parametrize(
    "call",
    [
        lambda: balance.simulate(len),
        lambda: balance.tune(lambda settings, table: None, resume=True, out="run"),
        lambda: balance.export(dict),
        lambda: balance.tournament("pit", players=[balance.Player]),
        lambda: balance.tournament("pit", players=balance.Player),
        lambda: balance.load("pit", settings={"lineup": [balance.Player] * 3}),
    ],
)
def test_a_function_or_a_class_in_place_of_a_file_is_told_what_to_do(folder, call):
    with pytest.raises(balance.InputError, match="Python file"):
        call()

"""The suite's least costs, against a plain search of tiny games."""

from itertools import product
from random import Random

import pytest

from balance.stats.streams import Stream
from benchmarks.suite.choices import choices
from benchmarks.suite.duels import Fighter, solved, win_chance
from benchmarks.suite.interacting import interacting
from benchmarks.suite.puzzle import MARGIN

ROSTER = [Fighter(14, 4, 3, 1), Fighter(11, 4, 3, 0), Fighter(14, 5, 3, 0)]
TINY_GAMES = {
    "duels": lambda: solved(ROSTER, {"hp": (10, 15), "damage": (4, 5), "speed": (3, 4)}),
    "interacting": lambda: interacting(0, size=3),
    "choices": lambda: choices(0, numbers=2),
}


@pytest.mark.parametrize("family", TINY_GAMES)
def test_the_least_cost_is_that_of_the_first_fix_by_rising_cost(family):
    puzzle = TINY_GAMES[family]()
    space = puzzle.experiment.space
    points = sorted(product(*(range(len(knob.values)) for knob in space.knobs)), key=space.cost)
    first = next(point for point in points if puzzle.truly_meets(space.design(point), MARGIN))
    assert puzzle.least_cost == space.cost(first) > 0
    assert puzzle.truly_meets(puzzle.cheapest, MARGIN)


def test_a_duels_odds_are_those_of_playing_it_out():
    pair, rng, games, wins = (Fighter(14, 4, 3, 1), Fighter(11, 7, 4, 0)), Random(0), 10_000, 0
    for _ in range(games):
        hp = [each.hp for each in pair]
        while min(hp) > 0:
            striker = int(rng.random() >= pair[0].speed / (pair[0].speed + pair[1].speed))
            roll = rng.randint(1, pair[striker].damage)
            hp[1 - striker] -= max(1, roll - pair[1 - striker].armour)
        wins += hp[0] > 0
    assert wins / games == pytest.approx(win_chance(*pair), abs=4 * 0.5 / games**0.5)


def test_drawn_games_measure_the_true_figures():
    experiment = choices(0, numbers=2).experiment
    game, design = experiment.game, experiment.design
    tally = game.play(design, Stream(0), range(100_000))
    metrics = {metric.name: metric for metric in game.metrics(design)}
    for name, figure in game.true_figures(dict(design.entries)).items():
        estimate = metrics[name].estimate(tally, 0.0001)
        assert estimate.low <= figure <= estimate.high

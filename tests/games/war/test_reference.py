"""Figures from published studies, and from a separate simulator of the same rules.

docs/war.md credits the sources. Figures are written as text, so that their rounding is known.
"""

import math
from decimal import Decimal
from functools import cache
from itertools import permutations

import numpy as np
import pytest

from balance.games.war.game import ELEMENTAL, WAR
from balance.games.war.kernel.games import play_one
from balance.games.war.kernel.state import LOOP, WIN
from balance.simulation.batches import Simulator
from balance.simulation.measurement import measure
from balance.stats.streams import Stream

GAMES = 200_000
CHECKED = 100_000  # the fewest games behind a figure of the separate simulator
ERRORS = 3.5  # true figures fail one of some fifty comparisons on about 2% of seeds

PROBLEM = {"war_size": 2, "pickup": "winner-first", "short_war": "shorten"}
DESIGNS = {
    "elemental": (ELEMENTAL, {}),
    "elemental shuffled": (ELEMENTAL, {"pickup": "shuffled"}),
    "elemental seat-order": (ELEMENTAL, {"pickup": "seat-order"}),
    "elemental sevens": (ELEMENTAL, {"counts": dict.fromkeys(ELEMENTAL.parse({}).types, 7)}),
    **{f"war {size}": (WAR, {"war_size": size}) for size in range(6)},
    "war table-order": (WAR, {"pickup": "table-order"}),
    "war 1 shuffled": (WAR, {"war_size": 1, "pickup": "shuffled"}),
    "problem stalemate": (WAR, PROBLEM | {"last_card_tie": "stalemate"}),
    "problem lose": (WAR, PROBLEM),
}

FIGURES = [
    ("elemental", "mean_turns", "404.08", 10_000),
    ("elemental", "tie_rate", "0.541", 10_000),
    ("elemental", "mean_turns", "404.1", CHECKED),
    ("elemental", "tie_rate", "0.5411", CHECKED),
    ("elemental", "median_turns", "308", CHECKED),
    ("elemental", "p90_turns", "824", CHECKED),
    ("elemental", "seat_win_rate.1", "0.511", CHECKED),
    ("elemental", "holder_win_rate.Lightning", "0.5019", CHECKED),
    ("elemental", "holder_win_rate.Grass", "0.4986", CHECKED),
    ("elemental shuffled", "mean_turns", "394.5", CHECKED),
    ("elemental shuffled", "seat_win_rate.1", "0.500", CHECKED),
    ("elemental seat-order", "seat_win_rate.1", "0.568", CHECKED),
    ("elemental sevens", "median_turns", "160", CHECKED),
    ("elemental sevens", "p90_turns", "420", CHECKED),
    ("elemental sevens", "seat_win_rate.1", "0.503", CHECKED),
    # A published figure with no number of games is held to the same standard.
    ("war 3", "mean_battles", "233.3", CHECKED),
    ("war 3", "mean_battles", "232.8", CHECKED),
    ("war 3", "mean_battles", "233.4", CHECKED),
    ("war 3", "mean_turns", "247.5", CHECKED),
    ("war 3", "mean_wars", "13.8", CHECKED),
    ("war 3", "holder_win_rate.A", "0.5705", CHECKED),
    *(
        (f"war {size}", "mean_battles", battles, CHECKED)
        for size, battles in enumerate(["576", "433", "317", "233", "176", "135"])
    ),
    ("problem stalemate", "unfinished_rate", "0.11565", 200_000),
    ("problem stalemate", "mean_battles", "247.096", 200_000),
    ("problem stalemate", "unfinished_rate", "0.1147", CHECKED),
    ("problem stalemate", "mean_battles", "247.10", CHECKED),
    ("war table-order", "unfinished_rate", "0.111", CHECKED),
    ("war 1 shuffled", "mean_battles", "441.4", CHECKED),
    ("war 1 shuffled", "mean_battles", "441.7", CHECKED),
]


@cache
def estimates(name):
    game, table = DESIGNS[name]
    design = game.parse(table)
    return measure(game, design, Simulator(game).tally(design, Stream(0), range(GAMES))).estimates


def near(figure, games, our_error):
    """Allows for the noise of both runs, and for the figure's rounding."""
    rounding = 10.0 ** Decimal(figure).as_tuple().exponent / 2
    error = our_error * math.sqrt(1 + GAMES / games)
    return pytest.approx(float(figure), abs=ERRORS * error + rounding)


@pytest.mark.parametrize(("name", "metric", "figure", "games"), FIGURES)
def test_a_reference_figure(name, metric, figure, games):
    ours = estimates(name)[metric]
    assert ours.value == near(figure, games, (ours.high - ours.low) / 2 / 1.96)


def test_the_unfinished_games_of_the_problem_with_war_are_stalemates_not_loops():
    assert estimates("problem stalemate")["loop_rate"].value == 0
    assert estimates("problem lose")["unfinished_rate"].value == 0


def test_the_unfinished_games_of_table_order_are_loops():
    ours = estimates("war table-order")
    assert ours["unfinished_rate"].low <= ours["loop_rate"].value <= ours["unfinished_rate"].value


def test_wars_against_battles():
    rows = WAR.rows(WAR.parse({"war_size": 2}), Stream(0), range(GAMES))
    games = np.array([rows["battles"], rows["wars"]], float)

    def fit(sample):
        (battles, both), (_, wars) = np.cov(sample)
        return both / battles, both**2 / (battles * wars)

    slope, r_squared = fit(games)
    slope_error, r_error = np.std([fit(part) for part in np.hsplit(games, 100)], axis=0) / 10
    assert slope == near("0.0563", CHECKED, slope_error)
    assert slope == near("0.0549", 1_000, slope_error)
    assert r_squared == near("0.925", CHECKED, r_error)
    assert r_squared == near("0.9225", 1_000, r_error)


@pytest.mark.parametrize(
    ("pickup", "endless"), [("winner-first", [30, 0, 2_304]), ("loser-first", [64, 72, 3_363])]
)
def test_the_endless_deals_of_distinct_ranks(pickup, endless):
    def loops(ranks):
        design = WAR.parse({"ranks": ranks, "copies": 1, "war_size": 0, "pickup": pickup})
        cut = design.shares[0]
        deals = ((deck[:cut], deck[cut:]) for deck in permutations(range(ranks)))
        return sum(play_one(design, Stream(0), 0, hands)["outcome"] == LOOP for hands in deals)

    assert [loops(ranks) for ranks in (5, 6, 7)] == endless


def bataille(*hands):
    design = WAR.parse({"war_size": 0, "pickup": "newest-first"})
    cards = [[design.types.index(rank) for rank in hand] for hand in hands]
    return play_one(design, Stream(0), 0, cards)


def test_a_published_deal_that_ends():
    score = bataille("324243", "344223")
    assert score[["outcome", "winner", "battles", "turns"]].item() == (WIN, 0, 37, 54)


def test_a_published_deal_that_loops():
    assert bataille("432232", "324344")[["outcome", "period"]].item() == (LOOP, 19)

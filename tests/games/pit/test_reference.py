"""Figures from separate simulators of the same rules, and what the built-in players must reach."""

import pytest

from balance.games.pit.design import BUILT_INS, DURATIONS
from balance.games.pit.game import PIT
from balance.simulation.measurement import measure
from balance.stats.streams import Stream

POINT = 0.01


def estimates(games, durations=(1, 2, 4), **table):
    design = PIT.parse({**dict(zip(DURATIONS, durations, strict=True)), **table})
    return measure(PIT, design, PIT.play(design, Stream(2024), range(games))).estimates


@pytest.mark.parametrize(
    ("players", "durations", "cycles", "trades", "deadlocks", "ten_cards", "nine_cards"),
    [
        (3, (1, 2, 4), 25.2, 5.1, 0.064, 0.30, 0.40),
        (5, (1, 2, 4), 45.5, 17.8, 0.002, 0.12, 0.25),
        (7, (1, 2, 4), 61.2, 36.9, 0, 0.083, 0.167),
        (6, (1, 1, 1), 19.6, 22.4, 0, 0.11, 0.20),
    ],
)
def test_tables_of_basic_players(
    players, durations, cycles, trades, deadlocks, ten_cards, nine_cards
):
    found = estimates(12_000 if players == 3 else 3_000, durations, lineup=["basic"] * players)
    assert found["mean_round_cycles"].value == pytest.approx(cycles, rel=0.03)
    assert found["mean_round_trades"].value == pytest.approx(trades, rel=0.03)
    tolerance = POINT / 2 if deadlocks else 0.0005
    assert found["deadlock_rate"].value == pytest.approx(deadlocks, abs=tolerance)
    edge = found["ten_card_edge"].value
    nine = (1 - 2 * edge) / players
    assert (nine + edge, nine) == pytest.approx((ten_cards, nine_cards), abs=POINT)
    if players == 7:
        assert found["mean_rounds"].value == pytest.approx(35.5, rel=0.03)


@pytest.mark.parametrize(
    ("durations", "gap", "minutes"),
    [((1, 2, 4), 0.024, 28.3), ((2, 2, 2), 0.008, 20.9), ((2, 4, 2), 0.001, 23.4)],
)
def test_three_callers_and_three_answerers(durations, gap, minutes):
    found = estimates(3_000, durations)
    assert found["style_gap"].value == pytest.approx(gap, abs=POINT / 2)
    assert found["median_minutes"].value == pytest.approx(minutes, rel=0.03)


def test_a_collector_against_four_basic_players():
    found = estimates(30_000, lineup=["collector", *["basic"] * 4])
    of_all_games = found["seat_win_rate.1"].value * (1 - found["unfinished_rate"].value)
    assert of_all_games == pytest.approx(0.57, abs=POINT)


@pytest.mark.parametrize(("rival", "least"), [("basic", 0.85), ("collector", 0.45)])
def test_a_shark_against_four_others(rival, least):
    found = estimates(1_000, lineup=[rival, rival, "shark", rival, rival])
    assert found["seat_win_rate.3"].low > least


@pytest.mark.parametrize("players", range(3, 9))
@pytest.mark.parametrize("style", [*BUILT_INS[1:], "mixed"])
def test_only_basic_players_deadlock(style, players):
    lineup = (BUILT_INS[:0:-1] * 2)[:players] if style == "mixed" else [style] * players
    rows = PIT.rows(PIT.parse({"lineup": list(lineup)}), Stream(2024), range(3_600 // players**2))
    assert rows["rounds"].sum() > 2_000
    assert (rows["outcome"] == "deadlock").sum() < 0.001 * rows["rounds"].sum()

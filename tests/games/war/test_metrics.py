"""War's metrics against the plain rules, and on decks at the edge of what is allowed."""

import math
from fractions import Fraction
from statistics import mean

import pytest

from balance.games.war.game import ELEMENTAL, WAR
from balance.simulation.measurement import measure
from balance.stats.streams import Stream
from balance.stats.targets import Target, Verdict
from tests.games.war.plain import PlainGame


def measured(game, table, games=400):
    design = game.parse(table)
    return measure(game, design, game.play(design, Stream(0), range(games)))


def figures(game, table, games=400):
    return {name: each.value for name, each in measured(game, table, games).estimates.items()}


def undefined(found):
    return {name.partition(".")[0] for name, value in found.items() if math.isnan(value)}


NEED_A_WINNER = {"seat_win_rate", "seat_gap", "holder_win_rate", "holder_gap", "comeback_rate"}


@pytest.mark.parametrize("players", [2, 3])
def test_each_metric_is_what_the_plain_games_give(players):
    deck = {"ranks": 5, "copies": 5, "deal": "even", "players": players}
    table = deck | {"war_size": 1, "pickup": "table-order", "max_turns": 150}
    design = WAR.parse(table)
    games = [PlainGame(design, Stream(0), index) for index in range(400)]
    finished = [game for game in games if game.outcome in ("win", "draw")]
    won = [game for game in games if game.outcome == "win"]
    turns = sorted(game.turns if game in finished else math.inf for game in games)
    expected = {
        "unfinished_rate": 1 - len(finished) / 400,
        "loop_rate": mean(game.outcome == "loop" for game in games),
        "draw_rate": mean(game.outcome == "draw" for game in games),
        "comeback_rate": mean(game.row["comeback"] for game in won),
        "tie_rate": sum(game.ties for game in finished) / sum(game.turns for game in finished),
        "median_turns": turns[199],
        "p90_turns": turns[359],
        "median_minutes": turns[199] / 12,
        "longest_turns": turns[len(finished) - 1],
    }
    for name in ("turns", "battles", "wars", "lead_changes"):
        expected[f"mean_{name}"] = mean(game.row[name] for game in finished)
    seats = [mean(game.winner == seat for game in won) for seat in range(players)]
    holders = [
        sum(game.hands[game.winner].count(card) for game in won)
        / sum(hand.count(card) for game in won for hand in game.hands)
        for card in range(5)
    ]
    for kind, names, rates in (("seat", "123", seats), ("holder", design.types, holders)):
        expected |= {f"{kind}_win_rate.{names[at]}": rate for at, rate in enumerate(rates)}
        expected[f"{kind}_gap"] = max(abs(rate - 1 / players) for rate in rates)
    if players > 2:
        first_out = sorted(game.row["first_out_turn"] or math.inf for game in games)
        expected["median_first_out_minutes"] = first_out[199] / 12
    estimates = measured(WAR, table).estimates
    assert {name: estimates[name].value for name in expected} == pytest.approx(expected)
    assert games[estimates["longest_turns"].index].turns == expected["longest_turns"]


def test_a_matchup_gap_on_the_edge_of_its_band_is_met():
    counts, beats = {"A": 50, "B": 51, "C": 49}, {"A": ["B"], "B": ["C"], "C": ["A"]}
    found = measured(ELEMENTAL, {"counts": counts, "beats": beats}, 1)
    assert found.estimates["matchup_win_rate.A"].fraction == Fraction(51, 100)
    assert found.verdict(Target("matchup_gap", max=0.01)) is Verdict.MET
    assert found.verdict(Target("matchup_gap", max=0.009_999)) is Verdict.MISSED


def test_a_type_with_no_cards_is_left_out():
    found = figures(ELEMENTAL, {"counts": {"Fire": 5, "Water": 5, "Grass": 5, "Metal": 0}})
    assert found["matchup_gap"] == 0
    assert not [name for name in found if "Metal" in name]


def test_when_every_card_ties_every_game_is_one_drawn_war():
    found = figures(WAR, {"ranks": 1, "copies": 52})
    assert (found["draw_rate"], found["tie_rate"], found["matchup_gap"]) == (1, 1, 0)
    assert (found["mean_turns"], found["mean_battles"], found["mean_wars"]) == (7, 1, 1)
    assert undefined(found) == NEED_A_WINNER


def test_when_every_card_ties_the_odd_card_wins():
    found = figures(WAR, {"ranks": 1, "copies": 51})
    assert (found["seat_win_rate.1"], found["seat_gap"]) == (1, 0.5)
    assert not undefined(found)


def test_two_cards_take_one_turn():
    found = figures(WAR, {"ranks": 2, "copies": 1})
    assert (found["mean_turns"], found["p90_turns"], found["longest_turns"]) == (1, 1, 1)
    assert (found["holder_win_rate.A"], found["holder_win_rate.K"]) == (1, 0)
    assert not undefined(found)


def test_when_no_game_finishes_no_target_on_length_or_fairness_is_met():
    result = measured(WAR, {"max_turns": 2})
    found = {name: each.value for name, each in result.estimates.items()}
    assert found["unfinished_rate"] == 1
    assert found["median_minutes"] == found["p90_turns"] == math.inf
    means = {name for name in found if name.startswith("mean_")}
    assert undefined(found) == NEED_A_WINNER | means | {"tie_rate", "longest_turns"}
    assert result.verdict(Target("median_minutes", min=1)) is Verdict.MISSED
    assert result.verdict(Target("seat_gap", max=1)) is Verdict.UNDECIDED


@pytest.mark.parametrize("players", [2, 6])
def test_every_limit_at_once(players):
    counts = {f"T{rank}": 7 + (rank < 104) for rank in range(128)}
    found = figures(WAR, {"counts": counts, "players": players, "max_turns": 1_000_000}, 12)
    holders = [found[f"holder_win_rate.{name}"] * count for name, count in counts.items()]
    assert 1_000 // players <= round(sum(holders), 6) <= -(-1_000 // players)
    assert 10_000 < found["longest_turns"] <= 1_000_000
    assert not undefined(found)

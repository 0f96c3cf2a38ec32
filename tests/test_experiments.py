"""Each file in experiments/ gives the figures of its study, or has the flaw that it names."""

import math
from pathlib import Path

import numpy as np
import pytest

import balance

EXPERIMENTS = Path(__file__).parents[1] / "experiments"
GAMES = 20_000


def assert_agrees(estimate, published, their_games):
    """Within four standard errors of the difference between the two samples."""
    error = (estimate.high - estimate.low) / (2 * 1.96) * math.sqrt(1 + GAMES / their_games)
    assert estimate.value == pytest.approx(published, abs=4 * error)


def test_penas_war():
    games = balance.simulate(EXPERIMENTS / "pena-war.toml", GAMES).games_table()
    samples = games[["battles", "wars"]].to_numpy(float).reshape(-1, 1_000, 2)  # as large as his
    fits = [(np.polyfit(*each.T, 1)[0], np.corrcoef(each.T)[0, 1] ** 2) for each in samples]
    assert (abs(np.mean(fits, axis=0) - (0.0549, 0.9225)) < 4 * np.std(fits, axis=0)).all()
    sizes = balance.sweep(EXPERIMENTS / "pena-war.toml", "war_size=0..5", 2_000).table()
    assert sizes.mean_battles.is_monotonic_decreasing


def test_the_problem_with_war():
    metrics = balance.simulate(EXPERIMENTS / "problem-with-war.toml", GAMES).metrics
    assert_agrees(metrics["unfinished_rate"], 0.11565, 200_000)
    assert_agrees(metrics["mean_battles"], 247.096, 200_000)
    assert metrics["loop_rate"].value == 0


def test_the_elemental_deck():
    metrics = balance.simulate(EXPERIMENTS / "elemental-deck.toml", GAMES).metrics
    assert_agrees(metrics["mean_turns"], 404.08, 10_000)
    assert_agrees(metrics["tie_rate"], 0.541, 10_000)


def test_the_family_decks_fix_suits_every_table_and_the_fix_for_two_does_not():
    def checked(counts, beats):
        types = ["Fighting", "Fire", "Psychic", "Water", "Grass", "Lightning", "Metal", "Darkness"]
        settings = {"counts": dict(zip(types, counts, strict=True)), **beats}
        experiment = balance.load(EXPERIMENTS / "elemental-family.toml", settings=settings)
        result = balance.simulate(experiment, check=True, seed=1, jobs=1)
        return [name for name, each in result.verdicts.items() if each is not balance.Verdict.MET]

    added = {
        "beats.Grass": ["Fighting", "Water", "Lightning"],
        "beats.Metal": ["Psychic", "Darkness"],
    }
    assert checked([3, 13, 9, 10, 7, 9, 6, 4], added) == []
    assert checked([7, 7, 7, 7, 7, 7, 7, 7], {}) == ["median_first_out_minutes"]


def figures(name, games, **settings):
    experiment = balance.load(EXPERIMENTS / name, settings=settings)
    return balance.simulate(experiment, games).metrics


def test_pig_favours_the_first_seat_as_much_as_it_is_known_to():
    games = 4_000
    first = figures("pig.toml", games, lineup="hold_at_20")["seat_win_rate.1"]
    assert first.value == pytest.approx(0.5347, abs=3 * 0.5 / math.sqrt(games))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_passenger_of_last_ferry_is_played_and_every_seat_can_win(players):
    metrics = figures("last_ferry.py", 300, lineup="random", players=players)
    picks = [each.value for name, each in metrics.items() if name.startswith("pick_rate.")]
    assert len(picks) == 8
    assert min(picks) > 0
    assert all(metrics[f"seat_win_rate.{seat + 1}"].low > 0.1 for seat in range(players))


def test_siege_markets_catapult_is_two_coins_too_cheap():
    cheap, fair = (
        figures("siege_market.py", 400, lineup="smart", **{"cards.Catapult.cost": cost})
        for cost in (3, 5)
    )
    assert fair["ban_cost.Catapult"].high < 0.2 < cheap["ban_cost.Catapult"].low


def test_five_fighters_has_a_lopsided_pairing():
    assert figures("five_fighters.py", 2_000)["pairing_gap"].low > 0.2

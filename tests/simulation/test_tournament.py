import numpy as np
import pytest

from balance.model.players import Bout
from balance.simulation.tournament import ranking, tally_of

LINEUP = ("a", "b", "c")


def ranked(winners):
    """From the player that won each game, a row for each deal."""
    played = [
        (deal, turn, Bout((player + turn) % 3))
        for deal, row in enumerate(winners)
        for turn, player in enumerate(row)
    ]
    return {each.player: each for each in ranking(LINEUP, tally_of(LINEUP, played)).standings}


def test_intervals_hold_when_one_player_wins_all_the_games_of_a_deal():
    random, trials = np.random.default_rng(0), 300
    covered = open_ranks = 0
    for _ in range(trials):
        standings = ranked(random.integers(3, size=(150, 1)).repeat(3, axis=1).tolist())
        covered += standings["a"].win_rate.low <= 1 / 3 <= standings["a"].win_rate.high
        open_ranks += all(
            (each.best_rank, each.worst_rank) == (1, 3) for each in standings.values()
        )
    # Counting the games as independent would cover 74%.
    assert min(covered, open_ranks) / trials > 0.95 - 3 * (0.95 * 0.05 / trials) ** 0.5


def test_only_clear_leads_settle_ranks():
    standings = ranked([[2, 2, 2], [2, 2, 0], [2, 1, 2]] * 50)
    assert list(standings) == ["c", "a", "b"]
    assert standings["c"].win_rate.value == pytest.approx(7 / 9)
    ranks = [(each.rank, each.best_rank, each.worst_rank) for each in standings.values()]
    assert ranks == [(1, 1, 1), (2, 2, 3), (2, 2, 3)]


def duel(winners):
    """A deal for each entry: the player that won one of its two games, or None."""
    played = [
        (deal, turn, Bout(None if turn else winner))
        for deal, winner in enumerate(winners)
        for turn in (0, 1)
    ]
    return {each.player: each for each in ranking("ab", tally_of("ab", played)).standings}


def test_deals_that_nobody_won_add_no_certainty():
    assert duel([0, 1, 0] + [None] * 500) == duel([0, 1, 0])
    lucky = duel([0] + [None] * 500)["a"]
    assert (lucky.win_rate.low, lucky.worst_rank) == (0, 2)


@pytest.mark.parametrize(("wins", "worst_rank"), [(4, 2), (5, 2), (8, 1)])
def test_a_clean_sweep_settles_a_rank_only_if_equals_would_seldom_see_one(wins, worst_rank):
    """Between equals, one player takes all of five deals one time in 16."""
    assert duel([0] * wins)["a"].worst_rank == worst_rank

"""The player that learns a design by playing it against itself."""

from bisect import bisect
from collections.abc import Sequence
from random import Random

from balance.players.learner.features import hashable_situation, situation_of
from balance.players.learner.policy import Policy
from balance.table.table import Option, Rules, SeatView

__all__ = ["SUITS_THE_GAME", "Learner", "Policy", "train"]

SUITS_THE_GAME = 0  # in place of a number of choices


def train(rules: Rules, choices: int, seed: int) -> Policy:
    """Play about that many choices. One seed gives one policy."""
    from balance.players.learner.training import self_play  # numba is slow to import

    return self_play(rules, choices, seed)


class Learner:
    """Takes each option as often as its policy says, since a predictable player is exploited."""

    __slots__ = ("_odds", "_random")

    def __init__(self, policy: Policy, seat: int, rng: Random) -> None:
        self._odds, self._random = policy.odds[seat], rng.random

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        try:
            places, odds = self._odds[situation_of(options, view)]
        except TypeError:
            places, odds = self._odds[hashable_situation(options, view)]
        return options[places[bisect(odds, self._random() * odds[-1])]]

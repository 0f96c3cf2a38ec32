"""What the learner has learnt, and the odds that it gives each option: a softmax of their scores.

Weights are whole numbers. A feature's weights for all parts are packed into one long Python int,
32 bits to a part, so that one addition adds them all. Odds come from a table, since `exp` differs
in its last digit between machines.
"""

import sys
import zlib
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, repeat
from operator import add, mul
from struct import Struct
from typing import Any

from balance.players.learner.features import Cache, Features, Menu, Reader, Situation, Vocabulary

UNIT = 256  # a score that is this much higher is e times as likely
FURTHEST = 16 * UNIT
ODDS = list(accumulate(repeat(0.9961013694701175, FURTHEST), mul, initial=1.0))  # exp(-1 / UNIT)


class Scorer:
    """Adds up weights, of which `row` gives one feature's, as C ints."""

    def __init__(self, row: Callable[[int], bytes], parts: int) -> None:
        self._row, self._layout = row, Struct(f"={parts}I")
        self._middle = int.from_bytes(self._layout.pack(*[1 << 31] * parts), sys.byteorder)
        self._rows = Cache(self._packed)
        self._sums = Cache(lambda some: sum(map(self._rows.__getitem__, array("i", some))))

    def scores(self, features: list[Features], menu: Menu) -> Sequence[int]:
        total = sum(map(self._sums.__getitem__, features), self._middle)
        by_part = self._layout.unpack(total.to_bytes(self._layout.size, sys.byteorder))
        scores = menu.columns[0](by_part)
        for column in menu.columns[1:]:
            scores = list(map(add, scores, column(by_part)))
        return scores

    def _packed(self, feature: int) -> int:
        # Flipping each sign bit adds the middle, so that no negative weight borrows from the next.
        return (int.from_bytes(self._row(feature), sys.byteorder) ^ self._middle) - self._middle


def running_odds(scores: Sequence[int]) -> list[float]:
    top, total, running = max(scores), 0.0, []
    for score in scores:
        if top - score < FURTHEST:
            total += ODDS[top - score]
        running.append(total)
    return running


@dataclass(frozen=True)
class Policy:
    """How every seat plays one design."""

    vocabulary: Vocabulary
    weights: bytes  # compressed C ints: a row for each feature, a column for each part

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.vocabulary, self.weights)  # without the caches

    @cached_property
    def odds(self) -> Cache:
        """The different options' places and running odds, by seat and then situation."""
        vocabulary, weights = self.vocabulary, zlib.decompress(self.weights)
        size = 4 * len(vocabulary.parts)
        scorer = Scorer(lambda at: weights[at * size : (at + 1) * size], len(vocabulary.parts))
        menus = Cache(vocabulary.menu_maker())

        def of_seat(seat: int) -> Cache:
            reader = Reader(vocabulary, seat)

            def of_situation(situation: Situation) -> tuple[list[int], list[float]]:
                menu, features = menus[situation[0]], reader.features(situation)
                if not menu.columns:
                    return menu.places, [1.0]
                if (number := vocabulary.situations.get(situation)) is not None:
                    features.append(array("i", [number]).tobytes())
                return menu.places, running_odds(scorer.scores(features, menu))

            return Cache(of_situation)

        return Cache(of_seat)

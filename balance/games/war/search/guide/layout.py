"""A space of War as the annealer's arrays, in which every type has a knob."""

from random import Random

import numpy as np

from balance.games.war.design import MOST_CARDS
from balance.games.war.search.guide.annealing import MOST_CHANGES, NO_KNOB, Deck, Integers, Knobs
from balance.games.war.search.space import CARD_PRICE, MATCHUP_PRICE, WarSpace
from balance.space.knobs import FixKind, Point

TIE_BREAK = 0.01  # for each change, so that a free one is not made for nothing


class Layout:
    def __init__(self, space: WarSpace) -> None:
        start, types = space.start, len(space.start.types)
        total = types + len(space.pairs)
        self._space, self._types = space, types
        self._rows = np.array([*space.counted, *range(types, total)])  # of the space's knobs
        self._knobs: dict[str, Knobs] = {}

        choices = [space.counts_allowed(kind) for kind in space.counted]
        ladders = [*choices, *(pair.results for pair in space.pairs)]
        self._values = np.zeros((total, max(map(len, ladders))), np.int64)
        self._values[:types] = np.array(start.counts)[:, None]
        self._costs = np.zeros(self._values.shape)
        for row, ladder, knob in zip(self._rows, ladders, space.knobs, strict=False):
            self._values[row, : len(ladder)] = ladder
            self._costs[row, : len(ladder)] = knob.costs
        self._costs /= _price_of_a_step(space)
        for row, knob in zip(self._rows, space.knobs, strict=False):
            self._costs[row] += TIE_BREAK * (np.arange(self._costs.shape[1]) != knob.home)
        largest = int(self._values[:types].max(axis=1).sum())
        self.sizes = range(min(largest, MOST_CARDS) + 1)

        self._ends = np.zeros((total, 2), np.int64)
        self._between = np.full((types, types), NO_KNOB)
        for row, pair in enumerate(space.pairs, types):
            self._ends[row] = pair.first, pair.second
            self._between[pair.first, pair.second] = self._between[pair.second, pair.first] = row
        self._edge = np.zeros((types, types), np.int64)
        for winner, loser in start.beats:
            self._edge[winner, loser], self._edge[loser, winner] = 1, -1
        rng = Random(0)
        self._keys = np.array([rng.getrandbits(64) for _ in range(total)], np.uint64)

    def knobs(self, kind: FixKind) -> Knobs:
        if kind.name not in self._knobs:
            lowest = self._spread([allowed[0] for allowed in kind.allowed])
            highest = self._spread([allowed[-1] for allowed in kind.allowed])
            for row, dealt in enumerate(map(sum, zip(*self._space.start.dealt, strict=True))):
                while lowest[row] < highest[row] and self._values[row, lowest[row]] < dealt:
                    lowest[row] += 1
            free = np.flatnonzero(lowest < highest)
            self._knobs[kind.name] = Knobs(
                self._values,
                self._costs,
                lowest,
                highest,
                self._ends,
                self._between,
                free[free < self._types],
                free[free >= self._types],
                self._keys,
            )
        return self._knobs[kind.name]

    def deck(self, point: Point, knobs: Knobs) -> Deck:
        indices = self._spread(point).clip(knobs.lowest, knobs.highest)
        values = self._values[np.arange(len(indices)), indices]
        counts, results = values[: self._types], values[self._types :]
        firsts, seconds = self._ends[self._types :].T
        edge = self._edge.copy()
        edge[firsts, seconds], edge[seconds, firsts] = results, -results
        move = np.zeros((MOST_CHANGES, 2), np.int64)
        return Deck(indices, counts, edge, (edge > 0) @ counts, (edge < 0) @ counts, move)

    def point(self, indices: Integers) -> Point:
        """The counts and matchups of a point in the space; its rules follow them."""
        return tuple(indices[self._rows].tolist())

    def hash(self, point: Point) -> np.uint64:
        return np.uint64((self._keys * self._spread(point).astype(np.uint64)).sum())

    def _spread(self, by_knob: Point | list[int]) -> Integers:
        indices = np.zeros(len(self._values), np.int64)
        indices[self._rows] = by_knob[: len(self._rows)]
        return indices


def _price_of_a_step(space: WarSpace) -> float:
    """The annealer's temperatures suit the default prices, so others are scaled to match."""
    prices = [space.prices["counts"] / CARD_PRICE] if space.counted else []
    prices += [space.prices["beats"] / MATCHUP_PRICE] if space.pairs else []
    paid = [price for price in prices if price]
    return float(np.exp(np.log(paid).mean())) if paid else 1.0

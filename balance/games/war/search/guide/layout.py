"""A space of War as the annealer's arrays, in which every type has a knob.

Types go by name and pairs by their types, so the order of a designer's list changes no proposal.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from balance.games.war.design import MOST_CARDS
from balance.games.war.search.guide.annealing import (
    CHANGES,
    MOST_CHANGES,
    NO_INDEX,
    NO_KNOB,
    Integers,
    Knobs,
    WalkState,
)
from balance.games.war.search.space import CARD_PRICE, MATCHUP_PRICE, WarSpace
from balance.kernels.hashing import hash_keys, hashes_of
from balance.space.knobs import FixKind, Point

TIE_BREAK = 0.01  # for each change, so that a free one is not made for nothing


class KnobLayout:
    def __init__(self, space: WarSpace) -> None:
        start, types = space.start, len(space.start.types)
        total = types + len(space.pairs)
        self._space, self._types = space, types
        self.order = sorted(range(types), key=start.types.__getitem__)  # the type in each row
        row_of = np.argsort(self.order)
        ends = [(row_of[pair.first], row_of[pair.second]) for pair in space.pairs]
        by_ends = sorted(range(len(ends)), key=lambda pair: sorted(ends[pair]))
        pair_rows = types + np.argsort(by_ends)
        self._rows = np.array([*row_of[space.counted], *pair_rows])  # of the space's knobs
        self._knobs: dict[tuple[bytes, bytes, int], Knobs] = {}

        ladders: list[Sequence[Any]] = [knob.values for knob in space.knobs[: len(space.counted)]]
        for pair, (first, second) in zip(space.pairs, ends, strict=True):
            ladders.append([result if first < second else -result for result in pair.results])
        self._values = np.zeros((total, max(map(len, ladders))), np.int64)
        self._values[:types] = np.array(start.counts)[self.order, None]
        self._costs = np.zeros(self._values.shape)
        for row, ladder, knob in zip(self._rows, ladders, space.knobs, strict=False):
            self._values[row, : len(ladder)] = ladder
            self._costs[row, : len(ladder)] = knob.costs
        self.unit_price = _price_of_a_step(space)
        self._costs /= self.unit_price
        self._spends = np.stack([np.zeros_like(self._costs), self._costs], axis=-1)
        for row, knob in zip(self._rows, space.knobs, strict=False):
            away = np.arange(self._costs.shape[1]) != knob.home
            self._costs[row] += TIE_BREAK * away
            self._spends[row, :, CHANGES] = away | knob.forced
        largest = int(self._values[:types].max(axis=1).sum())
        self.sizes = range(min(largest, MOST_CARDS) + 1)

        self._ends = np.zeros((total, 2), np.int64)
        self._between = np.full((types, types), NO_KNOB)
        for row, (first, second) in zip(pair_rows, ends, strict=True):
            self._ends[row] = sorted((first, second))
            self._between[first, second] = self._between[second, first] = row
        self._edge = np.zeros((types, types), np.int64)
        for winner, loser in start.beats:
            self._edge[winner, loser], self._edge[loser, winner] = 1, -1
        self._edge = self._edge[np.ix_(self.order, self.order)]
        self._keys = hash_keys(total)

    def knobs(self, kind: FixKind, grain: int = 1) -> Knobs:
        """The moves of a kind of fix. Counts keep to multiples of `grain` where they can."""
        lowest = self._spread([allowed[0] for allowed in kind.allowed])
        highest = self._spread([allowed[-1] for allowed in kind.allowed])
        key = lowest.tobytes(), highest.tobytes(), grain
        if key not in self._knobs:
            nearest = np.zeros(self._values.shape, np.int64)
            neighbours = np.full((*self._values.shape, 2), NO_INDEX)
            for row in range(len(self._values)):
                rising = self._open(row, range(lowest[row], highest[row] + 1), grain)
                distances = np.abs(np.arange(nearest.shape[1])[:, None] - rising)
                nearest[row] = rising[distances.argmin(axis=1)]
                neighbours[row, rising[1:], 0] = rising[:-1]
                neighbours[row, rising[:-1], 1] = rising[1:]
            free = np.flatnonzero((neighbours != NO_INDEX).any(axis=(1, 2)))
            self._knobs[key] = Knobs(
                self._values,
                self._costs,
                self._spends,
                nearest,
                self._ends,
                self._between,
                neighbours,
                free[free < self._types],
                free[free >= self._types],
                self._keys,
            )
        return self._knobs[key]

    def deck(self, point: Point, knobs: Knobs) -> WalkState:
        indices = knobs.nearest[np.arange(len(self._values)), self._spread(point)]
        values = self._values[np.arange(len(indices)), indices]
        counts, results = values[: self._types], values[self._types :]
        firsts, seconds = self._ends[self._types :].T
        edge = self._edge.copy()
        edge[firsts, seconds], edge[seconds, firsts] = results, -results
        move = np.zeros((MOST_CHANGES, 2), np.int64)
        wins, losses = (edge > 0) @ counts, (edge < 0) @ counts
        leads, leeways = np.zeros(self._types), np.zeros(self._types)
        edited = self._types + np.argsort(indices[self._types :] == 0, kind="stable")
        edited = np.append(edited, [NO_KNOB] * MOST_CHANGES)
        gains = np.zeros_like(wins)
        return WalkState(indices, counts, edge, wins, losses, leads, leeways, gains, edited, move)

    def point(self, indices: Integers) -> Point:
        """The counts and matchups of a point in the space; its rules follow them."""
        return tuple(indices[self._rows].tolist())

    def hash(self, point: Point) -> np.uint64:
        return np.uint64(hashes_of(self._keys, [self._spread(point)])[0])

    def _open(self, row: int, allowed: range, grain: int) -> Integers:
        """The indices that a walk may give a knob, by rising value."""
        values, indices = self._values[row], list(allowed)
        if row < self._types:
            dealt = sum(hand[self.order[row]] for hand in self._space.start.dealt)
            indices = [at for at in indices if values[at] >= dealt] or indices[-1:]
            indices = [at for at in indices if not values[at] % grain] or indices
        return np.array(sorted(indices, key=values.__getitem__))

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

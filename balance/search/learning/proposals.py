"""Thompson sampling: draw one model from the posterior, and propose what is best on it."""

import math
from collections.abc import Collection, Sequence
from random import Random

import numpy as np

from balance.kernels.hashing import hash_keys, hashes_of
from balance.search.learning.annealing import MOST_CHANGES, BudgetArrays, Draw, Moves, anneal
from balance.search.learning.model import Model
from balance.search.learning.responses import Floats
from balance.search.learning.terms import UNITS_ACROSS, Integers
from balance.space.budget import Budget
from balance.space.knobs import FixKind, Knob, Point

STEPS_A_KNOB, MOST_STEPS = 1_200, 40_000
STRIDES_ACROSS = 32  # a knob with more values than this moves several at a usual step
TIE_BREAK = 0.001  # for each change, so that a free one is not made for nothing
SPARING = 12  # usual steps that are worth paying to spare a knob


class Proposer:
    def __init__(self, knobs: Sequence[Knob], budget: Budget) -> None:
        self._knobs = knobs
        sizes = [len(knob.values) for knob in knobs]
        self._starts = np.cumsum([0, *sizes])[:-1]
        self._home = np.array([knob.home for knob in knobs])
        self._owner = np.repeat(np.arange(len(knobs)), sizes)  # of each entry of the costs
        self._index = np.arange(sum(sizes)) - self._starts[self._owner]
        costs = np.concatenate([np.array(knob.costs, float) for knob in knobs])
        away = self._index != self._home[self._owner]
        self._costs = costs / _usual_step(knobs) + TIE_BREAK * away
        changes = away | np.array([knob.forced for knob in knobs])[self._owner]
        self._spending = BudgetArrays(
            changes.astype(float), costs, *map(float, budget.left_after(0, 0))
        )
        self._keys = hash_keys(len(knobs))
        self._tried = np.empty(0, np.uint64)

    def exclude(self, points: Collection[Point]) -> None:
        if points:
            self._tried = np.union1d(self._tried, hashes_of(self._keys, list(points)))

    def propose(
        self,
        model: Model,
        kind: FixKind,
        start: Point,
        to_beat: Point | None,
        caution: float,
        rng: Random,
    ) -> Point | None:
        """`caution` narrows each band further, by that share of half its width."""
        lowest, highest = (np.array([each[end] for each in kind.allowed]) for end in (0, -1))
        drawn, point, figures = self._drawn(model, kind, start, caution, rng)
        free = np.flatnonzero((np.diff(drawn.starts) > 0) & (lowest < highest))
        if not len(free):
            return None
        spared = np.array([kind.sparing.get(which, -1) for which in range(len(point))])[self._owner]
        costs = self._costs + SPARING * ((spared >= 0) & (spared != self._index))
        ordered = np.array([knob.ordered for knob in self._knobs], np.int64)
        moves = Moves(costs, self._starts, lowest, highest, self._home, ordered, free, self._keys)
        most = math.inf
        if to_beat is not None:  # what it saves must be more than a tie's break
            most = costs[self._starts + to_beat].sum() - TIE_BREAK * (self._home != to_beat).sum()
            most -= TIE_BREAK / 2
        best, undo = point.copy(), np.zeros((MOST_CHANGES + 1, 2), np.int64)
        steps, pressure = min(STEPS_A_KNOB * len(free), MOST_STEPS), 2 ** rng.uniform(-1, 2)
        walk = (point, figures, self._tried, best, undo, most, pressure, steps)
        seed = np.uint64(rng.getrandbits(64))
        found = anneal(moves, self._spending, model.basis.factors, drawn, *walk, seed)
        return tuple(best.tolist()) if found else None

    def _drawn(
        self, model: Model, kind: FixKind, start: Point, caution: float, rng: Random
    ) -> tuple[Draw, Integers, Floats]:
        """One draw in usual steps, the start with idle knobs at home, and its figures there."""
        parts, bands = [], []
        for at, each in enumerate(model.fitted):
            terms, unit = each.surface.terms, each.surface.size * UNITS_ACROSS / STRIDES_ACROSS
            coefficients = each.surface.draws[rng.randrange(len(each.surface.draws))] / unit
            used = np.flatnonzero(coefficients)
            parts.append(
                (np.full(len(used), at), terms.first[used], terms.second[used], coefficients[used])
            )
            margin = caution * min(each.response.tolerance, (each.high - each.low) / 2)
            bands.append(((each.low + margin) / unit, (each.high - margin) / unit))
        response, first, second, coefficient = map(np.concatenate, zip(*parts, strict=True))
        knob_of = model.basis.factors.knob
        firsts = np.flatnonzero(first)
        seconds = np.flatnonzero((second > 0) & (knob_of[second] != knob_of[first]))
        owners = np.concatenate([knob_of[first[firsts]], knob_of[second[seconds]]])
        listed = np.concatenate([firsts, seconds])[np.argsort(owners, kind="stable")]
        counts = np.bincount(owners, minlength=len(start))
        point = np.array(kind.nearest(tuple(np.where(counts, start, self._home).tolist())))
        levels = model.basis.levels(point[None])[0]
        figures = np.bincount(response, coefficient * levels[first] * levels[second], len(bands))
        by_knob = (each[listed] for each in (response, first, second, coefficient))
        drawn = Draw(np.cumsum([0, *counts]), *by_knob, *np.array(bands).T.copy())
        return drawn, point, figures.astype(float)


def _usual_step(knobs: Sequence[Knob]) -> float:
    """The price of a usual step of a usual knob."""
    prices = []
    for knob in knobs:
        paid = [cost for cost in knob.costs if cost]
        stride = max(1, len(knob.values) // STRIDES_ACROSS) if knob.ordered else 1
        prices += [min(paid) * stride] if paid else []
    return float(np.median(prices)) if prices else 1.0

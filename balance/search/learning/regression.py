"""One response as a function of the settings, near one design.

1. Fit a slope and a curve for every setting, to find those that matter.
2. Fit again, with thresholds and interactions among the strongest.
3. No such formula is exact. Each fit's residuals say how wrong it is, and how that grows with
   distance from the centre, so the next fit weighs trials by their precision and their nearness.
"""

from dataclasses import dataclass, replace

import numpy as np

from balance.search.learning.gibbs import FAMILIES, sample_posterior
from balance.search.learning.responses import Floats, Response
from balance.search.learning.terms import MAIN, Basis, Integers, Terms
from balance.space.space import Influence

MOST_KNOBS = 120  # beyond it, those least correlated with the response are left out
FEWEST_STRONG, MOST_STRONG = 3, 7
WARM_UP_SWEEPS, DRAFT_DRAWS = 6, 8
SIZE_OF_FAMILY = np.array([1_000, 1, 0.15, 0.15, 0.6])  # beside a main effect
# The misfits that are tried, beside a main effect: at the centre, and one main effect away.
MISFITS = np.array(np.meshgrid([0.001, 0.01, 0.03, 0.1, 0.3, 1], [0.002, 0.007, 0.02, 0.06, 0.2]))
GROWTH = 1.5  # the power of distance by which the misfit grows


@dataclass(frozen=True)
class Surface:
    """Draws from the posterior of one response."""

    terms: Terms
    draws: Floats  # by draw and term
    size: float  # of a usual main effect
    misfit: tuple[float, float]
    lone_errors: Floats  # by term: its standard error if it were let in beside the last draw's
    lone_effects: Floats

    def predictions(self, levels: Floats) -> Floats:
        """The predicted response, by point and draw."""
        used = np.flatnonzero(self.draws.any(axis=0))
        columns = levels[:, self.terms.first[used]] * levels[:, self.terms.second[used]]
        predicted: Floats = np.einsum("pt,dt->pd", columns, self.draws[:, used])
        return predicted

    def misfit_variances(self, levels: Floats) -> Floats:
        return _variances(self.size, *self.misfit, self.distances(levels))

    def distances(self, levels: Floats) -> Floats:
        """Distances from the centre in usual main effects, to which idle settings add nothing."""
        main = self.terms.family == MAIN
        squares = (self.draws[:, main] ** 2).mean(axis=0)
        moved = np.einsum("pt,t->p", levels[:, self.terms.first[main]] ** 2, squares)
        distances: Floats = np.sqrt(moved) / self.size
        return distances


def fit(
    basis: Basis,
    levels: Floats,
    values: Floats,
    errors: Floats,
    response: Response,
    draws: int,
    rng: np.random.Generator,
) -> Surface:
    tolerance = response.tolerance  # the least size of effect that is worth expecting
    size = max(float(np.ptp(values)) / 4, tolerance)
    knobs = _screened(basis, levels, values, errors**2 + (size / 3) ** 2, response.influence)
    terms, variances = basis.terms(knobs, knobs, ()), errors**2 + (size / 5) ** 2
    for last in (False, False, True):
        columns = np.column_stack([levels[:, terms.first] * levels[:, terms.second], values])
        surface = _sampled(columns, variances, terms, size, draws if last else DRAFT_DRAWS, rng)
        surface = _with_misfit(surface, levels, values, errors, tolerance)
        size, variances = surface.size, errors**2 + surface.misfit_variances(levels)
        terms = basis.terms(knobs, *_promising(basis, surface, knobs))
    return surface


def _screened(
    basis: Basis, levels: Floats, values: Floats, variances: Floats, influence: Influence | None
) -> list[int]:
    """Sure independence screening (Fan and Lv, 2008)."""
    knob_of = basis.factors.knob
    knobs: list[int] = np.unique(knob_of[1:]).tolist()
    if influence is None or len(influence.knobs) > MOST_KNOBS:
        influence = Influence((), MOST_KNOBS)
    likely = [knob for knob in knobs if knob in influence.knobs]
    most = len(likely) + influence.others
    if len(knobs) <= most:
        return knobs
    if likely and not influence.others:
        return likely
    main, weights = basis.terms(knobs, (), ()).first[1:], 1 / variances
    centred = levels[:, main] - np.average(levels[:, main], axis=0, weights=weights)
    together = np.einsum("t,tf->f", weights * values, centred) ** 2
    scores = together / (np.einsum("t,tf->f", weights, centred**2) + 1e-12)
    best_first = knob_of[main[np.argsort(-scores.round(6), kind="stable")]]
    return sorted(list(dict.fromkeys([*likely, *best_first.tolist()]))[: max(most, 1)])


def _sampled(
    columns: Floats,
    variances: Floats,
    terms: Terms,
    size: float,
    draws: int,
    rng: np.random.Generator,
) -> Surface:
    count, level = len(terms.family), float(np.median(columns[:, -1]))
    columns[:, -1] -= level
    spreads = size * SIZE_OF_FAMILY[terms.family]
    odds, drawn = (
        rng.logistic(size=(WARM_UP_SWEEPS + draws, count)),
        rng.normal(size=(draws, count)),
    )
    matrix, scratch = np.zeros((2, count + 1, count + 1))
    chosen, counts = np.zeros(count, np.int64), np.zeros((FAMILIES, 2), np.int64)
    rows = np.ascontiguousarray(columns)
    sample_posterior(
        rows, 1 / variances, spreads, terms.family, odds, drawn, matrix, scratch, chosen, counts
    )
    drawn[:, 0] += level
    pivots, ends = np.abs(matrix.diagonal()[:-1]), matrix[:-1, -1]
    errors = np.sqrt(np.where(chosen, pivots, 1 / pivots))
    return Surface(terms, drawn, size, (0, 0), errors, np.where(chosen, ends, ends / pivots))


def _with_misfit(
    surface: Surface, levels: Floats, values: Floats, errors: Floats, tolerance: float
) -> Surface:
    """One step of expectation–maximisation, for the size of an effect and for the misfit."""
    effects = surface.draws[:, surface.terms.family == MAIN]
    if effects.any():
        usual = float(np.sqrt((effects[effects != 0] ** 2).mean()))
        surface = replace(surface, size=max(usual, tolerance / 2))
    squares = ((surface.predictions(levels) - values[:, None]) ** 2).mean(axis=1)
    near, far = MISFITS.reshape(2, -1, 1)
    variances = errors**2 + _variances(surface.size, near, far, surface.distances(levels))
    best = np.argmin((np.log(variances) + squares / variances).sum(axis=1).round(6))
    return replace(surface, misfit=(float(near[best, 0]), float(far[best, 0])))


def _variances(size: float, near: Floats | float, far: Floats | float, distances: Floats) -> Floats:
    return size**2 * (near**2 + far**2 * distances ** (2 * GROWTH))


def _promising(basis: Basis, surface: Surface, knobs: list[int]) -> tuple[list[int], list[int]]:
    """The knobs that may curve, and the strongest of them."""
    terms, draws, knob_of = surface.terms, surface.draws, basis.factors.knob
    strengths, presence = np.zeros((2, knob_of.max() + 1))
    for factors in (terms.first, terms.second):
        used: Integers = np.flatnonzero(factors)
        np.add.at(strengths, knob_of[factors[used]], np.abs(draws[:, used]).mean(axis=0))
        np.maximum.at(presence, knob_of[factors[used]], (draws[:, used] != 0).mean(axis=0))
    ranked = sorted(knobs, key=lambda knob: (presence[knob] < 0.5, -strengths[knob]))
    likely = max(FEWEST_STRONG, int((presence >= 0.5).sum()))
    return sorted(ranked[:likely]), sorted(ranked[: min(likely, MOST_STRONG)])

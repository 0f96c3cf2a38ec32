"""Local search for a game with no model: moves around a leader, screened by a linear fit."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.search.misses import distance
from balance.search.racing import Trial
from balance.search.standings import Standings
from balance.space.knobs import FixKind, Knob, Point
from balance.space.moves import home, moved, nudged
from balance.space.space import Space
from balance.stats.targets import Target

CANDIDATES = 24
RECENT_TRIALS = 100
UNSCREENED_CHANCE = 0.15  # the fit can be wrong in the same way every time
RIDGE = 1e-4
NEAR_MISS = 0.05  # what the fit cannot tell from a hit

Vector = NDArray[np.float64]


def propose_nearby(
    space: Space[Any], standings: Standings, kind: FixKind, targets: Sequence[Target], rng: Random
) -> Point:
    leaders, knobs = standings.leaders(kind), space.knobs
    centre = rng.choice(leaders[:1] + leaders).point if leaders else kind.nearest(home(knobs))
    drawn = dict.fromkeys(_move(centre, knobs, kind, rng) for _ in range(CANDIDATES))
    candidates = [point for point in drawn if point not in standings.tried] or [centre]
    if rng.random() < UNSCREENED_CHANCE:
        return candidates[0]

    known = {each.number: each for each in (*leaders, *standings.trials[-RECENT_TRIALS:])}
    expected = _expected_misses(list(known.values()), candidates, centre, knobs, targets)
    # Once something works, only a cheaper design is news.
    to_beat = leaders[0].cost if leaders and not leaders[0].observed.miss else math.inf

    def promise(candidate: tuple[Point, float]) -> tuple[bool, float, float]:
        cost = space.cost(candidate[0])
        return cost >= to_beat, max(candidate[1], NEAR_MISS), cost

    ranked = [point for point, _ in sorted(zip(candidates, expected, strict=True), key=promise)]
    return next((point for point in ranked if not space.breaches(point)), ranked[0])


def _move(point: Point, knobs: Sequence[Knob], kind: FixKind, rng: Random) -> Point:
    """One to three knobs change, and one of them may head home to pay for the others."""
    away = [which for which in kind.free if point[which] != knobs[which].home]
    nudges = rng.choice((1, 1, 2, 3))
    if away and rng.random() < 0.5:
        which = rng.choice(away)
        start, gap = knobs[which].home, point[which] - knobs[which].home
        kept = int(gap * rng.random() ** 0.5) if knobs[which].ordered else 0
        point = kind.nearest(moved(point, which, start + kept))
        nudges -= 1
    for _ in range(nudges):
        point = nudged(point, knobs, kind, rng)
    return point


def _expected_misses(
    trials: Sequence[Trial],
    candidates: Sequence[Point],
    centre: Point,
    knobs: Sequence[Knob],
    targets: Sequence[Target],
) -> list[float]:
    """From a linear fit of each metric, in which near and precise trials count for most."""
    points = [*candidates, *(trial.point for trial in trials)]
    features = _features(np.array(points), np.array(centre), knobs)
    wanted, seen = features[: len(candidates)], features[len(candidates) :]
    apart = (seen[:, 1:] ** 2).sum(axis=1)
    radius = np.sort(apart)[min(len(apart) - 1, 2 * len(knobs))] + 1e-9
    nearness = 1 / (1 + apart / radius) ** 3
    misses = [0.0] * len(candidates)
    for target in targets:
        values, weights = _observed(trials, target)
        if weights.any():
            weighted = seen * (nearness * weights)[:, None]
            # einsum, since BLAS rounds by how many threads it has.
            normal = np.einsum("ti,tj->ij", weighted, seen)
            normal += RIDGE * normal[0, 0] * np.diag([0.0] + [radius] * (seen.shape[1] - 1))
            slopes = np.linalg.solve(normal, np.einsum("ti,t->i", weighted, values))
            for at, figure in enumerate(np.einsum("ci,i->c", wanted, slopes).tolist()):
                misses[at] += distance(target, figure)
    return [round(each, 6) for each in misses]


def _features(
    points: NDArray[np.int64], centre: NDArray[np.int64], knobs: Sequence[Knob]
) -> Vector:
    """A constant, then each point's offsets from the centre; a choice has one for each value."""
    columns = [np.ones(len(points))]
    for which in np.flatnonzero((points != centre).any(axis=0)).tolist():
        indices = points[:, which]
        if knobs[which].ordered:
            columns.append((indices - centre[which]) / len(knobs[which].values))
        else:
            columns += [0.5 * (indices == each) for each in set(indices) - {centre[which]}]
    return np.column_stack(columns)


def _observed(trials: Sequence[Trial], target: Target) -> tuple[Vector, Vector]:
    """Each trial's figure and its weight, which is 0 where it has none."""
    values, weights = np.zeros(len(trials)), np.zeros(len(trials))
    for at, trial in enumerate(trials):
        estimate = trial.observed.estimates.get(target.metric)
        if estimate and math.isfinite(estimate.high - estimate.low):
            values[at] = estimate.value
            weights[at] = 1 / (1 + ((estimate.high - estimate.low) / target.scale) ** 2)
    return values, weights

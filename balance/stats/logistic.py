"""Logistic regression with a normal prior, by Newton's method."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]

STEPS, ROWS_AT_ONCE = 6, 4_000
DECIMALS = 6  # kept, since the last bits of a sum depend on the number of cores


class Belief(NamedTuple):
    """A normal distribution of the weights."""

    mean: Reals
    precision: Reals


def chances(features: NDArray[np.bool_], weights: Reals) -> Reals:
    blocks = range(0, len(features), ROWS_AT_ONCE)
    scores = np.concatenate([features[at : at + ROWS_AT_ONCE] @ weights for at in blocks])
    found: Reals = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))
    return found


def updated(prior: Belief, features: NDArray[np.bool_], results: Reals) -> Belief:
    """The posterior, by Laplace's approximation. A result may be a share of a win."""
    mean = prior.mean
    for _ in range(STEPS):
        expected, precision = chances(features, mean), prior.precision.copy()
        slope = prior.precision @ (prior.mean - mean)
        for at in range(0, len(features), ROWS_AT_ONCE):
            rows = slice(at, at + ROWS_AT_ONCE)
            block, own = features[rows].astype(float), expected[rows]
            slope += (results[rows] - own) @ block
            precision += block.T * (own * (1 - own)) @ block
        step = np.linalg.solve(precision, slope)
        mean = mean + step / max(np.abs(step).max(), 1)  # a longer step can overshoot
    return Belief(mean.round(DECIMALS), precision.round(DECIMALS))

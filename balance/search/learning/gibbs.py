"""Bayesian linear regression in which most terms have no effect, by collapsed Gibbs sampling.

The prior is spike and slab (George and McCulloch, 1993). The sweep operator (Goodnight, 1979) moves
a term into the model or out of it. All sums are plain loops, since BLAS rounds by how many threads
it has and by the processor.
"""

import math

import numpy as np
from numpy.typing import NDArray

from balance.kernels.compiling import compile_aside, lean_kernel, step

Floats = NDArray[np.float64]

FAMILIES = 5
TINY = 1e-300


def get_ready() -> None:
    """Have another core compile the sampler while the first trials play."""
    row, table = np.zeros(1), np.zeros((1, 1))
    whole_row, whole_table = row.astype(np.int64), table.astype(np.int64)
    given = table, row, row, whole_row, table, table, table, table, whole_row, whole_table
    compile_aside(sample_posterior, *given)


@lean_kernel
def sample_posterior(
    columns: Floats,  # by trial: each term, the intercept first, and then the response
    weights: Floats,  # by trial: one over its variance
    spreads: Floats,  # by term: the slab's standard deviation
    families: NDArray[np.int64],
    odds: Floats,  # by sweep and term: a logistic random number
    normals: Floats,  # by draw and term. The last sweeps each give a draw, which replaces these
    matrix: Floats,  # zeros. It ends swept on the last draw's terms
    scratch: Floats,
    chosen: NDArray[np.int64],  # zeros. It ends as 1 for the last draw's terms
    counts: NDArray[np.int64],  # zeros: by family, its terms and those chosen
) -> None:
    terms = len(spreads)
    for trial in range(len(weights)):
        for row in range(terms + 1):
            weighted = weights[trial] * columns[trial, row]
            if weighted:
                for column in range(terms + 1):
                    matrix[row, column] += weighted * columns[trial, column]
    for term in range(terms):
        matrix[term, term] += 1 / spreads[term] ** 2
        counts[families[term], 0] += 1
    _toggle(matrix, chosen, 0)
    for sweep in range(len(odds)):
        for term in range(1, terms):
            family, was = families[term], chosen[term]
            # A uniform prior on the share of a family that matters.
            others = counts[family, 1] - was
            prior = (others + 1) / (counts[family, 0] - others)
            pivot = max(abs(matrix[term, term]), TINY)
            narrowing = (pivot if was else 1 / pivot) / spreads[term] ** 2
            evidence = matrix[term, terms] ** 2 / pivot / 2
            if (evidence + math.log(prior * math.sqrt(narrowing)) > odds[sweep, term]) != was:
                _toggle(matrix, chosen, term)
                counts[family, 1] = others + chosen[term]
        if len(odds) - sweep <= len(normals):
            _draw(matrix, chosen, scratch, normals[len(odds) - sweep - 1])


@step
def _toggle(matrix: Floats, chosen: NDArray[np.int64], term: int) -> None:
    """Swept, the chosen terms' block is minus their covariance, beside their mean."""
    pivot, sign = matrix[term, term], 1 - 2 * chosen[term]
    for row in range(len(matrix)):
        if row != term:
            ratio = matrix[row, term] / pivot
            for column in range(len(matrix)):
                matrix[row, column] -= ratio * matrix[term, column]
            matrix[row, term] = sign * ratio
    for column in range(len(matrix)):
        matrix[term, column] = matrix[column, term]
    matrix[term, term] = -1 / pivot
    chosen[term] = 1 - chosen[term]


@step
def _draw(matrix: Floats, chosen: NDArray[np.int64], lower: Floats, normals: Floats) -> None:
    """The mean plus the covariance's Cholesky factor times the normals. Other terms get 0."""
    terms = len(chosen)
    for row in range(terms):
        for column in range(row + 1 if chosen[row] else 0):
            rest = -matrix[row, column] if chosen[column] else 0.0
            for earlier in range(column if chosen[column] else 0):
                rest -= lower[row, earlier] * lower[column, earlier]
            if column == row:
                lower[row, row] = math.sqrt(max(rest, 0.0))
            else:
                lower[row, column] = (
                    rest / lower[column, column] if rest and lower[column, column] else 0.0
                )
    for row in range(terms - 1, -1, -1):
        value = matrix[row, terms] if chosen[row] else 0.0
        for column in range(row + 1 if chosen[row] else 0):
            value += lower[row, column] * normals[column]
        normals[row] = value

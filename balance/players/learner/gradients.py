"""What one batch of self-play teaches the critic and the policy.

Sums are made in a fixed order, never by BLAS, and the sparse matrices hold only 0 and 1, so that
every machine rounds alike.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from balance.players.learner.features import Features, Menu
from balance.players.learner.policy import FURTHEST, ODDS, UNIT

LAMBDA = 0.8
ITERATIONS = 6  # of conjugate gradients
LEAST_SLOPE = 0.02  # keeps the critic's step small where it is nearly sure

Floats: TypeAlias = NDArray[Any]
_ODDS = np.array(ODDS)


@dataclass(slots=True)
class Experience:
    """The real choices of some games, in order."""

    cost: int = 0
    features: list[Features] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)  # of every option of every menu
    taken: list[int] = field(default_factory=list)  # places in `scores`
    payoffs: list[tuple[list[int], float]] = field(default_factory=list)  # after a seat's choices


class Lesson:
    """One batch, ready to learn from. Its arrays cover only `rows`, the features that came up."""

    def __init__(self, batch: Experience) -> None:
        numbers = np.frombuffer(b"".join(batch.features), np.int32)
        came_up = np.bincount(numbers, minlength=1) > 0
        columns = (np.cumsum(came_up) - 1)[numbers]
        starts = np.cumsum([0, *map(len, batch.features)]) // numbers.itemsize
        self.rows = np.flatnonzero(came_up)
        shape = len(batch.features), len(self.rows)
        self._batch = batch
        self._by_choice = csr_array((np.ones(len(numbers)), columns, starts), shape)
        self._by_feature = self._by_choice.T

    def for_critic(self, weights: Floats, ridge: Floats) -> tuple[Floats, Floats]:
        """Each choice's advantage, and a Newton step of the critic's logistic regression.

        The advantage is the λ-return along the seat's own choices, less the critic's guess
        (Schulman and others, 2016).
        """
        logits = self._by_choice @ weights
        odds = _ODDS[np.minimum(np.abs(logits) * UNIT, FURTHEST).astype(np.intp)]
        guesses = np.where(logits > 0, 1, odds) / (1 + odds)
        guessed, returns = guesses.tolist(), [0.0] * len(guesses)
        for choices, later in self._batch.payoffs:
            for choice in reversed(choices):
                returns[choice] = later
                later = LAMBDA * later + (1 - LAMBDA) * guessed[choice]
        advantages, slopes = returns - guesses, guesses * (1 - guesses) + LEAST_SLOPE
        return advantages, _solve(
            lambda change: self._by_feature @ (slopes * (self._by_choice @ change)),
            diagonal=self._by_feature @ slopes,
            ridge=ridge,
            wanted=self._by_feature @ advantages,
        )

    def for_policy(
        self, advantages: Floats, ridge: Floats, parts: int, entropy: float, barrier: float
    ) -> Floats:
        """The natural policy gradient (Kakade, 2001), by feature and part.

        The entropy bonus keeps the policy mixed. The log barrier keeps a rare option in play.
        """
        menus = self._batch.menus
        sizes = np.array([len(menu.places) for menu in menus])
        choice = np.repeat(np.arange(len(menus)), sizes)  # of each option
        scores = np.array(self._batch.scores)
        behind = np.maximum.reduceat(scores, np.cumsum(sizes) - sizes)[choice] - scores
        odds = _ODDS[np.minimum(behind, FURTHEST)]
        chances = odds / np.bincount(choice, odds)[choice]

        widths = np.array([len(menu.columns) for menu in menus])[choice]
        part = np.frombuffer(b"".join([menu.parts for menu in menus]), np.int32)
        cells, starts = np.repeat(choice * parts, widths) + part, np.append(0, np.cumsum(widths))
        by_option = csr_array(((part > 0) * 1.0, cells, starts), (len(choice), len(menus) * parts))
        by_part = by_option.T

        def centred(values: Floats) -> Floats:
            return np.asarray(values - np.bincount(choice, chances * values)[choice])

        def of_weights(values: Floats) -> Floats:
            return np.asarray(self._by_feature @ (by_part @ values).reshape(len(menus), parts))

        def fisher_times(change: Floats) -> Floats:
            return of_weights(chances * centred(by_option @ (self._by_choice @ change).ravel()))

        gradient = chances * (entropy * centred(behind / UNIT) - advantages[choice])
        gradient += barrier * (1 / sizes[choice] - chances)
        gradient[self._batch.taken] += advantages
        diagonal = of_weights(chances * (1 - chances))
        return _solve(fisher_times, diagonal, ridge[:, None], of_weights(gradient))


def _solve(
    times: Callable[[Floats], Floats], diagonal: Floats, ridge: Floats, wanted: Floats
) -> Floats:
    """Roughly the x with `times(x) + ridge * x == wanted`: preconditioned conjugate gradients."""
    scale = 1 / (diagonal + ridge)
    answer, left = np.zeros_like(wanted), wanted
    direction = scale * left
    size = (left * direction).sum()
    for _ in range(ITERATIONS):
        if size < 1e-12:
            break
        effect = times(direction) + ridge * direction
        step = size / (direction * effect).sum()
        answer += step * direction
        left = left - step * effect
        scaled = scale * left
        size, last = (left * scaled).sum(), size
        direction = scaled + size / last * direction
    return answer

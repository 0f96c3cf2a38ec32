"""What the simulated metrics will be, from the deck's size and how often a turn is decisive.

Each prediction is a logarithm: a formula, plus a linear correction fitted to the trials. It is the
sum of one part for the size and one for the decisive share, so the annealer needs two look-ups.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from balance.base.tables import TomlTable
from balance.games.war.design import MOST_CARDS, WarDesign
from balance.stats.intervals import Estimate
from balance.stats.targets import Target

Array = NDArray[np.float64]
Share = TypeVar("Share", float, Array)

SHARES = 256  # steps of the decisive share
CARDS = np.maximum(np.arange(MOST_CARDS + 1), 1)
DECISIVE = np.maximum(np.arange(SHARES + 1), 0.5) / SHARES

# The time that a random walk takes to leave an interval, as a multiple of its mean.
OF_THE_MEAN = {"mean": 1.0, "median": 0.76, "p90": 2.06}

STILL_GOING = {"median": 0.5, "p90": 0.1}  # the share of games

LENGTHS = {
    f"{summary}_{unit}": (summary, unit)
    for summary in OF_THE_MEAN
    for unit in ("turns", "minutes", "battles", "wars")
}
SIZE_TERMS = 3
ERRORS_ACROSS = 6.6  # standard errors from one end of a trial's interval to the other
PRIOR_SPREAD = 0.3  # of a correction's coefficients, before any trial
SCATTER = 0.04  # of designs about their trend


class Trends:
    """A model of the targets' figures by deck size and decisive share, under one set of rules."""

    def __init__(
        self,
        design: WarDesign,
        targets: Sequence[Target],
        conditions: Mapping[str, TomlTable] | None = None,
    ) -> None:
        self._targets = targets
        designs = [
            replace(design, **(conditions or {}).get(each.metric.condition, {})) for each in targets
        ]
        sizes = np.log(CARDS / design.cards)
        self._by_size = np.array(  # by target, term and number of cards
            [[np.ones(len(CARDS)), CARDS % each.players > 0, sizes] for each in designs]
        ).reshape(-1, SIZE_TERMS, len(CARDS))
        self._by_share = np.array([DECISIVE - 0.5, (DECISIVE - 0.5) ** 2])
        formulas = [
            _formula(each, target.metric.family)
            for each, target in zip(designs, targets, strict=True)
        ]
        self._modelled = [formula is not None for formula in formulas]
        # An offset keeps a rate of zero finite, and the scale about linear near its band.
        self._offsets = [0 if f else each.scale for f, each in zip(formulas, targets, strict=True)]
        self._size_formula = np.zeros((len(targets), len(CARDS)))
        self._share_formula = np.zeros((len(targets), len(DECISIVE)))
        for at, formula in enumerate(formulas):
            hope = self._scaled(at, _centre(targets[at]))
            self._size_formula[at], self._share_formula[at] = formula or (hope, 0)
        terms = SIZE_TERMS + len(self._by_share)
        self._precision = np.tile(np.eye(terms) / PRIOR_SPREAD**2, (len(targets), 1, 1))
        self._evidence = np.zeros((len(targets), terms, 1))
        self._predicted: tuple[Array, Array] | None = None

    def learn(self, cards: int, decisive: float, estimates: Mapping[str, Estimate]) -> None:
        """One step of Bayesian linear regression for each metric."""
        share = round(decisive * SHARES)
        for at, target in enumerate(self._targets):
            if observed := self._observed(at, estimates.get(target.metric)):
                figure, weight = observed
                features = np.concatenate([self._by_size[at, :, cards], self._by_share[:, share]])
                expected = self._size_formula[at, cards] + self._share_formula[at, share]
                self._precision[at] += weight * np.outer(features, features)
                self._evidence[at, :, 0] += weight * (figure - expected) * features
                self._predicted = None

    def predictions(self) -> tuple[Array, Array]:
        """Each target's prediction in two parts: by number of cards, and by decisive share."""
        fitted = np.linalg.solve(self._precision, self._evidence)[:, :, 0]
        of_size, of_share = fitted[:, :SIZE_TERMS], fitted[:, SIZE_TERMS:]
        return (
            self._size_formula + np.einsum("tf,tfn->tn", of_size, self._by_size),
            self._share_formula + np.einsum("tf,fn->tn", of_share, self._by_share),
        )

    def drawn(self, rng: Random) -> tuple[Array, Array, Array]:
        """The predictions that one trial heeds, and their bands.

        A trend with no formula is a guess, and is heeded half the time. Bands are stretched or
        shrunk at random, since the best design often lies at an edge.
        """
        bands = np.empty((len(self._targets), 2))
        heeded = np.logical_or(self._modelled, rng.random() < 0.5)
        stretch = rng.gauss(SCATTER / 4, SCATTER / 2)
        for at, target in enumerate(self._targets):
            low, high = self._scaled(at, target.bottom), self._scaled(at, target.top)
            more = max(stretch, (low - high) / 4) if self._modelled[at] else 0
            bands[at] = low - more, high + more
        by_size, by_share = self._predicted = self._predicted or self.predictions()
        return by_size[heeded], by_share[heeded], bands[heeded]

    def _scaled(self, at: int, figure: float) -> float:
        return math.log(max(figure + self._offsets[at], 1e-9))

    def _observed(self, at: int, estimate: Estimate | None) -> tuple[float, float] | None:
        """A figure on the trend's scale and its weight, unless the trial says nothing."""
        if estimate is None or not math.isfinite(estimate.high - estimate.low):
            return None
        figure, target, scatter = estimate.value, self._targets[at], SCATTER
        if not self._modelled[at]:
            # Noise alone makes a gap look wide, so believe only what the interval forces.
            figure = min(max(_centre(target), estimate.low), estimate.high)
            scatter = 4 * SCATTER
            if figure == _centre(target) and estimate.high - estimate.low > 3 * target.scale:
                return None
        error = (self._scaled(at, estimate.high) - self._scaled(at, estimate.low)) / ERRORS_ACROSS
        return self._scaled(at, figure), 1 / (error**2 + scatter**2)


def _centre(target: Target) -> float:
    if target.max is None:
        return target.bottom + target.scale / 2
    return (max(target.bottom, 0) + target.max) / 2


def walk_pace(decisive: Share, war_size: float) -> Share:
    """Cards held are close to a random walk: mean turns ≈ (N/2)² × this, which is 1 ÷ (p·E[m²]).

    There are N cards, a turn is decisive with chance p, and a battle moves
    m = 1 + ties × (1 + war size) cards, where the number of ties is geometric.
    """
    ties, stake = (1 - decisive) / decisive, 1 + war_size
    return 1 / (decisive * (1 + 2 * stake * ties + stake**2 * ties * (1 + 2 * ties)))


def _of_an_even_deal(hand_sizes: Sequence[int], summary: str) -> float:
    """The length of games from these hands, as a share: a walk that starts near an end ends sooner.

    The mean is in proportion to the sum of the products of each two hands. The rest follow from the
    chance that a Brownian motion is still between 0 and 1, by the heat equation's sine series.
    """
    if not hand_sizes:
        return 1
    shares = np.divide(hand_sizes, sum(hand_sizes))
    mean = min(1.0, float(1 - shares @ shares) / (1 - 1 / len(shares)))
    if summary == "mean":
        return mean
    times, waves = np.geomspace(1e-5, 1, 200), np.pi * np.arange(1, 1_000, 2)
    decay = np.exp(-np.outer(times, waves**2) / 2)

    def length(start: float) -> float:
        going = decay @ (4 * np.sin(waves * start) / waves)
        return float(np.interp(-STILL_GOING[summary], -going, times))

    return length((1 - math.sqrt(1 - mean)) / 2) / length(1 / 2)


def _formula(design: WarDesign, family: str) -> tuple[Array, Array] | None:
    tying, turns_a_step = np.maximum(1 - DECISIVE, 1e-3), walk_pace(DECISIVE, int(design.war_size))
    units = {
        "turns": turns_a_step,
        "minutes": turns_a_step * design.seconds_per_turn / 60,
        "battles": turns_a_step * DECISIVE,
        "wars": turns_a_step * DECISIVE * tying,
    }
    if family == "median_first_out_minutes":  # the first of several walks, each from a hand's size
        hands = design.hand_sizes or (1,) * design.players
        smallest = CARDS * min(hands) / sum(hands)
        return np.log(OF_THE_MEAN["median"] * smallest**2 / 2), np.log(units["minutes"])
    if family in LENGTHS:
        summary, unit = LENGTHS[family]
        scale = OF_THE_MEAN[summary] * _of_an_even_deal(design.hand_sizes, summary)
        return np.log(scale * (CARDS / 2) ** 2), np.log(units[unit])
    return (np.zeros(len(CARDS)), np.log(tying)) if family == "tie_rate" else None

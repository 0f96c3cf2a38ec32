"""Games in which what one setting does depends on the others, as much as on itself."""

from collections.abc import Mapping
from itertools import combinations
from random import Random
from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.suite.exact_game import TURNS, exact_experiment, number
from benchmarks.suite.puzzle import Puzzle, bands_around_a_design, enumerated, first_worth_solving

GAMES, HIGHEST = 5_000, 8
NAMES = ("cards", "actions", "range", "armour", "supply", "morale")
RATES = ("attacker_win_rate", "comeback_rate", "early_end_rate")


def interacting(seed: int, size: int = len(NAMES)) -> Puzzle:
    return first_worth_solving(f"interacting {seed}", lambda rng: _draw(rng, NAMES[:size]))


def _draw(rng: Random, names: tuple[str, ...]) -> Puzzle | None:
    """A figure has three settings' own effects, two products, and the lesser of two settings."""
    pairs = list(combinations(names, 2))
    terms = {
        figure: (
            {name: rng.gauss(0, 0.5) for name in rng.sample(names, 3)},
            {pair: rng.choice((-1, 1)) * rng.uniform(0.5, 1) for pair in rng.sample(pairs, 2)},
            (rng.choice(pairs), rng.gauss(0, 0.6)),
        )
        for figure in (*RATES, TURNS)
    }

    def formula(at: Mapping[str, Any]) -> dict[str, Any]:
        level = {name: 2 * at[name] / HIGHEST - 1 for name in names}
        scores = {
            figure: sum(weight * level[name] for name, weight in alone.items())
            + sum(weight * level[a] * level[b] for (a, b), weight in products.items())
            + scarcity * np.minimum(level[one], level[other])
            for figure, (alone, products, ((one, other), scarcity)) in terms.items()
        }
        return {TURNS: 30 * np.exp(scores[TURNS] / 2), **{k: expit(scores[k]) for k in RATES}}

    settings = {name: number(rng.randint(1, 7), 0, HIGHEST, rng.randint(1, 3)) for name in names}
    targets = bands_around_a_design(rng, settings, formula)
    return enumerated(exact_experiment("Interacting settings", settings, formula, targets, GAMES))

"""Games with rules chosen from unordered lists. A rule shifts figures, and what a number does."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.suite.exact_game import FIRST_SEAT, TURNS, exact_experiment, number
from benchmarks.suite.puzzle import Puzzle, bands_around_a_design, enumerated, first_worth_solving

GAMES, HIGHEST = 4_000, 8
RULES = {
    "map": ("plains", "islands", "ring", "maze", "valley"),
    "draft": ("snake", "auction", "blind", "open"),
    "scoring": ("majority", "race", "sets"),
}
NUMBERS = ("hand", "bonus", "tiles", "goal")
FIGURES = (FIRST_SEAT, TURNS, "comeback_rate", "shutout_rate")


def choices(seed: int, numbers: int = len(NUMBERS)) -> Puzzle:
    return first_worth_solving(f"choices {seed}", lambda rng: _draw(rng, NUMBERS[:numbers]))


def _draw(rng: Random, numbers: tuple[str, ...]) -> Puzzle | None:
    """Each figure feels two numbers and two rules. An option has its own shift, and own slope."""
    slopes = {
        figure: {name: rng.gauss(0, 0.4) for name in rng.sample(numbers, 2)} for figure in FIGURES
    }
    effects = {
        figure: [
            (rule, option, rng.gauss(0, 0.3), name, rng.gauss(0, 0.4))
            for rule, name in zip(rng.sample(list(RULES), 2), rng.sample(numbers, 2), strict=True)
            for option in RULES[rule]
        ]
        for figure in FIGURES
    }

    def formula(at: Mapping[str, Any]) -> dict[str, Any]:
        level = {name: 2 * at[name] / HIGHEST - 1 for name in numbers}
        figures = {}
        for figure in FIGURES:
            score = sum(slope * level[name] for name, slope in slopes[figure].items())
            for rule, option, shift, name, slope in effects[figure]:
                score = score + (at[rule] == option) * (shift + slope * level[name])
            figures[figure] = 25 * np.exp(score / 2) if figure == TURNS else expit(score)
        return figures

    settings = {
        rule: {"default": rng.choice(options), "choices": list(options), "price": rng.randint(2, 5)}
        for rule, options in RULES.items()
    }
    settings |= {name: number(rng.randint(1, 7), 0, HIGHEST, rng.randint(1, 2)) for name in numbers}
    targets = bands_around_a_design(rng, settings, formula)
    del targets[FIRST_SEAT]
    targets["seat_gap"] = {"max": 0.025}
    return enumerated(exact_experiment("Choices of rule", settings, formula, targets, GAMES))

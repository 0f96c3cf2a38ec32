"""Games in which two to four of many settings matter, and cheap designs lie on a band's edge."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np

from benchmarks.suite.exact_game import FIRST_SEAT, TURNS, exact_experiment, number
from benchmarks.suite.puzzle import Puzzle, enumerated, first_worth_solving

GAMES, GAP, HIGHEST = 3_000, 0.02, 10
SIZES = (20, 50, 100, 200)


def idle(seed: int, size: int | None = None) -> Puzzle:
    size = size or SIZES[seed % len(SIZES)]
    return first_worth_solving(f"idle {seed}", lambda rng: _draw(rng, size))


def _draw(rng: Random, size: int) -> Puzzle | None:
    """Each step moves a figure by half of its band or a whole band, so edges are hit exactly."""
    names = [f"setting_{at}" for at in range(1, size + 1)]
    live = rng.sample(names, rng.randint(2, 4))
    fair = {name: rng.randint(1, HIGHEST - 1) for name in live}
    sizes = (-2, -1, 1, 2)
    seat_steps = {name: rng.choice(sizes) for name in live[::2]}
    turn_steps = {name: rng.choice(sizes) for name in live[1:]}
    turns = rng.randint(26, 50)

    def formula(at: Mapping[str, Any]) -> dict[str, Any]:
        def moved(steps: Mapping[str, int]) -> Any:
            return sum(step * (at[name] - fair[name]) for name, step in steps.items())

        first_seat = np.clip(0.5 + GAP * moved(seat_steps), 0.02, 0.98)
        return {FIRST_SEAT: first_seat, TURNS: np.maximum(turns + 2 * moved(turn_steps), 2)}

    settings = {name: number(rng.randint(3, 7), 0, HIGHEST, 2) for name in names}
    targets = {"seat_gap": {"max": GAP}, TURNS: {"min": turns - 2, "max": turns + 2}}
    experiment = exact_experiment(f"{size} settings", settings, formula, targets, GAMES)
    return enumerated(experiment, idle=set(names) - set(live))

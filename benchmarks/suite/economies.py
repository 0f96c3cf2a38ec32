"""Economies with thresholds and cliffs: things are bought in whole turns, or not at all."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.suite.exact_game import TURNS, exact_experiment, number
from benchmarks.suite.puzzle import Puzzle, bands_around_a_design, enumerated, first_worth_solving

GAMES = 4_000
RANGES = {
    "start_gold": (0, 8),
    "income": (2, 6),
    "mine_price": (6, 14),
    "mine_yield": (1, 5),
    "raid_price": (5, 13),
    "upkeep": (0, 3),
    "castles": (3, 9),
}


def economies(seed: int) -> Puzzle:
    """A miner saves for a mine and then for castles. A raider tries to strike before the mine."""
    return first_worth_solving(f"economies {seed}", _draw)


def _draw(rng: Random) -> Puzzle | None:
    castle_price, purse = rng.randint(10, 16), rng.randint(6, 9)
    haste, ambush, ruin = rng.uniform(0.15, 0.35), rng.uniform(0.6, 1.2), rng.uniform(1, 2)

    def formula(at: Mapping[str, Any]) -> dict[str, Any]:
        def turns_to_afford(price: Any) -> Any:
            return np.ceil(np.maximum(price - at["start_gold"], 0) / at["income"])

        mine, raid = turns_to_afford(at["mine_price"]), turns_to_afford(at["raid_price"])
        profit = at["income"] + at["mine_yield"] - at["upkeep"]
        kept = np.clip(profit, 1, purse)  # gold beyond the purse is lost
        turns = 4 + mine + at["castles"] * np.ceil(castle_price / kept)
        raider = haste * (mine - raid) + ambush * (raid < mine) + 0.5 * np.log(turns / 20) - 0.4
        in_debt = at["upkeep"] >= at["mine_yield"]
        return {
            TURNS: turns,
            "raider_win_rate": expit(raider),
            "bankrupt_rate": expit(ruin * in_debt - 0.2 * profit - 0.1 * at["start_gold"]),
            "mean_gold_left": 3 + at["start_gold"] / 2 + (-castle_price) % kept + profit,
        }

    settings = {
        name: number(rng.randint(*ends), *ends, rng.randint(1, 3)) for name, ends in RANGES.items()
    }
    targets = bands_around_a_design(rng, settings, formula)
    targets["raider_win_rate"] = {"min": 0.46, "max": 0.54}
    targets["bankrupt_rate"] = {"max": targets["bankrupt_rate"]["max"]}
    return enumerated(exact_experiment("An economy", settings, formula, targets, GAMES))

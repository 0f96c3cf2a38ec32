"""A game with a known cheapest fix, and the enumeration that finds it."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from balance.base.tables import TomlTable
from balance.experiment.model import Experiment
from balance.games.own.file.design import OwnDesign
from balance.games.own.results import is_rate
from balance.stats.targets import Target
from benchmarks.suite.exact_game import FIRST_SEAT, Formula

# A design on a band's edge can never be confirmed. The least cost is over designs whose true
# figures lie inside every band by this many standard errors, at the most games of a confirmation.
MARGIN = 3
ROUNDING = 1e-9  # an edge belongs to its band
LOWEST_COST, HIGHEST_COST = 8, 35  # of a puzzle's cheapest fix


@dataclass(frozen=True)
class Puzzle:
    experiment: Experiment
    cheapest: OwnDesign  # one of the cheapest fixes
    least_cost: float

    def truly_meets(self, design: OwnDesign, margin: float = 0) -> bool:
        return bool(_meets(self.experiment, dict(design.entries), margin))


def first_worth_solving(name: str, draw: Callable[[Random], Puzzle | None]) -> Puzzle:
    """Draws games until one has a cheapest fix from `LOWEST_COST` to `HIGHEST_COST`."""
    rng = Random(name)
    while True:
        puzzle = draw(rng)
        if puzzle and LOWEST_COST <= puzzle.least_cost <= HIGHEST_COST:
            return puzzle


def enumerated(experiment: Experiment, idle: Collection[str] = ()) -> Puzzle | None:
    """Tries every design at once, each setting on an axis of its own. None if there is no fix."""
    knobs = [knob for knob in experiment.space.knobs if knob.name not in idle]
    axes = np.ix_(*(list(knob.values) for knob in knobs))
    meets = _meets(experiment, {k.name: axis for k, axis in zip(knobs, axes, strict=True)}, MARGIN)
    costs = np.where(meets, sum(np.ix_(*(list(knob.costs) for knob in knobs))), math.inf)
    best = np.unravel_index(costs.argmin(), costs.shape)
    if costs[best] == math.inf:
        return None
    values = {knob.name: knob.values[at] for knob, at in zip(knobs, best, strict=True)}
    return Puzzle(experiment, experiment.design.changed(values), float(costs[best]))


def bands_around_a_design(
    rng: Random, settings: TomlTable, formula: Formula, reach: float = 0.03
) -> TomlTable:
    """Bands that some random design meets: a rate ± `reach`, and a mean ± twice that share."""
    design = {
        name: rng.choice(each.get("choices") or range(each["min"], each["max"] + 1))
        for name, each in settings.items()
    }
    bands = {}
    for name, figure in formula(design).items():
        middle = float(figure)
        if _is_chance(name):
            low, high = max(middle - reach, 0.0), min(middle + reach, 1.0)
        else:
            low, high = middle * (1 - 2 * reach), middle * (1 + 2 * reach)
        bands[name] = {"min": round(low, 2), "max": round(high, 2)}
    return bands


def is_inside(target: Target, figure: Any, games: int, margin: float) -> Any:
    """Whether a true figure is inside its band by `margin` standard errors of so many games."""
    variance = figure * (1 - figure) if _is_chance(target.metric) else figure
    room = margin * np.sqrt(np.abs(variance) / games) - ROUNDING
    return (target.bottom + room <= figure) & (figure <= target.top - room)


def _meets(experiment: Experiment, settings: Mapping[str, Any], margin: float) -> Any:
    figures = experiment.game.true_figures(settings)
    games, meets = experiment.game.workload(experiment.design).most_games, True
    for target in experiment.targets:
        if target.metric == "seat_gap":
            target = Target(FIRST_SEAT, 0.5 - target.top, 0.5 + target.top)
        meets = meets & is_inside(target, figures[target.metric], games, margin)
    return meets


def _is_chance(metric: str) -> bool:
    return metric == FIRST_SEAT or is_rate(metric)

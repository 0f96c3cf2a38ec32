"""Two designs side by side: the keys that differ, and what that does to each metric."""

from dataclasses import dataclass
from typing import Any, Literal

from balance.model.game import Game
from balance.simulation.measurement import Measurement, measure
from balance.stats.intervals import ALPHA, Estimate, difference

Direction = Literal["higher", "lower", "same", "unclear"]


@dataclass(frozen=True)
class Effect:
    """What going from the first design to the second does to one metric."""

    difference: Estimate
    direction: Direction


def effects(
    games: tuple[Game[Any], Game[Any]], measurements: tuple[Measurement, Measurement]
) -> dict[str, Effect]:
    """The effect on each metric that both have. The measurements must be of separate games."""
    first, second = (each.estimates for each in measurements)
    shared = [name for name in first if name in second]
    # Among dozens of metrics some always differ by luck, so directions share the 5% between them.
    alpha = ALPHA / max(1, sum(first[name].fraction is None for name in shared))
    wary_first, wary_second = (
        measure(game, each.design, each.tally, alpha).estimates
        for game, each in zip(games, measurements, strict=True)
    )
    return {
        name: Effect(
            difference(first[name], second[name]), _direction(wary_first[name], wary_second[name])
        )
        for name in shared
    }


def _direction(first: Estimate, second: Estimate) -> Direction:
    change = difference(first, second)
    # A figure with no end has no difference, yet it can be clearly the higher.
    if change.low > 0 or second.low > first.high:
        return "higher"
    if change.high < 0 or second.high < first.low:
        return "lower"
    return "same" if change.fraction == 0 else "unclear"

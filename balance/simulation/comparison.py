"""Two designs side by side: the keys that differ, and what that does to each metric."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from balance.core.game import Game, Table
from balance.core.intervals import ALPHA, Estimate, difference
from balance.simulation.measurement import Measurement, measure

Direction = Literal["higher", "lower", "same", "unclear"]


@dataclass(frozen=True)
class Effect:
    """On one metric, of going from the first design to the second."""

    difference: Estimate
    direction: Direction


def differing_keys(first: Table, second: Table) -> dict[str, tuple[Any, Any]]:
    """By dotted key. None stands for an entry that a design lacks."""
    found: dict[str, tuple[Any, Any]] = {}
    for key in {**first, **second}:
        a, b = first.get(key), second.get(key)
        if isinstance(a, Mapping) and isinstance(b, Mapping):
            found |= {f"{key}.{name}": pair for name, pair in differing_keys(a, b).items()}
            # Order can matter, as in a ladder of ranks.
            if [name for name in a if name in b] != [name for name in b if name in a]:
                found[key] = (list(a), list(b))
        elif a != b:
            found[key] = (a, b)
    return found


def effects(
    games: tuple[Game[Any], Game[Any]], measurements: tuple[Measurement, Measurement]
) -> dict[str, Effect]:
    """For the metrics that both have. The measurements must come from separate games."""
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

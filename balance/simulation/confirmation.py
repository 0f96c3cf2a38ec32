"""Playing on until the targets are decided, without letting the repeated looks flatter them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from balance.model.game import Workload
from balance.simulation.batches import Simulator
from balance.simulation.measurement import Measurement, measure
from balance.stats.intervals import ALPHA
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target, Verdict

GROWTH = 4


def look_sizes(workload: Workload) -> list[int]:
    """The numbers of games at which verdicts are read. They are fixed before any is played."""
    sizes = [max(1, workload.default_games // 2)]
    while sizes[-1] < workload.most_games:
        sizes.append(min(GROWTH * sizes[-1], workload.most_games))
    return sizes


def looks(
    simulator: Simulator, design: Any, stream: Stream, alpha: float, first: int, task: str
) -> Iterator[Measurement]:
    """Ever larger measurements from game `first` on, whose intervals share `alpha`."""
    sizes, tally = look_sizes(simulator.game.workload(design)), Tally()
    for size in sizes:
        tally += simulator.tally(design, stream, range(first + tally.games, first + size), task)
        yield measure(simulator.game, design, tally, alpha / len(sizes))


def confirm(
    simulator: Simulator,
    design: Any,
    targets: Sequence[Target],
    stream: Stream,
    alpha: float = ALPHA,
    first: int = 0,
) -> Measurement:
    """The first look at which every target is decided, or else the last."""
    for measurement in looks(simulator, design, stream, alpha, first, "Confirming"):
        if all(_settled(measurement, target) for target in targets):
            break
    return measurement


def _settled(measurement: Measurement, target: Target) -> bool:
    # A figure that is undefined after so many games, as when nobody ever wins, stays so.
    undecided = measurement.verdict(target) is Verdict.UNDECIDED
    return not undecided or math.isnan(measurement.estimates[target.metric].value)

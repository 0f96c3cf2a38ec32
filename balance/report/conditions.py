"""Which condition of `[across]` binds."""

import math
from collections.abc import Mapping

from balance.base.words import listed
from balance.runs.schema import Measured, MetricNote
from balance.stats.metrics import MetricName
from balance.stats.targets import Target, Verdict


def binding_sentences(measured: Measured, notes: Mapping[str, MetricNote]) -> list[str]:
    """Those that fail, or if none does, the one with a figure nearest to its band's edge."""
    targets = measured.targets_by_condition
    if len(measured.across) < 2 or not targets:
        return []
    for verdict, fate in (Verdict.MISSED, "missed"), (Verdict.UNDECIDED, "undecided"):
        names = [MetricName(each.metric) for each in targets if each.verdict is verdict]
        if labels := list(dict.fromkeys(name.condition for name in names)):
            which = "condition that binds is" if len(labels) == 1 else "conditions that bind are"
            metrics = listed(list(dict.fromkeys(name.under("") for name in names)))
            return [f"The {which} {listed(labels)}, with {metrics} {fate}."]
    rooms = {}
    for each in targets:
        figure, band = (
            measured.figure(each.metric),
            Target(MetricName(each.metric), each.min, each.max),
        )
        if figure and figure.value is not None and not notes[each.metric].exact:
            rooms[band.metric] = (
                min(band.top - figure.value, figure.value - band.bottom) / band.scale
            )
    if not rooms or math.isinf(min(rooms.values())):
        return []
    name = min(rooms, key=rooms.__getitem__)
    plain = name.under("")
    return [
        f"The condition that binds is {name.condition}: its {plain} is nearest to a band’s edge."
    ]

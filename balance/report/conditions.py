"""The conditions of `[across]` in words, and which of them binds."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from balance.base.words import counted, listed
from balance.runs.schema import Judged, Measured, MetricNote, StoredReason
from balance.stats.metrics import MetricName
from balance.stats.targets import Target, Verdict, severity


def once_each(remarks: Iterable[tuple[str, str]], measured: Measured) -> list[str]:
    """Remarks on metrics, each with its conditions, unless it holds under them all."""
    labels: dict[str, list[str]] = {}
    for name, remark in remarks:
        labels.setdefault(remark, []).append(MetricName(name).condition)
    return [
        f"{remark}, when {listed(some, 'or')}" if len(some) < len(measured.across) else remark
        for remark, some in labels.items()
    ]


def by_band(measured: Measured) -> list[list[Judged]]:
    """The targets that differ only in their condition, together."""
    groups: dict[object, list[Judged]] = {}
    for each in measured.targets_by_condition:
        groups.setdefault((MetricName(each.metric).under(""), each.min, each.max), []).append(each)
    return list(groups.values())


def tightest_targets(measured: Measured) -> list[Judged]:
    """Each band under the condition that it fits worst."""
    return [_tightest(measured, each) for each in by_band(measured)]


def _tightest(measured: Measured, targets: Iterable[Judged]) -> Judged:
    """The target with the worst verdict that is furthest outside its band, or least inside."""

    def room(target: Judged) -> float:
        figure = measured.figure(target.metric)
        if figure is None or figure.value is None:
            return -math.inf
        band = Target(MetricName(target.metric), target.min, target.max)
        return min(band.top - figure.value, figure.value - band.bottom) / band.scale

    return min(targets, key=lambda each: (-severity(each.verdict), room(each)))


def binding_sentences(
    measured: Measured, notes: Mapping[str, MetricNote], reasons: Sequence[StoredReason] = ()
) -> list[str]:
    """An exact figure that is the same under every condition singles out none."""
    count = len(measured.across)
    telling = [
        target
        for group in by_band(measured)
        if len(group) < count
        or not notes[group[0].metric].exact
        or len({measured.figure(each.metric) for each in group}) > 1
        for target in group
    ]
    if count < 2 or not telling:
        return []
    worst = _tightest(measured, telling)
    name = MetricName(worst.metric)
    if worst.verdict is not Verdict.MET:
        alike = [MetricName(each.metric) for each in telling if each.verdict is worst.verdict]
        metrics = [each.under("") for each in alike if each.condition == name.condition]
        others = list(dict.fromkeys(e.condition for e in alike if e.condition != name.condition))
        fate = "misses {}" if worst.verdict is Verdict.MISSED else "leaves {} undecided"
        rest = f" A target is also {worst.verdict} when {listed(others, 'or')}."
        binds = (
            f"The condition that binds is {name.condition}, which {fate.format(listed(metrics))}."
        )
        return [binds + rest if others else binds]
    if any(each.verdict is not Verdict.MET for each in measured.targets_by_condition):
        return []
    broken = ({MetricName(each).condition for each in reason.breaks} for reason in reasons)
    if needs := Counter(label for labels in broken if len(labels) == 1 for label in labels):
        ((label, changes),) = needs.most_common(1)
        why = f"it alone was shown to need {counted(changes, 'change')}"
        return [f"The condition that binds is {label}: {why}."]
    why = f"its {name.under('')} is nearest to a band’s edge"
    return [f"The condition that binds is {name.condition}: {why}."]

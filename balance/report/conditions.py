"""The conditions of `[across]` in words, and which of them is hardest on the game."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from balance.base.words import counted, listed, plural
from balance.experiment.conditions import Condition, in_words
from balance.model.figures import band, label, show, with_conditions
from balance.runs.schema import Judged, Measured, MetricNote, StoredReason
from balance.stats.metrics import MetricName
from balance.stats.targets import Target, Verdict, severity

_LENGTH = re.compile(r"(mean|median|p\d+)_(minutes|turns|battles|rounds)")


def once_each(remarks: Iterable[tuple[str, str]], measured: Measured) -> list[str]:
    """Remarks on metrics, each with its conditions, unless it holds under them all."""
    labels: dict[str, list[str]] = {}
    for name, remark in remarks:
        labels.setdefault(remark, []).append(MetricName(name).condition)
    return [
        f"{remark}, {with_conditions(*some)}" if len(some) < len(measured.across) else remark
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
        wanted = Target(MetricName(target.metric), target.min, target.max)
        return min(wanted.top - figure.value, figure.value - wanted.bottom) / wanted.scale

    return min(targets, key=lambda each: (-severity(each.verdict), room(each)))


def binding_sentences(
    measured: Measured, notes: Mapping[str, MetricNote], reasons: Sequence[StoredReason] = ()
) -> list[str]:
    """Say which condition is hardest on the game, and how.

    An exact figure that is the same under every condition singles out none.
    """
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
    if worst.verdict is not Verdict.MET:
        return [_shortfall(measured, worst, telling)]
    if any(each.verdict is not Verdict.MET for each in measured.targets_by_condition):
        return []
    if not measured.design.keys().isdisjoint(each.label for each in measured.across):
        reasons = ()  # a set-up's change is always for its own condition
    broken = ({MetricName(each).condition for each in reason.breaks} for reason in reasons)
    if needs := Counter(each for labels in broken if len(labels) == 1 for each in labels):
        ((condition, changes),) = needs.most_common(1)
        needed = f"{counted(changes, 'change')} that it was not shown to need otherwise"
        return [f"With {_named(measured, [condition])} the game needs {needed}."]
    return [_closest_call(measured, worst, notes[worst.metric])]


def _shortfall(measured: Measured, worst: Judged, targets: Iterable[Judged]) -> str:
    condition = MetricName(worst.metric).condition
    alike = [MetricName(each.metric) for each in targets if each.verdict is worst.verdict]
    metrics = [label(e.under(""), capital=False) for e in alike if e.condition == condition]
    fate = "misses" if worst.verdict is Verdict.MISSED else "is not shown to meet"
    aims = f"its {plural('target', len(metrics))} for {listed(metrics)}"
    sentence = f"With {_named(measured, [condition])} the game {fate} {aims}."
    if others := {each.condition for each in alike} - {condition}:
        return f"{sentence} A target is also {worst.verdict} with {_named(measured, others)}."
    return sentence


def _closest_call(measured: Measured, target: Judged, note: MetricNote) -> str:
    name = MetricName(target.metric)
    figure = measured.figure(name)
    every = (measured.figure(name.under(each.label)) for each in measured.across)
    values = [each.value for each in every if each and each.value is not None]
    how = "comes closest to missing a target"
    if figure and _LENGTH.fullmatch(name.family) and len(set(values)) > 1:
        ends = {max(values): "runs longest, and ", min(values): "ends soonest, and "}
        how = next((words for end, words in ends.items() if end == figure.value), "") + how
    edges = [each for each in (target.min, target.max) if each is not None]
    return (
        f"With {_named(measured, [name.condition])} the game {how}: its "
        f"{label(name.under(''), capital=False)} is {show(figure, note.unit, edges=edges).value}, "
        f"and you want {band(target.min, target.max, note.unit)}."
    )


def _named(measured: Measured, labels: Collection[str]) -> str:
    """Some conditions as the printed rules name them: "3 or 4 players"."""
    every = []
    for each in measured.across:
        terms = re.split(f" (?=(?:{'|'.join(map(re.escape, each.settings))})=)", each.label)
        every.append(Condition({term.partition("=")[0]: None for term in terms}, tuple(terms)))
    return in_words([each for each in every if each.label in labels], every)

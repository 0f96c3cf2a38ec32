"""The table that opens a trade-off: the best value found with 0, 1, 2 and 3 changes."""

from collections.abc import Callable
from dataclasses import dataclass

from balance.base.words import counted, some_and_others
from balance.model.figures import Shown, show, with_conditions
from balance.runs.schema import JudgedFix, Measured
from balance.runs.stored import RunRecord
from balance.stats.metrics import MetricName
from balance.stats.targets import Verdict

NO_BETTER = "As above: nothing was shown to be better"
MOST_NAMED = 6  # targets with one verdict


@dataclass(frozen=True)
class ChangesRow:
    most: int  # changes
    shown: Shown
    cost: str
    what: tuple[str, ...]  # to change
    verdicts: list[str]  # of the other targets


@dataclass(frozen=True)
class ChangesTable:
    metric: str
    rows: list[ChangesRow]
    note: str


def changes_table(record: RunRecord, named: Callable[[str], str] = str) -> ChangesTable | None:
    fixes, notes = record.summary.by_changes, record.summary.tradeoff
    if not (notes and fixes):
        return None
    rows = [
        ChangesRow(
            most,
            qualified(traded_figure(record, fix, name), worst_condition(fix, name)),
            f"{fix.change_cost:,.10g}",
            (NO_BETTER,)
            if most and fix.changes == fixes[most - 1].changes
            else fix.changes or ("Nothing",),
            _verdicts(fix, named),
        )
        for most, (fix, name) in enumerate(zip(fixes, notes.by_changes, strict=False))
    ]
    note = "Each row is the best found with at most so many changes, of any size."
    if record.summary.targets:
        note += " It need not meet the other targets."
    if notes.complete_changes:
        note += f" Every design with up to {counted(notes.complete_changes, 'change')} was checked."
    return ChangesTable(notes.metric, rows, note)


def traded_figure(record: RunRecord, measured: Measured, name: str) -> Shown:
    """A design's figure for the metric of a trade-off, with digits to tell it from its band."""
    notes = record.summary.tradeoff
    assert notes
    note = record.details.metrics[notes.at_the_start]
    return show(measured.figure(name), note.unit, exact=note.exact, edges=notes.edges)


def worst_condition(measured: Measured, name: str) -> str:
    """The condition in a figure's name, in words, unless the figure is the same under them all."""
    metric = MetricName(name)
    differs = len({each.metrics.get(metric.under("")) for each in measured.across}) > 1
    return with_conditions(metric.condition) if differs else ""


def qualified(shown: Shown, condition: str) -> Shown:
    return Shown(shown.value, ", ".join(filter(None, [shown.interval, condition])))


def _verdicts(fix: JudgedFix, named: Callable[[str], str]) -> list[str]:
    if fix.challenge and not fix.challenge.held:
        return [f"No verdict. {fix.challenge.claim}."]
    return [
        f"{verdict}: {some_and_others(names, MOST_NAMED)}"
        for verdict in (Verdict.MISSED, Verdict.UNDECIDED, Verdict.MET)
        if (names := [named(each.metric) for each in fix.targets if each.verdict is verdict])
    ]

"""The targets under each condition of `[across]`, in one table."""

from collections.abc import Iterator, Mapping

from balance.base.tables import written_briefly
from balance.model.figures import Marked, Shown, band
from balance.report.conditions import by_band
from balance.report.description import Key, ResultTable, Strong
from balance.report.findings import finding, metric_shown
from balance.runs.schema import Measured, MetricNote
from balance.runs.stored import RunRecord
from balance.stats.metrics import MetricName


def run_conditions(record: RunRecord) -> ResultTable:
    summary = record.summary
    before = summary.baseline if summary.changes else None
    return condition_table(summary.best, record.details.metrics, before)


def condition_table(
    measured: Measured, notes: Mapping[str, MetricNote], before: Measured | None = None
) -> ResultTable:
    """A row for each band, and a column for each condition. With no conditions it has no rows."""
    labels, rows = [each.label for each in measured.across], list(_set_up_rows(measured, before))
    for targets in by_band(measured):
        cells: dict[str, str | Shown] = dict.fromkeys(labels, "")
        for target in targets:
            name, note = MetricName(target.metric), notes[target.metric]
            shown = finding(measured.figure(name), target, note, target.verdict).shown
            was = metric_shown(before, name, note).value if before else ""
            marked = Marked(shown.value, shown.interval, verdict=target.verdict, was=was)
            cells[name.condition] = marked
        wanted = band(target.min, target.max, note.unit)
        rows.append([Key(name.under("")), wanted, *cells.values()])
    has_set_up = not measured.design.keys().isdisjoint(labels)
    header = ["Set-up, or target" if has_set_up else "Target", "Band", *labels]
    heading = "The set-up, and the targets" if has_set_up else "Under each condition"
    return ResultTable(heading, header, rows, naming_columns=2, stacked=True)


def _set_up_rows(measured: Measured, before: Measured | None) -> Iterator[list[str | Shown]]:
    """A row for each setting that some condition has of its own."""

    def cell(label: str, key: str) -> str:
        new, old = (each.design.get(label, {}).get(key) for each in (measured, before or measured))
        if new is None or old in (None, new):
            return "" if new is None else written_briefly(new)
        return Strong(f"{written_briefly(old)} → {written_briefly(new)}")

    labels = [each.label for each in measured.across]
    for key in sorted({key for label in labels for key in measured.design.get(label, {})}):
        yield [Key(key), "", *(cell(label, key) for label in labels)]

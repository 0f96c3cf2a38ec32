"""The targets under each condition of `[across]`, in one table."""

from collections.abc import Mapping

from balance.model.figures import Marked, Shown, band
from balance.report.conditions import by_band
from balance.report.description import Key, ResultTable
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
    labels, rows = [each.label for each in measured.across], []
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
    header = ["Target", "Band", *labels]
    return ResultTable("Under each condition", header, rows, naming_columns=2, stacked=True)

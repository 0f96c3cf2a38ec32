"""A sweep as rows, as terminal tables and as views."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from balance.base.tables import written
from balance.model.views import Curves, Figure, Line
from balance.report.figures import Shown, label, show
from balance.report.printing import new_table, print_table
from balance.runs.schema import Measured, MetricNote


@dataclass(frozen=True)
class SweepRecord:
    heading: str
    cells: Sequence[tuple[Mapping[str, Any], Measured]]  # each one's settings, and what they gave
    notes: Mapping[str, MetricNote]  # the metrics that are kept
    shown: Sequence[str]  # those of them that are printed and plotted

    @property
    def keys(self) -> list[str]:
        return list(self.cells[0][0])


def sweep_rows(record: SweepRecord) -> list[dict[str, Any]]:
    """For each cell its settings, then each metric with the ends of its interval."""
    rows = []
    for settings, measured in record.cells:
        row = {**settings, "games": measured.games}
        for name in record.notes:
            figure = measured.metrics.get(name, Figure(None, None, None))
            row |= {name: figure.value, f"{name}:low": figure.low, f"{name}:high": figure.high}
        rows.append(row)
    return rows


def print_sweep(console: Console, record: SweepRecord) -> None:
    """Metrics that do not fit across the terminal go on in another table."""
    console.print(Text(record.heading, "bold"))
    keys = {key: [Text(written(each[key])) for each, _ in record.cells] for key in record.keys}
    tables: list[dict[str, list[Text]]] = []
    for name in record.shown:
        note = record.notes[name]
        figures = (measured.metrics.get(name) for _, measured in record.cells)
        column = {name: [_inline(show(each, note.unit, exact=note.exact)) for each in figures]}
        if not tables or _width(tables[-1] | column) > console.width:
            tables.append(dict(keys))
        tables[-1] |= column
    for columns in tables:
        table = new_table(*columns)
        for row in zip(*columns.values(), strict=True):
            table.add_row(*row)
        print_table(console, table)
    console.print(Text("\nIn brackets are 95% intervals.", "dim"))


def sweep_views(record: SweepRecord) -> list[Curves]:
    """A number runs across rather than a choice, and otherwise the key with more values."""
    values = {
        key: {written(each[key]): each[key] for each, _ in record.cells} for key in record.keys
    }
    numeric = {key: all(type(v) in (int, float) for v in values[key].values()) for key in values}
    across, *others = sorted(values, key=lambda key: (not numeric[key], -len(values[key])))
    choices = () if numeric[across] else tuple(values[across])

    def lines(metric: str) -> tuple[Line, ...]:
        points: dict[str, dict[float, Figure]] = {}
        for settings, measured in record.cells:
            name = "".join(f"{key} = {written(settings[key])}" for key in others)
            x = choices.index(written(settings[across])) if choices else settings[across]
            points.setdefault(name, {})[x] = measured.metrics.get(metric, Figure(None, None, None))
        return tuple(Line(name, tuple(sorted(each.items()))) for name, each in points.items())

    return [
        Curves(
            key=metric,
            title=f"{label(metric)} by {label(across, capital=False)}",
            caption=f"{record.notes[metric].meaning}. Bars are 95% intervals.",
            axis=label(metric),
            unit=record.notes[metric].unit,
            across=label(across),
            lines=lines(metric),
            choices=choices,
        )
        for metric in record.shown
    ]


def _inline(shown: Shown) -> Text:
    return Text.assemble(shown.value, (f" ({shown.interval})" if shown.interval else "", "dim"))


def _width(columns: Mapping[str, Sequence[Text]]) -> int:
    return sum(
        2 + max(cell_len(heading), *(cell.cell_len for cell in cells))
        for heading, cells in columns.items()
    )

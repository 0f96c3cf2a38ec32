"""A comparison, and how it reads in the terminal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.text import Text

from balance.base.tables import written
from balance.model.views import Figure
from balance.report.figures import Shown, show
from balance.report.printing import new_table, print_table, stacked
from balance.runs.schema import Measured, MetricNote
from balance.simulation.comparison import Effect

FOOTNOTE = (
    "Under each figure is its 95% interval; differences in rates are in percentage points. B is "
    "called higher or lower only where that holds after allowing for the number of metrics."
)


@dataclass(frozen=True)
class ComparisonRecord:
    heading: str
    a: Measured
    b: Measured
    keys: Mapping[str, tuple[Any, Any]]
    effects: Mapping[str, Effect]
    notes: Mapping[str, MetricNote]


def print_comparison(console: Console, record: ComparisonRecord) -> None:
    console.print(Text(record.heading, "bold"))
    keys = new_table("Key", "A", "B")
    for key, pair in record.keys.items():
        keys.add_row(Text(key), *(Text(entry_shown(entry)) for entry in pair))
    print_table(console, keys)
    if not record.keys:
        console.print("\nThe designs are the same, so any difference below is chance.")
    metrics = new_table("Metric", "A", "B", "B − A", "B is")
    for name, note in record.notes.items():
        sides = (each.metrics.get(name) for each in (record.a, record.b))
        cells = [stacked(show(figure, note.unit, exact=note.exact)) for figure in sides]
        if effect := record.effects.get(name):
            style = "bold" if effect.direction in ("higher", "lower") else "dim"
            cells += [stacked(difference_shown(effect, note)), Text(effect.direction, style)]
        metrics.add_row(Text(name), *cells)
    print_table(console, metrics)
    console.print(Text(f"\n{FOOTNOTE}", "dim"))


def entry_shown(entry: object) -> str:
    return "absent" if entry is None else written(entry)


def difference_shown(effect: Effect, note: MetricNote) -> Shown:
    figure = Figure.of(effect.difference)
    if figure.value is None:
        return Shown("")
    shown = show(figure, note.unit, exact=note.exact)
    return Shown(f"+{shown.value}" if figure.value > 0 else shown.value, shown.interval)

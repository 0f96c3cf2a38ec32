"""The tables and lists that all terminal output is made of."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from balance.report.figures import Shown


def new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    return table


def print_table(console: Console, table: Table) -> None:
    if table.row_count:
        console.print()
        console.print(table)


def print_list(console: Console, heading: str, lines: Iterable[str]) -> None:
    items = Table.grid()
    items.add_column(width=4)
    items.add_column(overflow="fold")
    for line in lines:
        items.add_row("  - ", Text(line))
    if items.row_count:
        console.print(Text(f"\n{heading}", "bold"))
        console.print(items)


def stacked(shown: Shown) -> Text:
    return Text.assemble(shown.value, "\n", (shown.interval, "dim"))

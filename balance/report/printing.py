"""The tables and lists that all terminal output is made of."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderHook, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from balance.report.figures import Shown


class TrimLines(RenderHook):
    """Rich pads tables and wrapped text with spaces, which show in a file or a pasted message."""

    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_Trimmed(each) for each in renderables]


@dataclass(frozen=True)
class _Trimmed:
    padded: ConsoleRenderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in Segment.split_lines(console.render(self.padded, options)):
            while line and not line[-1].text.strip(" "):
                line.pop()
            yield from line[:-1]
            yield from (Segment(last.text.rstrip(" "), last.style) for last in line[-1:])
            yield Segment.line()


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

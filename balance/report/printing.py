"""Descriptions, tables and lists in the terminal. Text is never read as markup."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderHook, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from balance.base.words import counted
from balance.model.figures import Marked, Shown, band
from balance.model.replay import Story
from balance.report.description import (
    Answers,
    Description,
    Faint,
    Remarks,
    ResultTable,
    Steps,
    Strong,
    Verdicts,
)
from balance.stats.targets import Verdict

STEPS_AT_EACH_END = 15
MOST_STEPS_IN_FULL = 60

Entry = str | Shown | Text

_STYLES: dict[object, str] = {
    Faint: "dim",
    Strong: "bold",
    Verdict.MET: "green",
    Verdict.MISSED: "bold red",
    Verdict.UNDECIDED: "yellow",
}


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


def print_description(console: Console, description: Description, *, in_full: bool) -> None:
    """`in_full` keeps the middle of a long game."""
    console.print(Text(description.heading, "bold"))
    parts = description.parts_for("terminal")
    for part in parts:
        match part:
            case Remarks(lines, ""):
                for line in lines:
                    console.print(Text(line))
            case Remarks(lines, heading):
                print_list(console, heading, lines)
            case Answers(by_question):
                for question, lines in by_question.items():
                    print_list(console, question, lines)
            case ResultTable(naming_columns=0):
                print_table(console, part.header, part.rows)
            case ResultTable():
                print_wide_table(console, part)
            case Verdicts():
                _print_verdicts(console, part)
            case Steps(story):
                _print_story(console, story, in_full)
    for part in parts:
        if isinstance(part, ResultTable | Answers) and part.note:
            console.print(Text(f"\n{part.note}", "dim"))


def new_table(header: Iterable[str], rows: Iterable[Iterable[Entry]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in header:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def print_table(console: Console, header: Iterable[str], rows: Iterable[Iterable[Entry]]) -> None:
    if (table := new_table(header, rows)).row_count:
        console.print()
        console.print(table)


def print_list(
    console: Console, heading: str, lines: Iterable[str], *, numbered: bool = False
) -> None:
    items = Table.grid()
    items.add_column(no_wrap=True)
    items.add_column(overflow="fold")
    for number, line in enumerate(lines, 1):
        items.add_row(f"{number:>3}. " if numbered else "  - ", Text(line))
    if items.row_count:
        console.print(Text(f"\n{heading}", "bold"))
        console.print(items)


def _text(entry: Entry, *, inline: bool = False) -> Text:
    match entry:
        case Text():
            return entry
        case Marked(value, interval, verdict=verdict, was=was):
            if inline:
                return Text.assemble(
                    _text(Shown(value, interval), inline=True), " ", _text(verdict)
                )
            below = [(f"\n{line}", "dim") for line in (interval, was and f"was {was}") if line]
            return Text.assemble(value, " ", _text(verdict), *below)
        case Shown(value, interval) if inline:
            return Text.assemble(value, (f" ({interval})" if interval else "", "dim"))
        case Shown(value, interval):
            return Text.assemble(value, "\n", (interval, "dim"))
    return Text(entry, _STYLES.get(entry if isinstance(entry, Verdict) else type(entry), ""))


def print_wide_table(console: Console, table: ResultTable) -> None:
    """Columns that do not fit across the terminal go on in another table."""
    lines = [
        [_text(entry, inline=not table.stacked) for entry in row]
        for row in (table.header, *table.rows)
    ]
    widths = [
        2 + max(line.cell_len for text in column for line in text.split(allow_blank=True))
        for column in zip(*lines, strict=True)
    ]
    groups: list[list[int]] = []
    for column in range(table.naming_columns, len(widths)):
        if not groups or sum(widths[at] for at in (*groups[-1], column)) > console.width:
            groups.append(list(range(table.naming_columns)))
        groups[-1].append(column)
    for group in groups:
        filled = (
            line for line in lines[1:] if any(line[at] for at in group[table.naming_columns :])
        )
        rows = ([line[at] for at in group] for line in filled)
        print_table(console, [table.header[at] for at in group], rows)


def _print_verdicts(console: Console, verdicts: Verdicts) -> None:
    rows = []
    for target, note, found in verdicts.rows:
        wanted, shown = band(target.min, target.max, note.unit), found.shown
        rows.append([target.metric, wanted, shown.value, Faint(shown.interval), found.verdict])
    print_table(console, ["Target", "Band", "Value", "Interval", "Verdict"], rows)


def _print_story(console: Console, story: Story, in_full: bool) -> None:
    texts = story.log["text"]
    width = len(f"{len(texts):,}")

    def print_steps(steps: range) -> None:
        lines = (f"{story.step.capitalize()} {at + 1:>{width},}  {texts[at]}" for at in steps)
        # Laying out a million lines would take minutes, so they go straight to the file.
        console.file.writelines(f"{line}\n" for line in lines)

    console.print()
    console.print(Text("\n".join(story.opening)), end="\n\n")
    steps = range(len(texts))
    if in_full or len(steps) <= MOST_STEPS_IN_FULL:
        print_steps(steps)
    else:
        print_steps(steps[:STEPS_AT_EACH_END])
        skipped = counted(len(steps) - 2 * STEPS_AT_EACH_END, f"more {story.step}")
        console.print(Text(f"  … {skipped}; --all shows them …", "dim"))
        print_steps(steps[-STEPS_AT_EACH_END:])
    console.print()
    for number, sentence in enumerate(story.ending):
        console.print(Text(sentence, "" if number else "bold"))

"""A person's side of a game at the terminal: what they are told, and what they answer."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import TextIO

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from balance.base.validation import shown
from balance.games.own.seated import Offered, Question
from balance.report.printing import TrimLines

STEPS_RECALLED = 25  # when a person takes the keyboard again
CLEAR_SCROLLBACK = "\x1b[3J"
HELP = "Type an option's number or text. ? asks the learner, u undoes, and q leaves."


class Wish(StrEnum):
    HINT = "?"
    UNDO = "u"
    LEAVE = "q"


class Screen:
    """Shows each step once. A terminal is wiped whenever the keyboard changes hands."""

    def __init__(self, console: Console, answers: TextIO, *, is_shared: bool) -> None:
        self._console, self._answers, self._is_shared = console, answers, is_shared
        console.push_render_hook(TrimLines())
        self._holder: int | None = None
        self._told: dict[int, int] = {}  # how many of its steps, by seat

    def say(self, line: str, style: str = "") -> None:
        self._console.print(Text(line, style))

    def tell(self, seat: int, steps: Sequence[str]) -> None:
        """Bring one seat up to date. Seat 0 is everyone at once."""
        start = min(self._told.get(seat, 0), len(steps))
        if self._is_shared and seat != self._holder:
            was_wiped = self._hand_over(seat)
            start = (
                max(start - STEPS_RECALLED * was_wiped, 0) if seat else len(steps) - STEPS_RECALLED
            )
        for line in _joined(steps[max(start, 0) :]):
            self.say(f"  {line}")
        self._told[seat] = len(steps)

    def answer(self, question: Question) -> int | Wish:
        """The place of an option. Anything that is no answer is asked again."""
        self._show(question)
        while True:
            print(f"Seat {question.seat}> ", end="", file=self._console.file, flush=True)
            typed = self._answers.readline()
            if not (typed and self._answers.isatty()):
                self._console.print()
            if (command := typed.strip().lower() if typed else Wish.LEAVE) in tuple(Wish):
                return Wish(command)
            if (place := _meant(command, question.options)) is not None:
                return place
            last = len(question.options)
            self.say(f"{shown(typed.strip())} is no option. Type 1 to {last}, or ?, u or q.")

    def _show(self, question: Question) -> None:
        self._console.print()
        facts = [(Text(name.replace("_", " "), "dim"), Text(at)) for name, at in question.view]
        self._columns([*facts, *((Text(name), Text(at, "dim")) for name, at in question.cards)])
        digits = len(str(len(question.options)))
        self._columns(
            [
                (
                    Text.assemble(f"{number:>{digits}}  ", (each.text, "bold")),
                    Text.assemble(
                        ("" if each.liking is None else f"{each.liking:4.0%}  ", "cyan"),
                        (each.stats, "dim"),
                    ),
                )
                for number, each in enumerate(question.options, 1)
            ]
        )

    def _columns(self, rows: Sequence[tuple[Text, Text]]) -> None:
        grid = Table.grid(
            Column(overflow="fold"), Column(overflow="fold"), padding=(0, 0, 0, 2), pad_edge=True
        )
        for row in rows:
            grid.add_row(*row)
        if rows:
            self._console.print(grid)
            self._console.print()

    def _hand_over(self, seat: int) -> bool:
        """Whether the screen was wiped."""
        self._holder, is_live = seat, self._console.is_terminal and self._answers.isatty()
        if is_live:
            self._wipe()
        if is_live and seat:
            self.say(f"Pass the keyboard to seat {seat}, who then presses Enter.", "bold")
            self._answers.readline()
        self.say(f"\nSeat {seat}" if seat else "\nFor everyone", "bold")
        return is_live

    def _wipe(self) -> None:
        if self._console.is_dumb_terminal or self._console.legacy_windows:
            self._console.line(10 * self._console.height)
        else:
            self._console.clear()
            self._console.file.write(CLEAR_SCROLLBACK)


def _joined(steps: Sequence[str]) -> list[str]:
    """A run of draws by one seat is one line."""
    lines: list[str] = []
    for step in steps:
        draw = re.match(r"Seat \d+ draws ", step)
        if draw and lines and lines[-1].startswith(draw[0]):
            lines[-1] += f", {step[draw.end() :]}"
        else:
            lines.append(step)
    return [
        re.sub(r"a card(, a card)+", lambda run: f"{run[0].count(',') + 1} cards", e) for e in lines
    ]


def _meant(typed: str, options: Sequence[Offered]) -> int | None:
    def words(text: str) -> list[str]:
        return re.findall(r"-?\w+", text.casefold())

    if re.fullmatch(r"[0-9]{1,9}", typed) and 1 <= int(typed) <= len(options):
        return int(typed) - 1
    for matches in (
        lambda each: each.text.casefold() == typed.casefold(),
        lambda each: bool(words(typed)) and words(typed) in (words(each.text), words(each.name)),
    ):
        found = {each.text: at for at, each in enumerate(options) if matches(each)}
        if len(found) == 1:
            return found.popitem()[1]
    return None

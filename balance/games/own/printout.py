"""What one game prints, kept for its replay up to a limit."""

import io
import traceback

from balance.base.words import printable
from balance.workers.scripts import own_line

MOST_LINES = 100_000
MOST_CHARACTERS = 10_000_000
LONGEST_LAST_LINE = 200  # of a game that is stopped in the middle of one


class PrintedTooMuch(BaseException):
    """Not an Exception, so that it passes a game's own `except Exception`."""


class Printout(io.TextIOBase):
    """Takes the place of standard output, and stops a game that prints without end."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.stopped: str | None = None  # where and why
        self._unended = io.StringIO()
        self._characters = 0

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not self.stopped:
            ended, newline, rest = text[: MOST_CHARACTERS - self._characters].rpartition("\n")
            self._characters += len(text)
            if newline:
                self._unended.write(ended + newline)
                self.end_line()
            self._unended.write(rest)
            self._check_limits()
        if self.stopped:
            raise PrintedTooMuch
        return len(text)

    def end_line(self) -> None:
        text, self._unended = self._unended.getvalue(), io.StringIO()
        self.lines += [printable(line.expandtabs()) for line in text.splitlines()]

    def _check_limits(self) -> None:
        if len(self.lines) > MOST_LINES:
            del self.lines[MOST_LINES:]
            self._unended.truncate(0)
            self.stop(f"printing {MOST_LINES:,} lines")
        elif self._characters > MOST_CHARACTERS:
            self._unended.truncate(LONGEST_LAST_LINE)
            self.stop(f"printing {MOST_CHARACTERS:,} characters")

    def stop(self, limit: str) -> None:
        where = own_line(traceback.walk_stack(None))
        self.stopped = f"{where}: the game may never end, so it was stopped after {limit}"

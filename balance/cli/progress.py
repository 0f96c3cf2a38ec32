"""Where long work has got to, on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from balance.base.progress import Progress
from balance.cli.streams import console, tell

SECONDS_BETWEEN_LINES = 12.0


def progress_bar() -> AbstractContextManager[Progress]:
    """A bar on a terminal; in a pipe or a log file, a plain line now and then."""
    return _bar() if sys.stderr.isatty() else _lines()


@contextmanager
def progress_until_done() -> Iterator[Progress]:
    """Progress that is shown only while a task lasts, since a person is asked things in between."""
    with ExitStack() as showing:
        shown: list[Progress] = []

        def note(task: str, done: int, total: int) -> None:
            if done >= total:
                showing.close()
                shown.clear()
                return
            shown[:] = shown or [showing.enter_context(progress_bar())]
            shown[0](task, done, total)

        yield note


@contextmanager
def _lines() -> Iterator[Progress]:
    """Report progress in lines, by the clock, since one step can take minutes."""
    began, ended, where = time.monotonic(), threading.Event(), "Working"

    starts: dict[str, float] = {}
    end: float | None = None  # of the present task, at its pace so far

    def note(task: str, done: int, total: int) -> None:
        nonlocal where, end
        where, now = f"{task}: {done:,} of {total:,}", time.monotonic()
        start = starts[task] = starts.get(task, now) if done else now
        end = start + (now - start) * total / done if done and now > start else None

    def keep_telling() -> None:
        with suppress(OSError):  # the reader has gone
            while not ended.wait(SECONDS_BETWEEN_LINES):
                now = time.monotonic()
                left = f", and {_roughly(end - now)} more for this" if end and end > now else ""
                tell(f"{where} ({now - began:,.0f} s so far{left})")

    teller = threading.Thread(target=keep_telling, daemon=True)
    teller.start()
    try:
        yield note
    finally:
        ended.set()
        teller.join()


def _roughly(seconds: float) -> str:
    return (
        f"about {seconds / 60:,.0f} min"
        if seconds > 90
        else f"about {max(round(seconds, -1), 10):.0f} s"
    )


@contextmanager
def _bar() -> Iterator[Progress]:
    """Show a progress bar that appears with the first step and leaves no trace."""
    from rich import progress as rich

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.completed:,} of {task.total:,}"),
        rich.TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    line = bar.add_task("")

    def show(task: str, done: int, total: int) -> None:
        if task != bar.tasks[0].description:
            bar.reset(line, description=task, completed=done, total=total)
            bar.start()
        bar.update(line, completed=done, total=total)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()

"""A progress bar on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from balance.base.progress import Progress, silent
from balance.cli.streams import console


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It appears with the first step and leaves no trace. A pipe or a log file gets none."""
    if not sys.stderr.isatty():
        yield silent
        return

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

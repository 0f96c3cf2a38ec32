"""Files that a command writes beside its result. They are claimed before any game is played."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from balance.base.errors import InputError
from balance.cli.streams import tell

if TYPE_CHECKING:
    from balance.api.paging import PageResult
    from balance.api.plotting import Result


@contextmanager
def output_file(path: Path | None, force: bool) -> Iterator[BinaryIO | None]:
    from balance.base.files import whole_file

    if path is None:
        yield None
        return
    with whole_file(path, force=force) as file:
        yield file
    tell(f"Wrote {path}")


@contextmanager
def page_file(path: Path | None, force: bool) -> Iterator[Callable[["PageResult"], None]]:
    from balance.api.paging import page_of

    with output_file(path, force) as file:

        def write(result: "PageResult") -> None:
            if file:
                file.write(page_of(result).encode())

        yield write


@contextmanager
def plot_file(
    path: Path | None, charts: Sequence[str] | None, force: bool
) -> Iterator[Callable[["Result"], None]]:
    if path is None:
        if charts:
            raise InputError("--chart needs --plot, to name the file to draw in.")
        yield lambda _: None
        return

    from balance.api.plotting import plotting_to

    with plotting_to(path, charts or (), force) as draw:
        yield draw
    tell(f"Wrote {path}")

"""How every command shows its result, and writes the files that go with it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from balance.base.errors import InputError
from balance.cli.progress import progress_bar
from balance.cli.streams import console, print_json, tell, warn

if TYPE_CHECKING:
    from balance.api.outputs import Described
    from balance.runs.stored import Run

ResultT = TypeVar("ResultT", bound="Described")
DrawnT = TypeVar("DrawnT", bound="Described | Run")


def show_result(
    play: Callable[..., ResultT],
    *,
    as_json: bool,
    force: bool,
    plot: Path | None,
    charts: Sequence[str] | None = None,
    html: Path | None = None,
    csv: Path | None = None,
    in_full: bool = False,
) -> ResultT:
    from balance.report.printing import print_description

    with _output_file(csv, force) as rows:
        result = with_files(play, force=force, plot=plot, charts=charts, html=html)
        if rows:
            result._write_csv(rows)
    if as_json:
        print_json(result.to_json())
    else:
        print_description(console(), result._describe(), in_full=in_full)
    return result


def with_files(
    play: Callable[..., DrawnT],
    *,
    force: bool,
    plot: Path | None,
    charts: Sequence[str] | None = None,
    html: Path | None = None,
) -> DrawnT:
    """Call `play(progress=…)`. The files are claimed first, so that a bad path wastes no games."""
    from balance.api.outputs import page_of

    with (
        plot_file(plot, charts, force) as draw,
        _output_file(html, force) as page,
        progress_bar() as progress,
    ):
        result = play(progress=progress)
        draw(result)
        if page:
            page.write(page_of(result).encode())
    return result


def show_run(run: "Run", *, as_json: bool) -> None:
    from balance.report.terminal import print_run
    from balance.runs.stored import record_of

    if as_json:
        print_json(run.summary)
    else:
        print_run(console(), run)
    details = record_of(run).details
    for warning in details.best.warnings:
        if not (details.sheets and warning in details.baseline.warnings):  # told as they were read
            warn(f"in the best design, {warning}")


@contextmanager
def plot_file(
    path: Path | None, charts: Sequence[str] | None, force: bool
) -> Iterator[Callable[["Described | Run"], None]]:
    if path is None:
        if charts:
            raise InputError("--chart needs --plot, to name the file to draw in.")
        yield lambda _: None
        return

    from balance.api.outputs import plotting_to

    with plotting_to(path, charts or (), force) as draw:
        yield draw
    tell(f"Wrote {path}")


@contextmanager
def _output_file(path: Path | None, force: bool) -> Iterator[BinaryIO | None]:
    from balance.base.files import whole_file

    if path is None:
        yield None
        return
    with whole_file(path, force=force) as file:
        yield file
    tell(f"Wrote {path}")

"""What the commands that search share: the plan, and how to carry on after a stop."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Exit, Option

import balance
from balance.base.errors import ClusterError, TimeUp
from balance.cli.outputs import show_run, with_files
from balance.cli.streams import FAILED, console, tell

if TYPE_CHECKING:
    from balance import Experiment, Run

Resume = Annotated[bool, Option("--resume", help="Carry on, or start, the run at --out.")]
Seed = Annotated[
    int | None, Option(metavar="N", help="The same seed gives the same run.  [default: 0]")
]
RunT = TypeVar("RunT", bound="Run")


def show_search(
    search: Callable[..., "Run"],
    unstored: Mapping[str, object],
    *,
    as_json: bool,
    experiment: "Experiment | None" = None,
    force: bool = False,
    plot: Path | None = None,
    html: Path | None = None,
) -> None:
    """Show the plan of a search for a fix, run it, and show the run."""
    from balance.report.terminal import print_plan
    from balance.runs import layout

    def announce(folder: Path) -> None:
        print_plan(console(stderr=as_json), experiment or balance.load(folder / layout.EXPERIMENT))

    run = resumable(search, unstored, announce, force=force, plot=plot, html=html)
    show_run(run, as_json=as_json)
    if not run.met:
        raise Exit(FAILED)


def resumable(
    search: Callable[..., RunT],
    unstored: Mapping[str, object],
    announce: Callable[[Path], None] = lambda _: None,
    *,
    force: bool,
    plot: Path | None,
    html: Path | None,
) -> RunT:
    """Run a search, and say how to carry on if it stops. Resuming must give `unstored` again."""
    from balance.runs.commands import resume_command
    from balance.runs.schema import Manifest
    from balance.runs.stored import read_manifest

    started: list[tuple[Path, Manifest]] = []

    def on_start(folder: Path) -> None:
        started.append((folder, read_manifest(folder)))
        announce(folder)

    try:
        play = partial(search, **unstored, on_start=on_start)
        return with_files(play, force=force, plot=plot, html=html)
    except (KeyboardInterrupt, ClusterError, TimeUp) as stop:
        words: list[object] = []
        for name, value in unstored.items():
            was_too_short = name == "timeout" and isinstance(stop, TimeUp)
            if value is not None and not was_too_short:
                words += [f"--{name}", value]
        for folder, manifest in started:
            command = resume_command(folder, manifest, *words)
            tell(f"Stopped. Finished trials are kept; carry on with: {command}")
        raise

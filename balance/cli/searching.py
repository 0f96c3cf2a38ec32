"""What `tune` and `revise` show: the plan, the run, and how to carry on after a stop."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit

import balance
from balance.base.errors import ClusterError, TimeUp
from balance.base.shell import command_line
from balance.cli.outputs import show_run, with_files
from balance.cli.streams import FAILED, console, tell

if TYPE_CHECKING:
    from balance import Experiment, Run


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
    """Run a search and show it. `unstored` are the arguments that resuming must give again."""
    from balance.report.terminal import print_plan
    from balance.runs import layout

    folder: Path | None = None

    def announce(started: Path) -> None:
        nonlocal folder
        folder = started
        print_plan(console(stderr=as_json), experiment or balance.load(folder / layout.EXPERIMENT))

    try:
        play = partial(search, **unstored, on_start=announce)
        run = with_files(play, force=force, plot=plot, html=html)
    except (KeyboardInterrupt, ClusterError, TimeUp) as stop:
        if folder:
            words: list[object] = ["balance", "tune", folder / layout.EXPERIMENT]
            for name, value in unstored.items():
                was_too_short = name == "timeout" and isinstance(stop, TimeUp)
                if value is not None and not was_too_short:
                    words += [f"--{name}", value]
            command = command_line([*words, "--out", folder, "--resume"])
            tell(f"Stopped. Finished trials are kept; carry on with: {command}")
        raise
    show_run(run, as_json=as_json)
    if not run.met:
        raise Exit(FAILED)

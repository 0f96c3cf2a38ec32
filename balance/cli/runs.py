"""`balance runs`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from balance.base.errors import InputError
from balance.cli import options
from balance.cli.streams import console, print_json, tell, warn


def runs(
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="Where the runs are.  [default: results]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List past runs, oldest first."""
    from balance.report.terminal import print_runs
    from balance.runs.layout import RESULTS
    from balance.runs.stored import Run, list_runs, listing

    if folder and not folder.exists():
        raise InputError("no such folder.", source=str(folder))
    found = list_runs(folder or RESULTS)
    finished = [run for run in found if isinstance(run, Run)]
    if as_json:
        print_json({"runs": [listing(run) for run in finished]})
    elif finished:
        print_runs(console(), finished)
    elif not found:
        tell("No runs yet. Make one with `balance tune`.")
    for run in found:
        if not isinstance(run, Run):
            warn(str(run.error))

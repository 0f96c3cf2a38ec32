"""`balance simulate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result
from balance.cli.streams import FAILED


def simulate(
    source: options.Source,
    games: options.Games = None,
    check: Annotated[
        bool,
        Option(
            "--check",
            help="Exit with 1 unless every target is met. Without --games, play until all are "
            "decided.",
        ),
    ] = False,
    settings: options.Settings = None,
    targets: options.Targets = None,
    across: options.Across = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write one row a game.")] = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    charts: options.Charts = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Measure one design."""
    experiment = balance.load(
        source, settings=settings or (), targets=targets or (), across=across or ()
    )
    play = partial(
        balance.simulate, experiment, games, check=check, seed=seed, jobs=jobs, scheduler=scheduler
    )
    result = show_result(
        play, as_json=as_json, force=force, plot=plot, charts=charts, html=html, csv=csv
    )
    if check and not result.met:
        raise Exit(FAILED)

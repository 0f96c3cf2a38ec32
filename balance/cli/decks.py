"""`balance decks`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result


def decks(
    source: options.Source,
    games: Annotated[
        int | None, Option(metavar="N", help="Games for the search.  [default: set by the pool]")
    ] = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write the best deck as your sheet lists one.")
    ] = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Find the best deck that a player could build from your pool.

    It also values each card, and names the pairs that are too much together.
    """
    experiment = balance.load(source, settings=settings or ())
    play = partial(
        balance.decks, experiment, games, seed=seed, timeout=timeout, jobs=jobs, scheduler=scheduler
    )
    show_result(play, as_json=as_json, force=force, plot=plot, html=html, csv=csv)

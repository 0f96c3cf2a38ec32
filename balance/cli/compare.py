"""`balance compare`."""

from functools import partial
from typing import Annotated

from typer import Argument

import balance
from balance.cli import options
from balance.cli.outputs import show_result


def compare(
    a: Annotated[str, Argument(metavar="A", help="A preset, an experiment file or a run folder.")],
    b: Annotated[str, Argument(metavar="B", help="Another, to set against it.")],
    games: options.Games = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    charts: options.Charts = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show how two designs differ, and what that does.

    --set changes both designs.
    """
    first, second = (balance.load(source, settings=settings or ()) for source in (a, b))
    play = partial(balance.compare, first, second, games, seed=seed, jobs=jobs, scheduler=scheduler)
    show_result(play, as_json=as_json, force=force, plot=plot, charts=charts, html=html)

"""`balance audit`."""

from functools import partial
from typing import Annotated

from typer import Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result


def audit(
    source: options.Source,
    games: Annotated[
        int | None,
        Option(metavar="N", help="The most games for any one figure.  [default: set by the game]"),
    ] = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Find the faults in the choices of your own rules.

    Does skill matter? Is an option too strong, or never worth taking? Does a view leak?
    """
    experiment = balance.load(source, settings=settings or ())
    play = partial(
        balance.audit, experiment, games, seed=seed, timeout=timeout, jobs=jobs, scheduler=scheduler
    )
    show_result(play, as_json=as_json, force=force, plot=plot, html=html)

"""`balance playtests`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result


def playtests(
    source: options.Source,
    notes: Annotated[
        str,
        Argument(metavar="NOTES", help="A sheet with a row for each real game: CSV, xlsx or ods."),
    ],
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="HEADING=ROLE",
            help="What a column holds: players, winner, minutes, turns, factions or ignore.",
        ),
    ] = None,
    games: options.Games = None,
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
    """Check the simulation against your notes of real games.

    What is the real pace? Do the winners and the lengths agree?
    """
    experiment = balance.load(source, settings=settings or ())
    compare = partial(
        balance.playtests,
        experiment,
        notes,
        games,
        columns=columns or (),
        seed=seed,
        timeout=timeout,
        jobs=jobs,
        scheduler=scheduler,
    )
    show_result(compare, as_json=as_json, force=force, plot=plot, html=html)

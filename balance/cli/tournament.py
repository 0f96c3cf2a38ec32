"""`balance tournament`."""

from functools import partial
from typing import Annotated

from typer import Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result


def tournament(
    source: options.Source = "pit",
    players: Annotated[
        list[str] | None,
        Option(
            "--player",
            metavar="NAME",
            help="Seat a built-in player, a strategy, or in Pit mine.py:Mine. May be repeated.  "
            "[default: the design's lineup]",
        ),
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="Games to play in all.  [default: set by the game]")
    ] = None,
    realtime: Annotated[
        bool,
        Option(
            "--realtime",
            help="Play against the clock, each player in its own process. Results vary from run "
            "to run, and --jobs is the number of tables at once, by default 1.",
        ),
    ] = False,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Rank the players of Pit, or of your own rules.

    Seats rotate, and each deal is played from every seat.
    """
    experiment = balance.load(source, settings=settings or ())
    play = partial(
        balance.tournament,
        experiment,
        games,
        players=players or (),
        realtime=realtime,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    show_result(play, as_json=as_json, force=force, plot=plot, html=html)

"""`balance replay`."""

from functools import partial
from typing import Annotated

from typer import Exit, Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result
from balance.cli.streams import FAILED


def replay(
    source: options.Source,
    index: Annotated[
        int, Option(metavar="N", help="Which game of the simulation, counted from 0.")
    ] = 0,
    seed: options.Seed = 0,
    stream: Annotated[
        str, Option(metavar="NAME", help="Whose games: simulation, search or confirmation.")
    ] = "simulation",
    hands: Annotated[
        list[str] | None,
        Option(
            "--hand",
            metavar="CARDS",
            help="A seat's cards in place of the deal, top first: 3,2,A. Give one for each seat.",
        ),
    ] = None,
    seat: Annotated[
        int | None, Option(metavar="N", help="Show only what this seat saw, in a game with rules.")
    ] = None,
    settings: options.Settings = None,
    start: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="For a trial's game: a setting as the search began."),
    ] = None,
    in_full: Annotated[bool, Option("--all", help="Show the middle of a long game too.")] = False,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show one game, step by step."""
    experiment = balance.load(source, settings=settings or ())
    play = partial(
        balance.replay,
        experiment,
        index,
        seed=seed,
        hands=hands or None,
        stream=stream,
        seat=seat,
        start=start or (),
    )
    shown = show_result(
        lambda progress: play(), as_json=as_json, force=force, plot=plot, in_full=in_full
    )
    if shown._stopped:
        raise Exit(FAILED)

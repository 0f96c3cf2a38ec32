"""`balance replay`."""

from typing import Annotated

from typer import Option

from balance.cli.options import Force, Json, PlotFile, Seed, Settings, Source
from balance.cli.outputs import plot_file
from balance.cli.streams import console, print_json


def replay(
    source: Source,
    index: Annotated[
        int, Option(metavar="N", help="Which game of the simulation, counted from 0.")
    ] = 0,
    seed: Seed = 0,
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
    settings: Settings = None,
    in_full: Annotated[bool, Option("--all", help="Show the middle of a long game too.")] = False,
    plot: PlotFile = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Show one game, step by step."""
    from balance import api
    from balance.report.replays import print_story

    experiment = api.load(source, settings=settings or ())
    with plot_file(plot, (), force) as draw:
        result = api.replay(experiment, index, seed=seed, hands=hands or None, stream=stream)
        draw(result)
    if as_json:
        print_json(result.to_json())
    else:
        print_story(console(), result._heading, result._story, in_full=in_full)

"""`balance tournament`."""

from typing import Annotated

from typer import Option

from balance.cli.options import (
    Force,
    Jobs,
    Json,
    PageFile,
    PlotFile,
    Scheduler,
    Seed,
    Settings,
    Source,
)
from balance.cli.outputs import page_file, plot_file
from balance.cli.progress import progress_bar
from balance.cli.streams import console, print_json


def tournament(
    source: Source = "pit",
    players: Annotated[
        list[str] | None,
        Option(
            "--player",
            metavar="NAME",
            help="Seat a built-in player, or your own as mine.py:Mine. May be repeated.  "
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
    settings: Settings = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    html: PageFile = None,
    plot: PlotFile = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Rank Pit players.

    Seats rotate, and each deal is played from every seat.
    """
    from balance import api
    from balance.report.tournaments import print_tournament

    experiment = api.load(source, settings=settings or ())
    with (
        plot_file(plot, None, force) as draw,
        page_file(html, force) as write_page,
        progress_bar() as progress,
    ):
        result = api.tournament(
            experiment,
            games,
            players=players or (),
            realtime=realtime,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
        draw(result)
        write_page(result)
    if as_json:
        print_json(result.to_json())
    else:
        print_tournament(console(), result._record)

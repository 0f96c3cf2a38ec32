"""`balance compare`."""

from typing import Annotated

from typer import Argument

from balance.cli.options import (
    Charts,
    Force,
    Games,
    Jobs,
    Json,
    PageFile,
    PlotFile,
    Scheduler,
    Seed,
    Settings,
)
from balance.cli.outputs import page_file, plot_file
from balance.cli.progress import progress_bar
from balance.cli.streams import console, print_json


def compare(
    a: Annotated[str, Argument(metavar="A", help="A preset, an experiment file or a run folder.")],
    b: Annotated[str, Argument(metavar="B", help="Another, to set against it.")],
    games: Games = None,
    settings: Settings = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    html: PageFile = None,
    plot: PlotFile = None,
    charts: Charts = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Show how two designs differ, and what that does.

    --set changes both designs.
    """
    from balance import api
    from balance.report.comparisons import print_comparison

    first, second = (api.load(source, settings=settings or ()) for source in (a, b))
    with (
        plot_file(plot, charts, force) as draw,
        page_file(html, force) as write_page,
        progress_bar() as progress,
    ):
        result = api.compare(
            first, second, games, seed=seed, jobs=jobs, scheduler=scheduler, progress=progress
        )
        draw(result)
        write_page(result)
    if as_json:
        print_json(result.to_json())
    else:
        print_comparison(console(), result._record)

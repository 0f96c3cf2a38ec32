"""`balance simulate`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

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
    Source,
    Targets,
)
from balance.cli.outputs import output_file, page_file, plot_file
from balance.cli.progress import progress_bar
from balance.cli.streams import FAILED, console, print_json


def simulate(
    source: Source,
    games: Games = None,
    check: Annotated[
        bool,
        Option(
            "--check",
            help="Exit with 1 unless every target is met. Without --games, play until all are "
            "decided.",
        ),
    ] = False,
    settings: Settings = None,
    targets: Targets = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write one row a game.")] = None,
    html: PageFile = None,
    plot: PlotFile = None,
    charts: Charts = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Measure one design."""
    from balance import api
    from balance.report.terminal import print_simulation
    from balance.runs.games import write_games_csv

    experiment = api.load(source, settings=settings or (), targets=targets or ())
    with (
        output_file(csv, force) as file,
        plot_file(plot, charts, force) as draw,
        page_file(html, force) as write_page,
        progress_bar() as progress,
    ):
        result = api.simulate(
            experiment,
            games,
            check=check,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
        draw(result)
        write_page(result)
        if file:
            with closing(result._rows()) as rows:
                write_games_csv(file, rows)
    if as_json:
        print_json(result.to_json())
    else:
        print_simulation(console(), experiment, result._measurement, seed)
    if check and not result.met:
        raise Exit(FAILED)

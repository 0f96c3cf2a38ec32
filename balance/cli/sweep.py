"""`balance sweep`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.cli.options import (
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
)
from balance.cli.outputs import output_file, page_file, plot_file
from balance.cli.progress import progress_bar
from balance.cli.streams import console, print_json


def sweep(
    source: Source,
    over: Annotated[
        list[str],
        Argument(
            metavar="KEY=VALUES",
            help="One or two of war_size=0..6, counts.Fire=4..16:2, pickup=shuffled,reserve and "
            "the like, for at most 400 designs in all.",
        ),
    ],
    metrics: Annotated[
        list[str] | None,
        Option(
            "--metric",
            metavar="NAME",
            help="Keep only this metric. May be repeated.  [default: show those with targets]",
        ),
    ] = None,
    games: Games = None,
    settings: Settings = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write one row a design.")] = None,
    html: PageFile = None,
    plot: PlotFile = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Measure a design at each value of one or two keys."""
    from balance import api
    from balance.report.sweeps import print_sweep, sweep_rows
    from balance.runs.spreadsheet import csv_text

    experiment = api.load(source, settings=settings or ())
    with (
        output_file(csv, force) as file,
        plot_file(plot, (), force) as draw,
        page_file(html, force) as write_page,
        progress_bar() as bar,
    ):
        result = api.sweep(
            experiment,
            over,
            games,
            metrics=metrics or (),
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=bar,
        )
        draw(result)
        write_page(result)
        if file:
            rows = sweep_rows(result._record)
            file.write(csv_text([rows[0], *(row.values() for row in rows)]).encode())
    if as_json:
        print_json(result.to_json())
    else:
        print_sweep(console(), result._record)

"""`balance sweep`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import balance
from balance.cli import options
from balance.cli.outputs import show_result


def sweep(
    source: options.Source,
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
    games: options.Games = None,
    settings: options.Settings = None,
    targets: options.Targets = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write one row a design.")] = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Measure a design at each value of one or two keys."""
    experiment = balance.load(source, settings=settings or (), targets=targets or ())
    play = partial(
        balance.sweep,
        experiment,
        over,
        games,
        metrics=metrics or (),
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    show_result(play, as_json=as_json, force=force, plot=plot, html=html, csv=csv)

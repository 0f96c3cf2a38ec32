"""`balance tradeoff`."""

from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

import balance
from balance.cli import options
from balance.cli.outputs import show_run, with_files
from balance.cli.streams import FAILED, print_json


def tradeoff(
    source: options.Source,
    metric: Annotated[
        str, Argument(metavar="METRIC", help="The figure to make better, such as matchup_gap.")
    ],
    goal: Annotated[
        str | None,
        Option(metavar="WAY", help="low or high.  [default: toward its band; low for a gap]"),
    ] = None,
    trials: options.Trials = None,
    settings: options.Settings = None,
    targets: options.Targets = None,
    across: options.Across = None,
    max_changes: options.MaxChanges = None,
    max_cost: options.MaxCost = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show the best value of one metric at each change cost.

    The other targets are held. Exits with 1 if no design was found that meets them.
    """
    experiment = balance.load(
        source,
        settings=settings or (),
        targets=targets or (),
        across=across or (),
        max_changes=max_changes,
        max_cost=max_cost,
    )
    search = partial(
        balance.tradeoff,
        experiment,
        metric,
        trials,
        goal=goal,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        out=out,
        force=force,
    )
    result = with_files(search, force=force, plot=plot, html=html)
    if as_json:
        print_json(result.to_json())
    else:
        show_run(result, as_json=False)
    if not result.met:
        raise Exit(FAILED)

"""`balance tradeoff`."""

from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

import balance
from balance.cli import options
from balance.cli.outputs import show_run
from balance.cli.searching import Resume, Seed, resumable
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
    timeout: options.Timeout = None,
    seed: Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    resume: Resume = False,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show the best value of one metric with a few changes, and at each change cost.

    The points by cost hold the other targets. Exits with 1 if no design was found that meets them.
    """
    from balance.experiment.loading import to_resume

    experiment = balance.load(
        to_resume(source, out) if resume else source,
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
        out=out,
        force=force,
        resume=resume,
    )
    unstored = {"timeout": timeout, "jobs": jobs, "scheduler": scheduler}
    result = resumable(search, unstored, force=force, plot=plot, html=html)
    if as_json:
        print_json(result.to_json())
    else:
        show_run(result, as_json=False)
    if not result.met:
        raise Exit(FAILED)

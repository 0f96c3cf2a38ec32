"""`balance tune`."""

from functools import partial
from typing import Annotated

from typer import Option

import balance
from balance.cli import options
from balance.cli.searching import Resume, Seed, show_search


def tune(
    source: options.Source,
    trials: options.Trials = None,
    settings: options.Settings = None,
    targets: options.Targets = None,
    across: options.Across = None,
    max_changes: options.MaxChanges = None,
    max_cost: options.MaxCost = None,
    sampler: Annotated[
        str | None, Option(metavar="NAME", help="guided, tpe or random.  [default: guided]")
    ] = None,
    timeout: options.Timeout = None,
    seed: Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    resume: Resume = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Find the smallest change that meets every target.

    Exits with 1 if the best design found does not meet them all.
    """
    from balance.experiment.loading import to_resume

    source = to_resume(source, out) if resume else source
    experiment = balance.load(
        source,
        settings=settings or (),
        targets=targets or (),
        across=across or (),
        max_changes=max_changes,
        max_cost=max_cost,
    )
    search = partial(
        balance.tune,
        experiment,
        trials,
        seed=seed,
        sampler=sampler,
        out=out,
        force=force,
        resume=resume,
    )
    unstored = {"timeout": timeout, "jobs": jobs, "scheduler": scheduler}
    show_search(search, unstored, as_json=as_json, experiment=experiment)

"""`balance revise`."""

from functools import partial
from typing import Annotated

from typer import Option

import balance
from balance.cli import options
from balance.cli.searching import Resume, show_search


def revise(
    run: options.Run = None,
    veto: Annotated[
        list[int] | None,
        Option(metavar="N", help="Leave this change's setting as it was. May be repeated."),
    ] = None,
    keep: Annotated[
        list[int] | None, Option(metavar="N", help="Make this change. May be repeated.")
    ] = None,
    pick: Annotated[int, Option(metavar="N", help="The fix whose changes are meant.")] = 1,
    relax: Annotated[
        str | None,
        Option(
            metavar="KEY", help="Give up a limit or target that RUN tried, such as max_changes."
        ),
    ] = None,
    trials: options.Trials = None,
    settings: options.Settings = None,
    targets: options.Targets = None,
    across: options.Across = None,
    max_changes: options.MaxChanges = None,
    max_cost: options.MaxCost = None,
    timeout: options.Timeout = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same run.  [default: RUN's]")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    resume: Resume = False,
    html: options.PageFile = None,
    plot: options.PlotFile = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Search again, with some of a run's changes vetoed or kept.

    Changes count from the run's original design, and earlier vetoes still hold.
    Exits with 1 if the best design found does not meet every target.
    """
    search = partial(
        balance.revise,
        run,
        trials,
        veto=veto or (),
        keep=keep or (),
        pick=pick,
        relax=relax,
        settings=settings or (),
        targets=targets or (),
        across=across or (),
        max_changes=max_changes,
        max_cost=max_cost,
        seed=seed,
        out=out,
        force=force,
        resume=resume,
    )
    unstored = {"timeout": timeout, "jobs": jobs, "scheduler": scheduler}
    show_search(search, unstored, as_json=as_json, force=force, plot=plot, html=html)

"""`balance tune`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import balance
from balance.base.errors import ClusterError, TimeUp
from balance.base.shell import command_line
from balance.cli import options
from balance.cli.outputs import show_run
from balance.cli.progress import progress_bar
from balance.cli.streams import FAILED, console, tell


def tune(
    source: options.Source,
    trials: Annotated[
        int | None,
        Option(metavar="N", help="Designs to try, in all.  [default: 500, or 100 with a learner]"),
    ] = None,
    settings: options.Settings = None,
    targets: options.Targets = None,
    across: options.Across = None,
    max_changes: options.MaxChanges = None,
    max_cost: options.MaxCost = None,
    sampler: Annotated[
        str | None, Option(metavar="NAME", help="guided, tpe or random.  [default: guided]")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="End after about this long.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same run.  [default: 0]")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run's folder.  [default: new, in results/]")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Carry on, or start, the run at --out.")
    ] = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Find the smallest change that meets every target.

    Exits with 1 if the best design found does not meet them all.
    """
    from balance.experiment.loading import to_resume
    from balance.report.terminal import print_plan

    source = to_resume(source, out) if resume else source
    experiment = balance.load(
        source,
        settings=settings or (),
        targets=targets or (),
        across=across or (),
        max_changes=max_changes,
        max_cost=max_cost,
    )
    folder: Path | None = None

    def announce(started: Path) -> None:
        nonlocal folder
        folder = started
        print_plan(console(stderr=as_json), experiment)

    try:
        with progress_bar() as progress:
            run = balance.tune(
                experiment,
                trials,
                seed=seed,
                sampler=sampler,
                timeout=timeout,
                jobs=jobs,
                scheduler=scheduler,
                out=out,
                force=force,
                resume=resume,
                progress=progress,
                on_start=announce,
            )
    except (KeyboardInterrupt, ClusterError, TimeUp) as stop:
        if folder:
            timeout = None if isinstance(stop, TimeUp) else timeout  # it was too short
            command = _resume(
                folder, trials=trials, timeout=timeout, jobs=jobs, scheduler=scheduler
            )
            tell(f"Stopped. Finished trials are kept; carry on with: {command}")
        raise
    show_run(run, as_json=as_json)
    if not run.met:
        raise Exit(FAILED)


def _resume(folder: Path, **unstored: object) -> str:
    """The run knows its experiment, seed and sampler, but not these options."""
    from balance.runs import layout

    words = ["balance", "tune", str(folder / layout.EXPERIMENT)]
    for name, value in unstored.items():
        words += [] if value is None else [f"--{name}", str(value)]
    return command_line([*words, "--out", str(folder), "--resume"])

"""Searching for a better design."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from balance.api.arguments import (
    Arguments,
    Source,
    budgeted,
    checked,
    experiment_of,
    loaded,
    log,
    warn_about,
    warn_of_hopeless_targets,
    warn_of_idle_targets,
)
from balance.base.errors import TimeUp, blaming
from balance.base.progress import Progress, silent
from balance.base.shell import command_line
from balance.experiment.loading import to_resume
from balance.experiment.model import Experiment
from balance.runs import layout
from balance.runs.stored import Run
from balance.search.outcome import SearchOptions, SearchOutcome
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.finding_files import files_opened_by
from balance.simulation.measurement import views_of
from balance.stats.streams import Stream

if TYPE_CHECKING:
    from balance.runs.revisions import Inheritance


def tune(
    source: Experiment | Source,
    trials: int | None = None,
    *,
    max_changes: int | None = None,
    max_cost: float | None = None,
    seed: int | None = None,
    sampler: str | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Source | None = None,
    force: bool = False,
    resume: bool = False,
    progress: Progress = silent,
    on_start: Callable[[Path], None] | None = None,
) -> Run:
    """Search for the cheapest design that meets every target, and store the run.

    `seed` and `sampler` are 0 and "guided" unless given, or the run's own when resuming.
    `timeout` bounds the whole call, in seconds, and the run says what it left unfinished.
    `on_start` gets the run's folder once all input is accepted, before the first trial.
    """
    given = checked(trials=trials, seed=seed, sampler=sampler, timeout=timeout, jobs=jobs)
    deadline = given.deadline_from_now()
    if resume and isinstance(source, str | os.PathLike):
        source = to_resume(os.fspath(source), None if out is None else Path(out))
    source = budgeted(loaded(source), max_changes, max_cost)
    experiment = experiment_of(source, needs_targets=True, deadline=deadline)
    check_searchable(experiment)
    warn_if_tuned(experiment)
    return stored_search(
        experiment,
        given,
        out=out,
        force=force,
        resume=resume,
        scheduler=scheduler,
        deadline=deadline,
        progress=progress,
        on_start=on_start,
    )


def check_searchable(experiment: Experiment) -> None:
    with blaming(experiment.source):
        experiment.across.check_not_searched(experiment.game, experiment.space)
        experiment.space.check_feasible()


def warn_if_tuned(experiment: Experiment) -> None:
    file = Path(experiment.source)
    if file.name in layout.FIXES and (file.parent / layout.MANIFEST).exists():
        log.warning(
            "this search starts from the tuned design in %s, so its changes, their cost and "
            '"current" count from there. To count from the original design, use `%s`, or give '
            "its %s as the source.",
            file,
            command_line(["balance", "revise", file.parent]),
            layout.EXPERIMENT,
        )


def options_for(experiment: Experiment, given: Arguments) -> SearchOptions:
    usual = experiment.judge.workload(experiment.design).default_trials
    trials = given.trials if "trials" in given.model_fields_set else usual
    return SearchOptions(trials, given.seed, given.sampler, given.timeout)


def stored_search(
    experiment: Experiment,
    given: Arguments,
    *,
    out: Source | None,
    force: bool,
    scheduler: str | None,
    progress: Progress,
    on_start: Callable[[Path], None] | None = None,
    deadline: float | None = None,
    resume: bool = False,
    inheritance: "Inheritance | None" = None,
) -> Run:
    # Optuna and the charts take longer to import than a simulation takes to run.
    from balance.report.pages.run import write_report
    from balance.runs.folder import start_run
    from balance.search import tuning
    from balance.search.grounds import grounded

    with (
        connected(scheduler) as cluster,
        files_opened_by(experiment.game, experiment.design, deadline) as opened_files,
        start_run(
            None if out is None else Path(out),
            experiment,
            options_for(experiment, given),
            opened_files,
            force=force,
            resume=resume,
            keep={"seed", "sampler"} - given.model_fields_set,
            inheritance=inheritance,
        ) as started,
    ):
        if on_start:
            on_start(started.path)
        warn_about(experiment)
        warn_of_hopeless_targets(experiment)
        warn_of_idle_targets(experiment)
        simulator = Simulator(experiment.judge, given.jobs, progress, cluster, deadline)

        def search(experiment: Experiment, simulator: Simulator) -> SearchOutcome:
            options, journal = started.options, started.journal
            return tuning.tune(experiment, options, simulator, journal, started.lessons)

        experiment, outcome = grounded(search, started.experiment, simulator, started.options.seed)
        stream, ends = Stream(started.options.seed), (outcome.baseline, outcome.best.measurement)
        before, after = (views_of(experiment.judge, each, stream) for each in ends)
        audit = None
        if experiment.game.info.has_rules and not ends[1].is_unfounded:
            from balance.api import auditing

            auditor, design = replace(simulator, game=experiment.game), ends[1].design
            try:
                audit, charts = auditing.for_a_run(auditor, design, started.options.seed)
                after = (*after, *charts)
            except TimeUp:
                outcome = replace(outcome, unfinished=(*outcome.unfinished, "audit"))
        run = replace(started, experiment=experiment).finish(outcome, [before, after], audit)
        write_report(run)
    return run

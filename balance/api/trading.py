"""What each change cost can buy of one metric."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.api.arguments import Source, budgeted, checked, loaded, warn_about
from balance.api.tuning import check_searchable, options_for, warn_if_tuned
from balance.base.errors import InputError, blaming
from balance.base.progress import Progress, silent
from balance.experiment.loading import to_resume
from balance.experiment.model import Experiment
from balance.experiment.surveying import check_targets, surveyed
from balance.experiment.targets import one_metric
from balance.runs.stored import Run, record_of
from balance.search.goals import Goal
from balance.search.outcome import Direction, SearchOutcome
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.finding_files import files_opened_by
from balance.stats.metrics import MetricName

if TYPE_CHECKING:
    import pandas as pd


class Tradeoff(Run):
    """A stored run whose fixes are the points of a trade-off, cheapest first."""

    def to_json(self) -> dict[str, Any]:
        """What `balance tradeoff --json` prints."""
        summary = self.summary
        notes = {key: summary["tradeoff"][key] for key in ("metric", "goal", "complete")}
        return {
            "game": summary["game"],
            "run": summary["run"],
            **notes,
            "by_changes": summary.get("by_changes", []),
            "points": summary["fixes"],
            "unfinished": summary["unfinished"],
        }

    def table(self) -> "pd.DataFrame":
        """A row for each point, under the number that `pick` takes."""
        import pandas as pd

        summary = record_of(self).summary
        assert summary.tradeoff
        rows = [
            (number, fix.change_cost, figure.value, figure.low, figure.high, list(fix.changes))
            for number, fix in enumerate(summary.fixes, 1)
            if (figure := fix.figure(summary.tradeoff.figures[number - 1]))
        ]
        columns = ["point", "change_cost", "value", "low", "high", "changes"]
        return pd.DataFrame(rows, columns=columns)


def tradeoff(
    source: Experiment | Source,
    metric: str,
    trials: int | None = None,
    *,
    goal: str | None = None,
    max_changes: int | None = None,
    max_cost: float | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Source | None = None,
    force: bool = False,
    resume: bool = False,
    progress: Progress = silent,
    on_start: Callable[[Path], None] | None = None,
) -> Tradeoff:
    """Find the best value of a metric at each change cost, with the other targets held.

    Best is nearest to the metric's band, or least for a gap, unless `goal` is "low" or "high".
    `seed`, `timeout`, `resume` and `on_start` are as for `tune`.
    """
    given = checked(trials=trials, seed=seed, timeout=timeout, jobs=jobs)
    deadline, folder = given.deadline_from_now(), None if out is None else Path(out)
    if goal not in (None, Direction.LOW, Direction.HIGH):
        raise InputError(f"must be low or high, not {goal!r}", "goal")
    name = MetricName(metric)
    if resume and isinstance(source, str | os.PathLike):
        source = to_resume(os.fspath(source), folder)
    experiment = surveyed(budgeted(loaded(source), max_changes, max_cost), deadline, also=[name])
    check_targets(experiment)
    with blaming(experiment.source):
        aim = goal_of(experiment, name, goal)
    check_searchable(experiment)
    warn_if_tuned(experiment)
    experiment = without_bands_on(experiment, name)

    from balance.report.pages.run import write_report
    from balance.runs.folder import start_run
    from balance.search.grounds import grounded
    from balance.search.tradeoff import trade_off

    options = replace(options_for(experiment, given), tradeoff=name, goal=aim.direction)
    keep = {"seed"} - given.model_fields_set
    with (
        connected(scheduler) as cluster,
        files_opened_by(experiment.game, experiment.design, deadline) as opened_files,
        start_run(
            folder, experiment, options, opened_files, force=force, resume=resume, keep=keep
        ) as started,
    ):
        if on_start:
            on_start(started.path)
        warn_about(experiment)
        experiment, options = started.experiment, started.options
        simulator = Simulator(experiment.judge, given.jobs, progress, cluster, deadline)

        def search(experiment: Experiment, simulator: Simulator) -> SearchOutcome:
            held = without_bands_on(experiment, name)
            return trade_off(held, aim, options, simulator, started.journal)

        experiment, outcome = grounded(search, experiment, simulator, options.seed)
        finished = replace(started, experiment=without_bands_on(experiment, name))
        run = finished.finish(outcome, [(), ()], None)
        write_report(run)
    return Tradeoff(run.path, record_of(run))


def goal_of(experiment: Experiment, name: MetricName, asked: str | None) -> Goal:
    metric = one_metric(name, experiment.catalogue)
    metrics = [m for m in experiment.judge.metrics(experiment.design) if m.name.under("") == name]
    bands = [each for each in experiment.targets if each.metric.under("") == name]
    if not (asked or metric.is_gap or bands):
        problem = "has no target to come near. Give it one with --target, or add --goal low or high"
        raise InputError(problem, name)
    return Goal(Direction(asked or ("low" if metric.is_gap else "band")), metrics, bands)


def without_bands_on(experiment: Experiment, name: MetricName) -> Experiment:
    """The experiment with no target on a figure, in any unit. Its bands stay, to be stored."""
    metrics = experiment.catalogue.present
    same = {each.name for each in metrics.values() if each.figure == metrics[name].figure}
    held = (each for each in experiment.targets if each.metric.under("") not in same)
    return replace(experiment, targets=tuple(held))

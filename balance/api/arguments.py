"""What the public functions take: a source, and numbers that are checked once."""

import logging
import os
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral

from pydantic import Field

from balance.base.errors import InputError
from balance.base.validation import Choice, Model, Strict, validated
from balance.base.words import listed
from balance.experiment.grid import Axes
from balance.experiment.loading import load_experiment
from balance.experiment.model import Experiment
from balance.experiment.overrides import Overrides
from balance.experiment.surveying import check_targets, surveyed
from balance.experiment.targets import Catalogue
from balance.runs.originals import tell_of_copies
from balance.search.outcome import SamplerName, SearchOptions
from balance.space.budget import Budget
from balance.stats.metrics import Metric, MetricName, Unit
from balance.stats.streams import Purpose
from balance.stats.targets import Target

MOST_GAMES = 10**10
MOST_TRIALS = 10**6
MOST_JOBS = 1_024
LARGEST_SEED = 2**53 - 1  # the largest whole number that every JSON reader keeps exactly

PLAYER_EXAMPLE = '"mine.py:Mine" for Pit; for rules, name one of STRATEGIES'

Source = str | os.PathLike[str]

log = logging.getLogger("balance")


class Arguments(Strict):
    games: int | None = Field(None, ge=1, le=MOST_GAMES)
    seat: int | None = Field(None, ge=1)
    index: int = Field(0, ge=0, le=LARGEST_SEED)
    trials: int = Field(SearchOptions.trials, ge=1, le=MOST_TRIALS)
    seed: int = Field(SearchOptions.seed, ge=0, le=LARGEST_SEED)
    sampler: Choice[SamplerName] = SearchOptions.sampler
    stream: Choice[Purpose] = Purpose.SIMULATION
    jobs: int | None = Field(None, ge=1, le=MOST_JOBS)
    timeout: float | None = Field(None, gt=0)

    def deadline_from_now(self) -> float | None:
        return None if self.timeout is None else time.monotonic() + self.timeout


def load(
    source: Source,
    *,
    settings: Overrides = (),
    targets: Overrides = (),
    across: Axes = (),
    max_changes: int | None = None,
    max_cost: float | None = None,
) -> Experiment:
    """Read a preset, an experiment file or a run folder's best design.

    `settings` and `targets` do what `--set` and `--target` do: `{"counts.Fire": 9}`,
    `{"median_turns": "120..180", "holder_gap": None}`. `across` is `{"players": [2, 3, 4]}`.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(not_a_file(source, '"mine.py"'))
    for value in settings.values() if isinstance(settings, Mapping) else ():
        for each in value if isinstance(value, list | tuple) else [value]:
            if callable(each):
                raise InputError(not_a_file(each, PLAYER_EXAMPLE), source="settings")
    return budgeted(load_experiment(source, settings, targets, across), max_changes, max_cost)


def budgeted(experiment: Experiment, max_changes: int | None, max_cost: float | None) -> Experiment:
    """The experiment with each limit that is given in place of its own."""
    if not (given := _checked(Budget, max_changes=max_changes, max_cost=max_cost).entries):
        return experiment
    return experiment.with_tables(budget=experiment.space.tables.budget.model_copy(update=given))


def not_a_file(thing: object, example: str) -> str:
    what = type(thing).__name__
    if callable(thing):
        what = "class" if isinstance(thing, type) else "function"
    return (
        f"expected the name of a file, not a {what}. Games and players run in worker processes, "
        f"so save yours in a Python file, and give its path, as in {example}."
    )


def checked(**arguments: object) -> Arguments:
    return _checked(Arguments, **arguments)


def _checked(model: type[Model], **arguments: object) -> Model:
    given = {
        # numpy's integers are whole numbers too; True is not.
        name: int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
        for name, value in arguments.items()
        if value is not None
    }
    return validated(model, given, "")


def several(names: Iterable[str]) -> list[str]:
    """A name on its own is one name, not its letters."""
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def loaded(source: Experiment | Source) -> Experiment:
    """The experiment that a command was given. This runs none of the user's Python."""
    experiment = source if isinstance(source, Experiment) else load(source)
    tell_of_copies(experiment)
    return experiment


def experiment_of(
    source: Experiment | Source, *, needs_targets: bool = False, deadline: float | None = None
) -> Experiment:
    """Ready to play, which may run the user's Python."""
    experiment = surveyed(loaded(source), deadline)
    if needs_targets:
        check_targets(experiment)
    if needs_targets and not experiment.targets:
        problem = "there are none to meet. Add one, such as --target median_minutes=10..15"
        raise InputError(problem, "targets", experiment.source)
    return experiment


def note_as_written(command: str, *experiments: Experiment, varied: Collection[str] = ()) -> None:
    """Tell the user that a command plays the design as written, and ignores `[across]`."""
    axes = {key: each.across.axes[key] for each in experiments for key in each.across.axes}
    if keys := [key for key in axes if len(axes[key]) > 1 and key not in varied]:
        log.info(
            "`%s` plays a design as [design] has it, not under each condition of [across]. "
            "To choose one, --set %s.",
            command,
            listed(keys),
        )


def warn_about(*experiments: Experiment) -> None:
    warnings = (text for each in experiments for text in each.judge.warnings(each.design))
    for warning in dict.fromkeys(warnings):
        log.warning("%s", warning)


def warn_of_hopeless_targets(experiment: Experiment) -> None:
    def problem(target: Target, metric: Metric) -> str | None:
        is_one_value = target.top in (0, target.bottom) or target.min == 1
        if metric.unit is Unit.RATE and not metric.exact and is_one_value:
            return "no number of games can show a rate to be exactly one value. Widen the band."
        return None

    _warn_of_targets(experiment, problem)


def warn_of_idle_targets(experiment: Experiment) -> None:
    """Warn of bands that hold every value that their metric can take."""

    def problem(target: Target, metric: Metric) -> str | None:
        least, most = metric.span
        if target.bottom > least or target.top < most:
            return None
        ends = [] if target.min is None else [f"below {least:.4g}"]
        ends += [] if target.max is None else [f"above {most:.4g}"]
        rate = metric.unit is Unit.RATE and target.max is not None
        hint = f' If you mean {target.max:g}%, write "{target.max:g}%".' if rate else ""
        return f"no design can miss this band, since the figure is never {' or '.join(ends)}.{hint}"

    _warn_of_targets(experiment, problem)


def _warn_of_targets(
    experiment: Experiment, problem: Callable[[Target, Metric], str | None]
) -> None:
    """Warn once for a family, of a problem that every design of the search would have."""
    catalogue, found = Catalogue(experiment.judge, experiment.design, experiment.space), {}
    for target in experiment.targets:
        metric = catalogue.present.get(target.metric)
        if metric and problem(target, metric):
            found[MetricName(target.family or target.metric).under("")] = problem(
                target, catalogue.reachable[metric.name]
            )
    for name, text in found.items():
        if text:
            log.warning("%s: %s", name, text)

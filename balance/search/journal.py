"""The Optuna study on disk: a journal with one line for each finished trial.

A trial's value is its change cost, and each target is a constraint.
"""

import copy
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import optuna
from optuna.distributions import BaseDistribution
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage
from optuna.trial import FrozenTrial

from balance.base.errors import InputError
from balance.base.files import writing_to
from balance.search.parameters import point_of, settings
from balance.search.racing import Observation, Trial
from balance.space.knobs import Knob
from balance.stats.intervals import Estimate
from balance.workers.interrupts import ctrl_c_held_back

STUDY_NAME = "balance"
ANSWER = "answer"
GAMES = "games played"  # no metric has a space in its name before the dot
GAMES_UNDER = "games played under each condition"
ERROR = "error raised"
LEADS = "parts of {}"
# optuna-dashboard greys out trials that miss, but reads only Optuna's older list of constraints.
DASHBOARD_CONSTRAINTS = "constraints"


class _NoLock(JournalFileOpenLock):
    """No lock at all: the run's folder has one, and Optuna's would go stale after a kill."""

    def acquire(self) -> bool:
        return True

    def release(self) -> None:
        pass


class Journal:
    """Writes each trial while the next is proposed. `wait`, or leaving `with`, waits for that."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        with quiet_optuna(), writing_to(path), _blaming_damage(path):
            _cut_torn_line(path)
            storage = JournalStorage(JournalFileBackend(str(path), _NoLock(str(path))))
            if STUDY_NAME in optuna.get_all_study_names(storage):
                self._study = optuna.load_study(study_name=STUDY_NAME, storage=storage)
            else:
                self._study = optuna.create_study(study_name=STUDY_NAME, storage=storage)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.shutdown()
        self.wait()

    def trials(self, knobs: Sequence[Knob]) -> list[tuple[FrozenTrial, Trial]]:
        with _blaming_damage(self._path):
            stored = [_without_dashboard_mark(each) for each in self._study.get_trials(False)]
            return [(each, as_trial(each, knobs)) for each in stored]

    def mark_answer(self, number: int, *, met: bool) -> None:
        """Optuna's own best trial is the cheapest that its few games did not rule out."""
        answer = {"trial": number, "met": met}
        self.wait()
        is_stored = number < len(self._study.get_trials(False))  # a joined fix is no one trial
        if is_stored and self._study.user_attrs.get(ANSWER) != answer:
            with writing_to(self._path), ctrl_c_held_back():
                self._study.set_user_attr(ANSWER, answer)

    def append(self, trial: FrozenTrial) -> None:
        marked = _with_dashboard_mark(trial)
        with ctrl_c_held_back():
            self.wait()
            self._writing = self._writer.submit(self._study.add_trial, marked)

    def wait(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            with writing_to(self._path):
                writing.result()


@contextmanager
def quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


def as_stored(
    trial: Trial, knobs: Sequence[Knob], space: dict[str, BaseDistribution], began: datetime
) -> FrozenTrial:
    observed = trial.observed
    notes: dict[str, Any] = {GAMES: observed.games}
    notes |= {name: _stored(estimate) for name, estimate in observed.estimates.items()}
    if observed.games_under:
        notes[GAMES_UNDER] = dict(observed.games_under)
    if observed.error:
        notes[ERROR] = observed.error
    for gap, leads in observed.leads.items():
        notes[LEADS.format(gap)] = {name: _stored(each) for name, each in leads.items()}
    stored = optuna.create_trial(
        value=float(trial.cost),
        params=settings(knobs, trial.point),
        distributions=space,
        user_attrs=notes,
        constraints=dict(observed.misses),
    )
    stored.number, stored.datetime_start = trial.number, began
    return stored


def as_trial(stored: FrozenTrial, knobs: Sequence[Knob]) -> Trial:
    """The search knows a trial only in this form, so a resumed search knows just as much."""
    notes: dict[str, Any] = stored.user_attrs
    misses = dict(stored.constraints)
    estimates = {name: _estimate(*notes[name]) for name in misses if name in notes}
    leads = {
        gap: {name: _estimate(*each) for name, each in notes[LEADS.format(gap)].items()}
        for gap in misses
        if LEADS.format(gap) in notes
    }
    error, games_under = notes.get(ERROR, ""), notes.get(GAMES_UNDER, {})
    observed = Observation(notes[GAMES], estimates, misses, leads, error, games_under)
    return Trial(stored.number, point_of(knobs, stored.params), stored.values[0], observed)


def _with_dashboard_mark(trial: FrozenTrial) -> FrozenTrial:
    marked = copy.copy(trial)
    misses = any(miss > 0 for miss in trial.constraints.values())
    marked.system_attrs = trial.system_attrs | {DASHBOARD_CONSTRAINTS: [float(misses)]}
    return marked


def _without_dashboard_mark(trial: FrozenTrial) -> FrozenTrial:
    plain = copy.copy(trial)
    plain.system_attrs = dict(trial.system_attrs)
    plain.system_attrs.pop(DASHBOARD_CONSTRAINTS, None)
    return plain


def _stored(estimate: Estimate) -> list[float | str]:
    """JSON has no infinity and no NaN, so those are stored as text."""
    figures = (estimate.value, estimate.low, estimate.high)
    return [each if math.isfinite(each) else str(each) for each in figures]


def _estimate(value: float | str, low: float | str, high: float | str) -> Estimate:
    return Estimate(float(value), float(low), float(high))


def _cut_torn_line(path: Path) -> None:
    """A kill or a full disk can leave half a line, and writing after it would spoil the rest."""
    data = path.read_bytes() if path.exists() else b""
    if data and not data.endswith(b"\n"):
        os.truncate(path, data.rfind(b"\n") + 1)


@contextmanager
def _blaming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AssertionError) as error:
        problem = f"this run is damaged: {path.name} cannot be read ({error!r})."
        raise InputError(problem, source=str(path.parent)) from error

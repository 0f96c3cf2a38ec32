"""revision.json: how a run revises another, and the trials that it learns from."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from pydantic import ConfigDict

from balance.runs import layout
from balance.runs.schema import Revision, Stored
from balance.runs.stored import damaged, read_stored
from balance.search import parameters
from balance.search.journal import Journal
from balance.search.leaderboard import Lessons
from balance.search.racing import Observation, Trial
from balance.space.knobs import Knob, Value
from balance.stats.intervals import Estimate

Interval = tuple[float, float, float]  # the value, then its ends


class _EarlierTrial(Stored):
    model_config = ConfigDict(allow_inf_nan=True, ser_json_inf_nan="strings")

    settings: dict[str, Value]
    cost: float
    games: int
    estimates: dict[str, Interval]
    misses: dict[str, float]
    leads: dict[str, dict[str, Interval]]

    @classmethod
    def of(cls, trial: Trial, knobs: Sequence[Knob]) -> Self:
        def intervals(estimates: Mapping[str, Estimate]) -> dict[str, Interval]:
            return {name: (each.value, each.low, each.high) for name, each in estimates.items()}

        observed = trial.observed
        return cls(
            settings=parameters.settings(knobs, trial.point),
            cost=trial.cost,
            games=observed.games,
            estimates=intervals(observed.estimates),
            misses=dict(observed.misses),
            leads={gap: intervals(each) for gap, each in observed.leads.items()},
        )

    def trial(self, number: int, knobs: Sequence[Knob]) -> Trial:
        def estimates(intervals: Mapping[str, Interval]) -> dict[str, Estimate]:
            return {name: Estimate(*each) for name, each in intervals.items()}

        leads = {gap: estimates(each) for gap, each in self.leads.items()}
        observed = Observation(self.games, estimates(self.estimates), self.misses, leads)
        return Trial(number, parameters.point_of(knobs, self.settings), self.cost, observed)


class Inheritance(Stored):
    """What a revision takes from the earlier run, copied so that it resumes without it."""

    revision: Revision
    first: tuple[dict[str, Value], ...]
    trials: tuple[_EarlierTrial, ...]

    @classmethod
    def of(cls, revision: Revision, lessons: Lessons, knobs: Sequence[Knob]) -> Self:
        return cls(
            revision=revision,
            first=tuple(parameters.settings(knobs, point) for point in lessons.first),
            trials=tuple(_EarlierTrial.of(trial, knobs) for trial in lessons.trials),
        )

    def lessons(self, folder: Path, knobs: Sequence[Knob]) -> Lessons:
        try:
            trials = [each.trial(number, knobs) for number, each in enumerate(self.trials)]
            return Lessons(trials, [parameters.point_of(knobs, each) for each in self.first])
        except (KeyError, ValueError, TypeError) as error:
            raise damaged(folder / layout.REVISION, error) from error


def inheritance_in(folder: Path) -> Inheritance | None:
    file = folder / layout.REVISION
    return read_stored(file, Inheritance) if os.path.lexists(file) else None


def trials_known_to(folder: Path, knobs: Sequence[Knob]) -> list[Trial]:
    """The trials that a run learnt from, and then its own."""
    inherited = inheritance_in(folder)
    trials = list(inherited.lessons(folder, knobs).trials) if inherited else []
    if (folder / layout.JOURNAL).exists():
        with Journal(folder / layout.JOURNAL) as journal:
            trials += [trial for _, trial in journal.trials(knobs)]
    return trials

"""Measuring every design along one or two keys."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, BinaryIO

from balance.api.arguments import (
    Source,
    checked,
    experiment_of,
    loaded,
    note_as_written,
    several,
    warn_about,
)
from balance.api.outputs import Described
from balance.auditing.judging import judge_design, usual_games
from balance.base.errors import UnplayableError, unknown
from balance.base.progress import Progress, part_of, silent
from balance.base.tables import written
from balance.base.words import counted, listed
from balance.experiment.grid import Axes, grid
from balance.experiment.model import Experiment
from balance.experiment.surveying import asked_of
from balance.model.figures import Marked, Shown, label
from balance.model.views import Curves, DesignViews, Figure, Line
from balance.report.description import (
    Description,
    Key,
    PageFrame,
    Remarks,
    ResultTable,
)
from balance.report.findings import finding, metric_shown
from balance.runs.records import judged, measured, metric_notes
from balance.runs.schema import Judged, Measured, MetricNote
from balance.runs.spreadsheets import csv_text
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.measurement import Measurement
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Verdict, severity

if TYPE_CHECKING:
    import pandas as pd

METRICS_SHOWN_WITHOUT_TARGETS = 4
TASK = "Sweeping"


@dataclass(frozen=True)
class Sweep(Described):
    """A design for each value of one key, or each pairing of two, measured."""

    experiment: Experiment = field(repr=False)
    seed: int
    games: int
    _cells: Sequence[tuple[Mapping[str, Any], Measured]] = field(repr=False)  # with their settings
    _targets: Sequence[Sequence[Judged]] = field(repr=False)  # by cell
    _notes: Mapping[str, MetricNote] = field(repr=False)  # the metrics that are kept
    _shown: Sequence[str] = field(repr=False)  # those of them that are printed and plotted
    _errors: Mapping[int, str] = field(repr=False)  # by cell, for those that are unplayable

    def table(self) -> "pd.DataFrame":
        """One row a design. `NAME:low` and `NAME:high` are the interval of the metric NAME."""
        import pandas as pd

        table = pd.DataFrame(self._rows())
        return table.astype(dict.fromkeys(table.columns[len(self._keys) + 1 :], float))

    def to_json(self) -> dict[str, Any]:
        """What `balance sweep --json` prints."""
        kept: dict[str, Any] = {"design": True, "challenge": True, "metrics": set(self._notes)}
        return {
            "game": self.experiment.game.info.name,
            "seed": self.seed,
            "games": self.games,
            "keys": self._keys,
            "cells": [
                {
                    "settings": dict(settings),
                    **each.model_dump(mode="json", include=kept),
                    "targets": [target.model_dump(mode="json") for target in self._targets[at]],
                    "verdict": _worst(self._targets[at]),
                    **({"unplayable": self._errors[at]} if at in self._errors else {}),
                }
                for at, (settings, each) in enumerate(self._cells)
            ],
        }

    @property
    def _keys(self) -> list[str]:
        return list(self._cells[0][0])

    def _describe(self) -> Description:
        game, keys = self.experiment.game.info.title, self._keys
        rows: list[list[str | Shown]] = [
            [
                *map(written, settings.values()),
                *([_worst(targets) or ""] if any(self._targets) else []),
                *(self._figure(figures, name, targets) for name in self._shown),
            ]
            for (settings, figures), targets in zip(self._cells, self._targets, strict=True)
        ]
        verdict = ["Verdict"] if any(self._targets) else []
        header = [*map(Key, keys), *verdict, *map(Key, self._shown)]
        table = ResultTable(
            "Every design", header, rows, after_charts=True, naming_columns=len(keys)
        )
        title = f"How {game} changes with {listed([label(key, capital=False) for key in keys])}."
        return Description(
            f"{game}: {counted(self.games, 'game')} of each design, seed {self.seed}",
            [
                Remarks([*self._tally(), *self._failed_challenges()]),
                replace(table, note="In brackets are 95% intervals.", only="terminal"),
                replace(table, note="Under each figure is its 95% interval.", only="page"),
            ],
            PageFrame("Sweep", title, self.seed, {"": self.experiment}, keys),
        )

    def _figure(self, figures: Measured, name: str, targets: Sequence[Judged]) -> Shown:
        note = self._notes[name]
        if not (target := next((each for each in targets if each.metric == name), None)):
            return metric_shown(figures, name, note)
        shown = finding(figures.figure(name), target, note, target.verdict).shown
        return Marked(shown.value, shown.interval, verdict=target.verdict)

    def _tally(self) -> list[str]:
        verdicts = list(map(_worst, self._targets))
        met, undecided = verdicts.count(Verdict.MET), verdicts.count(Verdict.UNDECIDED)
        undecided -= sum(not e.challenge.held for _, e in self._cells if e.challenge)
        rest = f", and {undecided} undecided, which more --games may settle" * (undecided > 0)
        line = f"Designs that meet every target: {met} of {len(verdicts)}{rest}."
        errors = [f"Unplayable, with {self._named(at)}: {why}" for at, why in self._errors.items()]
        return [line, *errors] if any(verdicts) else errors

    def _named(self, cell: int) -> str:
        return listed([f"{key} = {written(value)}" for key, value in self._cells[cell][0].items()])

    def _failed_challenges(self) -> list[str]:
        challenges = (each.challenge for _, each in self._cells)
        failed = [each.reason for each in challenges if each and not each.held]
        return [f"No verdict on {counted(len(failed), 'design')}. {failed[0]}"] if failed else []

    def _views(self) -> DesignViews:
        """A number runs across rather than a choice, and otherwise the key with more values."""
        values = {
            key: {written(each[key]): each[key] for each, _ in self._cells} for key in self._keys
        }
        numeric = {
            key: all(type(v) in (int, float) for v in values[key].values()) for key in values
        }
        across, *others = sorted(values, key=lambda key: (not numeric[key], -len(values[key])))
        choices = () if numeric[across] else tuple(values[across])

        def lines(metric: str) -> tuple[Line, ...]:
            points: dict[str, dict[float, Figure]] = {}
            for settings, figures in self._cells:
                name = "".join(f"{key} = {written(settings[key])}" for key in others)
                x = choices.index(written(settings[across])) if choices else settings[across]
                points.setdefault(name, {})[x] = figures.metrics.get(
                    metric, Figure(None, None, None)
                )
            return tuple(Line(name, tuple(sorted(each.items()))) for name, each in points.items())

        curves = [
            Curves(
                key=metric,
                title=f"{label(metric)} by {label(across, capital=False)}",
                caption=f"{self._notes[metric].meaning}. Bars are 95% intervals.",
                axis=label(metric),
                unit=self._notes[metric].unit,
                across=label(across),
                lines=lines(metric),
                choices=choices,
            )
            for metric in self._shown
        ]
        return {"": curves}

    def _write_csv(self, file: BinaryIO) -> None:
        rows = self._rows()
        file.write(csv_text([rows[0], *(row.values() for row in rows)]).encode())

    def _rows(self) -> list[dict[str, Any]]:
        """A row for each cell: its settings, then each metric with the ends of its interval."""
        rows = []
        for settings, figures in self._cells:
            row = {**settings, "games": figures.games}
            for name in self._notes:
                figure = figures.metrics.get(name, Figure(None, None, None))
                row |= {name: figure.value, f"{name}:low": figure.low, f"{name}:high": figure.high}
            rows.append(row)
        return rows


def sweep(
    source: Experiment | Source,
    over: Axes,
    games: int | None = None,
    *,
    metrics: Iterable[str] = (),
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Measure each design of `over`, such as `{"war_size": range(7)}`, as `simulate` would."""
    given = checked(games=games, seed=seed, jobs=jobs)
    unplayed = loaded(source)
    whole = experiment_of(unplayed)
    experiment = whole.alone()
    game, cells = experiment.game, grid(whole, over)
    note_as_written("sweep", whole, varied=cells[0].settings)
    plays = [_experiment_for(unplayed, cell.design) for cell in cells]
    cells = [replace(cell, design=each.design) for cell, each in zip(cells, plays, strict=True)]
    _chosen(metrics, _notes_of(plays))
    warn_about(*(replace(experiment, design=cell.design) for cell in cells))
    count, stream = given.games or usual_games(experiment), Stream(given.seed)
    results, verdicts, errors = [], list[Sequence[Judged]](), dict[int, str]()
    with connected(scheduler) as cluster:
        for number, cell in enumerate(cells):
            simulator = Simulator(game, given.jobs, part_of(progress, number, len(cells)), cluster)
            try:
                plays[number], found = judge_design(simulator, plays[number], stream, count, TASK)
            except UnplayableError as error:
                errors[number], found = str(error), Measurement(cell.design, Tally(), {})
                if cell.design == experiment.design or len(errors) == len(cells):
                    raise
            results.append((cell.settings, measured(game, found)))
            verdicts.append(() if number in errors else judged(plays[number], found))
    notes = _notes_of(plays)
    chosen = _chosen(metrics, notes)
    targeted = [target.metric for targets in verdicts for target in targets]
    telling = [each.name for at in plays for each in at.game.metrics(at.design) if each.telling]
    usual = dict.fromkeys([*(targeted or list(notes)[:METRICS_SHOWN_WITHOUT_TARGETS]), *telling])
    shown = list(chosen or usual)
    return Sweep(experiment, given.seed, count, results, verdicts, chosen or notes, shown, errors)


def _experiment_for(unplayed: Experiment, design: Any) -> Experiment:
    """Designs may differ in their options, and in whether their seats are one team."""
    game = unplayed.game
    with suppress(UnplayableError):  # which its games will show again
        game = game.asked_for(asked_of(unplayed)).surveyed(unplayed.across.as_played(game, design))
    return unplayed.for_design(game, design)


def _notes_of(plays: Iterable[Experiment]) -> dict[str, MetricNote]:
    return {k: v for each in plays for k, v in metric_notes(each.game, [each.design]).items()}


def _worst(targets: Iterable[Judged]) -> Verdict | None:
    return max((each.verdict for each in targets), key=severity, default=None)


def _chosen(metrics: Iterable[str], notes: Mapping[str, MetricNote]) -> dict[str, MetricNote]:
    names = several(metrics)
    for name in names:
        if name not in notes:
            raise unknown("metric", str(name), notes)
    return {name: notes[name] for name in names}

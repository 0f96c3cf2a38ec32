"""Measuring one design."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, BinaryIO

from balance.api.arguments import Source, checked, experiment_of, warn_about, warn_of_idle_targets
from balance.api.outputs import Described
from balance.auditing.judging import judge_design, usual_games
from balance.base.progress import Progress, silent
from balance.base.tables import TomlTable
from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.experiment.set_ups import whole_table
from balance.experiment.surveying import check_targets
from balance.model.challenge import Challenge
from balance.model.figures import Shown
from balance.model.game import Columns
from balance.model.views import DesignViews
from balance.report.condition_table import condition_table
from balance.report.conditions import binding_sentences, tightest_targets
from balance.report.description import (
    Description,
    Faint,
    Key,
    PageFrame,
    Remarks,
    ResultTable,
    Verdicts,
)
from balance.report.findings import MOST_MEMBERS_LISTED, finding, metric_shown
from balance.runs.records import headline_estimates, judged, measured_under, metric_notes, worst
from balance.runs.schema import Judged, Measured, MetricNote
from balance.runs.spreadsheets import games_frame, write_games_csv
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.measurement import Measurement, omissions_of, views_of
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName
from balance.stats.streams import Stream
from balance.stats.targets import Verdict

if TYPE_CHECKING:
    import pandas as pd

MEMBERS_AT_EACH_END = 8


@dataclass(frozen=True)
class Simulation(Described):
    """One design, measured."""

    experiment: Experiment = field(repr=False)
    seed: int
    _measurement: Measurement = field(repr=False)
    _simulator: Simulator = field(repr=False, compare=False)

    @property
    def games(self) -> int:
        return self._measurement.games

    @property
    def design(self) -> TomlTable:
        return whole_table(self.experiment.game, self.experiment.design)

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        return headline_estimates(self.experiment, self._measurement)

    @property
    def verdicts(self) -> Mapping[str, Verdict]:
        return {each.metric: each.verdict for each in self._worst_verdicts()}

    @property
    def met(self) -> bool:
        return self._measurement.meets(self.experiment.targets)

    def to_json(self) -> dict[str, Any]:
        """What `balance simulate --json` prints."""
        game, targets = self.experiment.game, self._worst_verdicts()
        return {
            "game": game.info.name,
            "seed": self.seed,
            **measured_under(self.experiment, self._measurement).model_dump(mode="json"),
            "targets": [each.model_dump(mode="json") for each in targets],
            "caveats": self._caveats(),
        }

    def games_table(self) -> "pd.DataFrame":
        """One row a game. Rows are not kept, so the same games are played again."""
        with closing(self._rows()) as rows:
            return games_frame(rows)

    def _describe(self) -> Description:
        game, design = self.experiment.judge, self.experiment.design
        notes = metric_notes(game, [design])
        figures = measured_under(self.experiment, self._measurement)
        present = {name: note for name, note in notes.items() if figures.figure(name)}
        failed = self._failed_challenge()
        targets = tightest_targets(figures) or judged(self.experiment, self._measurement)
        verdicts = [
            (each, note, finding(figures.figure(each.metric), each, note, each.verdict))
            for each in targets
            for note in [notes[each.metric]]
        ]
        return Description(
            f"{game.info.title}: {counted(self.games, 'game')}, seed {self.seed}",
            [
                Remarks([failed.reason, "So no figure here can be relied on."] if failed else []),
                *(_by_condition if figures.across else _metric_tables)(figures, present),
                Verdicts(verdicts, only="page" if figures.across else None),
                Remarks(binding_sentences(figures, notes), "Conditions"),
                Remarks([*self._caveats(), *omissions_of(game, self._measurement)], "Bear in mind"),
                Remarks(game.assumptions(design), "The figures assume", only="terminal"),
            ],
            PageFrame("Simulation", self._title(), self.seed, {"": self.experiment}),
        )

    def _worst_verdicts(self) -> tuple[Judged, ...]:
        return worst(judged(self.experiment, self._measurement))

    def _caveats(self) -> list[str]:
        return list(self._measurement.caveats(self.experiment.targets))

    def _failed_challenge(self) -> Challenge | None:
        return self._measurement.challenge if self._measurement.is_unfounded else None

    def _title(self) -> str:
        game, verdicts = self.experiment.game.info.title, list(self.verdicts.values())
        if failed := self._failed_challenge():
            return f"{failed.claim}, so there is no verdict on {game}."
        if not verdicts:
            return f"How {game} plays."
        met, undecided = verdicts.count(Verdict.MET), verdicts.count(Verdict.UNDECIDED)
        rest = f", with {undecided} undecided" if undecided else ""
        return f"{game} meets {met} of {counted(len(verdicts), 'target')}{rest}."

    def _views(self) -> DesignViews:
        return {"": views_of(self.experiment.judge, self._measurement, Stream(self.seed))}

    def _write_csv(self, file: BinaryIO) -> None:
        with closing(self._rows()) as rows:
            write_games_csv(file, rows)

    def _rows(self) -> Generator[Columns, None, None]:
        design, games = self.experiment.design, range(self.games)
        closed = self._simulator.cluster
        with connected(closed.address if closed else None) as cluster:
            simulator = replace(self._simulator, cluster=cluster)
            yield from simulator.rows(design, Stream(self.seed), games, "Listing games")


def _metric_tables(figures: Measured, notes: Mapping[str, MetricNote]) -> list[ResultTable]:
    shown = {name: metric_shown(figures, name, note) for name, note in notes.items()}
    brief = [
        (name, shown[name].value, Faint(shown[name].interval))
        if name in shown
        else (Faint(name), "", "")
        for name in _abridged(figures, notes)
    ]
    explained = [(Key(name), notes[name].meaning, each) for name, each in shown.items()]
    header = ["Metric", "Meaning", "Value"]
    return [
        ResultTable("", ["Metric", "Value", "Interval"], brief, only="terminal"),
        ResultTable("Every metric", header, explained, after_charts=True, only="page"),
    ]


def _abridged(figures: Measured, names: Iterable[str]) -> Iterator[str]:
    """The names to print. A long family shows only its highest and lowest, around a remark."""
    for _, family in groupby(names, lambda name: MetricName(name).family):
        members = list(family)
        if len(members) > MOST_MEMBERS_LISTED:
            members.sort(key=lambda name: -(figures.metrics[name].value or 0))
            between = len(members) - 2 * MEMBERS_AT_EACH_END
            remark = f"… {between:,} more between; see --html or --json"
            members[MEMBERS_AT_EACH_END:-MEMBERS_AT_EACH_END] = [remark]
        yield from members


def _by_condition(figures: Measured, notes: Mapping[str, MetricNote]) -> list[ResultTable]:
    labels, cells = [each.label for each in figures.across], dict[str, dict[str, str | Shown]]()
    # The condition with the most metrics sets their order, so a family stays together.
    sizes = {each.label: len(each.metrics) for each in figures.across}
    for name in sorted(map(MetricName, notes), key=lambda name: -sizes[name.condition]):
        row = cells.setdefault(name.under(""), dict.fromkeys(labels, ""))
        row[name.condition] = metric_shown(figures, name, notes[name])
    rows = [[Key(name), *row.values()] for name, row in cells.items()]
    return [
        ResultTable("Every metric", ["Metric", *labels], rows, after_charts=True, naming_columns=1),
        condition_table(figures, notes),
    ]


def simulate(
    source: Experiment | Source,
    games: int | None = None,
    *,
    check: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Simulation:
    """Measure one design. With `check` and no `games`, play until every target is decided."""
    given = checked(games=games, seed=seed, jobs=jobs)
    experiment, stream = experiment_of(source, needs_targets=check), Stream(given.seed)
    check_targets(experiment)
    with connected(scheduler) as cluster:
        simulator = Simulator(experiment.judge, given.jobs, progress, cluster)
        warn_about(experiment)
        if check:
            warn_of_idle_targets(experiment)
        games = given.games or (None if check else usual_games(experiment))
        experiment, measurement = judge_design(simulator, experiment, stream, games)
    return Simulation(
        experiment, given.seed, measurement, replace(simulator, game=experiment.judge)
    )

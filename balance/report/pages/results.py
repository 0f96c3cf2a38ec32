"""The pages of a simulation, a sweep, a comparison and a tournament."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.base.tables import written
from balance.base.words import counted, listed
from balance.experiment.model import Experiment
from balance.report import comparisons, tournaments
from balance.report.comparisons import ComparisonRecord, difference_shown, entry_shown
from balance.report.figures import Shown, label, show
from balance.report.findings import reading
from balance.report.pages.gauges import Gauge, gauge
from balance.report.pages.rendering import Designs, render, sections
from balance.report.sweeps import SweepRecord
from balance.report.tournaments import TournamentRecord
from balance.runs import records
from balance.runs.schema import Measured, MetricNote
from balance.simulation.measurement import Measurement
from balance.stats.targets import Verdict
from balance.version import __version__


@dataclass(frozen=True)
class Subject:
    """What was played."""

    heading: str
    seed: int
    experiments: Mapping[str, Experiment]  # by the design's name; one on its own needs none
    views: Designs


@dataclass(frozen=True)
class Table:
    heading: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Shown]]
    note: str = ""


def simulation_page(subject: Subject, measurement: Measurement) -> str:
    (experiment,) = subject.experiments.values()
    game = experiment.game
    notes = records.metric_notes(game, [experiment.design])
    measured, targets = records.measured(game, measurement), records.judged(experiment, measurement)
    gauges = [
        gauge(
            each, note, {"": reading(measured.metrics.get(each.metric), each, note, each.verdict)}
        )
        for each in targets
        for note in [notes[each.metric]]
    ]
    verdicts = [target.verdict for target in targets]
    met, undecided = verdicts.count(Verdict.MET), verdicts.count(Verdict.UNDECIDED)
    rest = f", with {undecided} undecided" if undecided else ""
    title = f"{game.info.title} meets {met} of {counted(len(targets), 'target')}{rest}."
    rows = [
        (label(name), note.meaning, _shown(measured, name, note)) for name, note in notes.items()
    ]
    table = Table("Every metric", ["Metric", "Meaning", "Value"], rows)
    title = title if targets else f"How {game.info.title} plays."
    return _page("Simulation", title, subject, gauges=gauges, closing=[table])


def sweep_page(subject: Subject, record: SweepRecord) -> str:
    (experiment,) = subject.experiments.values()
    rows: list[list[str | Shown]] = [
        [
            ", ".join(map(written, settings.values())),
            *(_shown(measured, name, record.notes[name]) for name in record.shown),
        ]
        for settings, measured in record.cells
    ]
    header = [", ".join(map(label, record.keys)), *map(label, record.shown)]
    table = Table("Every design", header, rows, "Under each figure is its 95% interval.")
    keys = listed([label(key, capital=False) for key in record.keys])
    title = f"How {experiment.game.info.title} changes with {keys}."
    return _page("Sweep", title, subject, closing=[table], varied=record.keys)


def comparison_page(subject: Subject, record: ComparisonRecord) -> str:
    keys = [[label(key), *map(entry_shown, pair)] for key, pair in record.keys.items()]
    clear: list[list[str | Shown]] = []
    rest: list[list[str | Shown]] = []
    for name, note in record.notes.items():
        effect = record.effects.get(name)
        row: list[str | Shown] = [label(name)]
        row += [_shown(side, name, note) for side in (record.a, record.b)]
        row += [difference_shown(effect, note), effect.direction] if effect else ["", ""]
        (clear if effect and effect.direction in ("higher", "lower") else rest).append(row)
    header = ["Metric", "A", "B", "B − A", "B is"]
    title = f"B differs clearly from A in {len(clear)} of {counted(len(record.effects), 'metric')}."
    return _page(
        "Comparison",
        title,
        subject,
        remarks=[] if keys else ["The designs are the same, so any difference is chance."],
        opening=[
            Table("What differs", ["Setting", "A", "B"], keys),
            Table("What that does", header, clear, comparisons.FOOTNOTE),
        ],
        closing=[Table("The other metrics", header, rest, "" if clear else comparisons.FOOTNOTE)],
    )


def tournament_page(subject: Subject, record: TournamentRecord) -> str:
    ranking = record.ranking
    leaders = [each.player for each in ranking.standings if each.best_rank == 1]
    if len(leaders) == 1:
        title = f"{leaders[0]} ranks first."
    else:
        title = f"These games cannot tell which of {listed(leaders)} ranks first."
    table = Table("Standings", *tournaments.standings(record), tournaments.footnote(ranking))
    remarks = [*tournaments.remarks(record), *tournaments.faults(ranking)]
    if record.realtime:
        remarks.append("Games in real time vary from run to run, whatever the seed.")
    return _page("Tournament", title, subject, remarks=remarks, opening=[table])


def _shown(measured: Measured, name: str, note: MetricNote) -> Shown:
    return show(measured.metrics.get(name), note.unit, exact=note.exact)


def _page(
    kind: str,
    title: str,
    subject: Subject,
    *,
    remarks: Sequence[str] = (),
    gauges: Sequence[Gauge] = (),
    opening: Sequence[Table] = (),
    closing: Sequence[Table] = (),
    varied: Sequence[str] = (),
) -> str:
    """The `opening` tables come before the charts, and the `closing` ones after."""
    experiments = subject.experiments
    warnings = (text for each in experiments.values() for text in each.game.warnings(each.design))
    return render(
        "result.html",
        kind=kind,
        title=title,
        subject=subject,
        remarks=[*remarks, *dict.fromkeys(warnings)],
        gauges=gauges,
        opening=opening,
        sections=sections(subject.views),
        closing=closing,
        varied=varied,
        assumptions={
            name: each.game.assumptions(each.design) for name, each in experiments.items()
        },
        version=__version__,
    )

"""Plans, runs and simulations in the terminal. All text goes through Text, so none is markup."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.report import advice
from balance.report.figures import band, show
from balance.report.findings import evidence_sentence, reading, target_rows, verdict_sentence
from balance.report.printing import new_table, print_list, print_table, stacked
from balance.runs import layout, records
from balance.runs.stored import Run, RunRecord, last_changed, record_of
from balance.simulation.measurement import Measurement
from balance.stats.targets import Verdict

_VERDICT_STYLES = {Verdict.MET: "green", Verdict.MISSED: "bold red", Verdict.UNDECIDED: "yellow"}
_FILES = {"Report": layout.PAGE, "Best design": layout.BEST, "Trials": layout.TRIALS}


def print_plan(console: Console, experiment: Experiment) -> None:
    """The targets and limits in force, before a search starts."""
    notes = records.metric_notes(experiment.game, [experiment.design])
    console.print(Text(f"Tuning {experiment.game.info.title}", "bold"))
    targets = (
        f"{target.metric}: {band(target.min, target.max, notes[target.metric].unit)}"
        for target in experiment.targets
    )
    print_list(console, "Targets", targets)
    print_list(console, "What may change", experiment.space().limits())
    console.print()


def print_run(console: Console, run: Run) -> None:
    record = record_of(run)
    console.print(Text(verdict_sentence(record), "bold green" if run.met else "bold red"))
    print_list(console, f"Changes (cost {run.change_cost:,.10g})", run.changes)
    table = new_table("Target", "Band", "Before", "After", "Verdict")
    for row in target_rows(record):
        before, after = stacked(row.before.shown), stacked(row.after.shown)
        verdict = _verdict(row.after.verdict)
        table.add_row(Text(row.target.metric), Text(row.band), before, after, verdict)
    print_table(console, table)
    console.print(Text(f"\n{evidence_sentence(record)} Intervals hold at 95% or more.", "dim"))
    print_list(console, "The figures assume", record.details.best.assumptions)
    print_list(console, "What stands in the way", advice.obstacles(record))
    relaxations = (f"{what}: {result}" for what, result in advice.relaxations(record))
    print_list(console, "What relaxing would buy", relaxations)
    reasons = new_table("Why each change is there", "Without it")
    for change, effects in advice.reasons(record):
        reasons.add_row(Text(change), Text("\n".join(effects)))
    print_table(console, reasons)
    _print_menu(console, record)
    console.print(Text("\nFiles", "bold"))
    for label, name in _FILES.items():
        if (run.path / name).exists():
            # A path that is broken over lines cannot be clicked or copied.
            console.print(Text(f"  {label:<12} {run.path / name}"), soft_wrap=True)


def print_simulation(
    console: Console, experiment: Experiment, measurement: Measurement, seed: int
) -> None:
    game = experiment.game
    notes = records.metric_notes(game, [experiment.design, measurement.design])
    figures = records.measured(game, measurement).metrics
    heading = f"{game.info.title}: {counted(measurement.games, 'game')}, seed {seed}"
    console.print(Text(heading, "bold"))
    metrics = new_table("Metric", "Value", "Interval")
    for name, figure in figures.items():
        shown = show(figure, notes[name].unit, exact=notes[name].exact)
        metrics.add_row(Text(name), Text(shown.value), Text(shown.interval, "dim"))
    print_table(console, metrics)
    targets = new_table("Target", "Band", "Value", "Interval", "Verdict")
    for target in records.judged(experiment, measurement):
        note = notes[target.metric]
        shown = reading(figures.get(target.metric), target, note, target.verdict).shown
        cells = [target.metric, band(target.min, target.max, note.unit), shown.value]
        targets.add_row(*map(Text, cells), Text(shown.interval, "dim"), _verdict(target.verdict))
    print_table(console, targets)
    print_list(console, "The figures assume", game.assumptions(measurement.design))


def print_runs(console: Console, runs: Sequence[Run]) -> None:
    table = new_table("Run", "Game", "Date", "Trials", "Cost", "Targets")
    for run in runs:
        summary = record_of(run).summary
        met = sum(target.verdict is Verdict.MET for target in summary.targets)
        date = f"{last_changed(run).astimezone():%b %d}"
        cells = [str(run.path), summary.game, date, summary.trials, f"{run.change_cost:.10g}"]
        verdict = Text(f"{met}/{len(summary.targets)} met", "green" if run.met else "bold red")
        table.add_row(*(Text(str(cell)) for cell in cells), verdict)
    console.print(table)


def _print_menu(console: Console, record: RunRecord) -> None:
    fixes = record.summary.fixes
    for number, fix in enumerate(fixes[1:], 2):
        print_list(console, f"Or fix {number}: {advice.fix_title(fix)}", fix.changes)
    if note := advice.menu_note(record):
        console.print(Text(f"\n{note}", "dim"))


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict, _VERDICT_STYLES[verdict])

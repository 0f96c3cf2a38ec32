"""A run in the terminal: its plan, its summary, and its line in a list of runs."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.model.figures import band, with_conditions
from balance.report import advice
from balance.report.by_changes import changes_table
from balance.report.condition_table import run_conditions
from balance.report.findings import (
    ending_sentences,
    evidence_sentence,
    telling_rows,
    timeout_sentences,
    verdict_sentence,
)
from balance.report.first_out import first_out_sentences
from balance.report.next_step import Step, known_steps, next_step
from balance.report.printing import Entry, new_table, print_list, print_table, print_wide_table
from balance.report.steering import revise_advice, revision_rows
from balance.report.tradeoff import TradeoffReport
from balance.runs import layout, records
from balance.runs.stored import Run, RunRecord, last_changed, record_of
from balance.stats.metrics import MetricName
from balance.stats.targets import Verdict

MOST_UNPLAYABLE_PRINTED = 5
_FILES = {"Report": layout.PAGE, "Best design": layout.BEST, "Trials": layout.TRIALS}


def print_plan(console: Console, experiment: Experiment) -> None:
    """The targets and limits in force, before a search starts."""
    notes = records.metric_notes(experiment.judge, [experiment.design])
    notes |= records.member_notes(experiment)
    console.print(Text(f"Tuning {experiment.game.info.title}", "bold"))
    labels = [each.label for each in experiment.across.conditions]
    conditions: dict[str, set[str]] = {}
    for each in (each for each in experiment.targets if each.metric in notes):
        name = MetricName(each.family or each.metric).under("")
        line = f"{name}: {band(each.min, each.max, notes[each.metric].unit)}"
        conditions.setdefault(line, set()).add(each.metric.condition)
    targets = (
        line if len(some) >= len(labels) else f"{line}, {with_conditions(*sorted(some))}"
        for line, some in conditions.items()
    )
    print_list(console, "Targets", targets)
    print_list(console, "Under each of", labels)
    print_list(console, "What may change", experiment.space.every_limit())
    console.print()


def print_run(console: Console, run: Run) -> None:
    record = record_of(run)
    console.print(Text(verdict_sentence(record), "bold green" if run.met else "bold red"))
    _print_by_changes(console, record)
    if report := TradeoffReport.of(record):
        _print_tradeoff(console, record, report)
    else:
        _print_search(console, run, record)
    _print_unplayable(console, advice.unplayable(record))
    console.print(Text("\nFiles", "bold"))
    for label, name in _FILES.items():
        if (run.path / name).exists() and not (report and name == layout.BEST):
            # A path that is broken over lines cannot be clicked or copied.
            console.print(Text(f"  {label:<12} {run.path / name}"), soft_wrap=True)


def _print_unplayable(console: Console, designs: Sequence[tuple[str, str]]) -> None:
    if designs:
        console.print(Text("\nUnplayable designs, which the search set aside", "bold"))
    for changes, error in designs[:MOST_UNPLAYABLE_PRINTED]:
        console.print(Text(f"  - {changes}"))
        console.print(Text(f"    {error}"), soft_wrap=True)  # its command is for copying
    if rest := designs[MOST_UNPLAYABLE_PRINTED:]:
        console.print(Text(f"  The report names {len(rest):,} more."))


def _print_by_changes(console: Console, record: RunRecord) -> None:
    if table := changes_table(record):
        columns = 5 if record.summary.targets else 4
        header = ["Changes", table.metric, "Cost", "What to change", "Other targets"]
        rows: list[list[Entry]] = [
            [str(row.most), row.shown, row.cost, "\n".join(row.what), "\n".join(row.verdicts)]
            for row in table.rows
        ]
        print_table(console, header[:columns], (row[:columns] for row in rows))
        console.print(Text(f"\n{table.note}\n", "dim"))


def _print_step(console: Console, heading: str, step: Step | None) -> None:
    if step:
        console.print(Text(f"\n{heading}", "bold"))
        console.print(Text(step.sentence))
        for number, change in enumerate(step.changes, 1):
            console.print(Text(f"{number:>3}. {change}"))
        console.print(Text(f"  {step.command}"), soft_wrap=True)


def _print_tradeoff(console: Console, record: RunRecord, report: TradeoffReport) -> None:
    def changes(texts: Sequence[str]) -> str:
        return "\n".join(f"{at}. {text}" for at, text in enumerate(texts, 1)) or "none"

    for sentence in (*report.sentences(), *timeout_sentences(record)):
        console.print(Text(sentence))
    rows = ((str(e.number), e.cost, e.qualified, changes(e.fix.changes)) for e in report.points)
    print_table(console, ["Point", "Cost", report.notes.metric, "Changes"], rows)
    console.print(Text(f"\n{report.evidence} Intervals hold at 95% or more.", "dim"))
    for sentence, command in report.commands():
        _print_command(console, sentence, command)
    _print_step(console, "Next step", next_step(record))


def _print_command(console: Console, sentence: str, command: str) -> None:
    console.print(Text(f"\n{sentence}"))
    console.print(Text(f"  {command}"), soft_wrap=True)


def _print_search(console: Console, run: Run, record: RunRecord) -> None:
    for sentence in (*advice.leading_targets(record), *ending_sentences(record)):
        console.print(Text(sentence))
    _print_step(console, "Next step", step := next_step(record))
    heading = "Changes" if run.met else "Changes in the nearest design"
    print_list(console, f"{heading} (cost {run.change_cost:,.10g})", run.changes, numbered=True)
    rows = ((what, "\n".join(lines)) for what, lines in revision_rows(record.summary).items())
    print_table(console, ["Against the last run", ""], rows)
    listed, untold = telling_rows(record)
    targets = (
        (row.target.metric, row.band, row.before.shown, row.after.shown, row.after.verdict)
        for row in listed
    )
    if record.summary.best.across:
        print_wide_table(console, run_conditions(record))
    else:
        print_table(console, ["Target", "Band", "Before", "After", "Verdict"], targets)
    for at, sentence in enumerate(first_out_sentences(record)):
        console.print(Text(sentence if at else f"\n{sentence}"))
    for sentence in untold:
        console.print(Text(sentence, "dim"))
    console.print(Text(f"\n{evidence_sentence(record)} Intervals hold at 95% or more.", "dim"))
    print_list(console, "Bear in mind", record.summary.caveats)
    print_list(console, "The figures assume", record.details.best.assumptions)
    print_list(console, "What stands in the way", advice.obstacles(record))
    relaxations = (f"{what}: {result}" for what, result in advice.relaxations(record))
    print_list(console, "What relaxing would buy", relaxations)
    for other in (each for each in known_steps(record) if each != step):
        _print_step(console, "Or", other)
    reasons = ((change, "\n".join(effects)) for change, effects in advice.reasons(record))
    print_table(console, ["Why each change is there", "Without it"], reasons)
    _print_menu(console, record)
    if audit := record.summary.audit:
        is_headed = not audit.answers or not audit.findings  # it failed, or found no fault
        told = [audit.headline, *audit.findings] if is_headed else audit.findings
        print_list(console, "The audit of this design", told)
    if again := revise_advice(record):
        _print_command(console, *again)


def print_runs(console: Console, runs: Sequence[Run]) -> None:
    rows: list[list[Entry]] = []
    for run in runs:
        summary = record_of(run).summary
        met = sum(target.verdict is Verdict.MET for target in summary.targets)
        date = f"{last_changed(run).astimezone():%b %d}"
        cells = [str(run.path), summary.game, date, summary.trials, f"{run.change_cost:.10g}"]
        verdict = Text(f"{met}/{len(summary.targets)} met", "green" if run.met else "bold red")
        if summary.tradeoff:
            verdict = Text(f"{counted(len(summary.fixes), 'point')} of {summary.tradeoff.metric}")
        if (challenge := summary.best.challenge) and not challenge.held:
            verdict = Text(challenge.claim, "bold red")
        rows.append([*map(str, cells), verdict])
    console.print(new_table(["Run", "Game", "Date", "Trials", "Cost", "Targets"], rows))


def _print_menu(console: Console, record: RunRecord) -> None:
    fixes = record.summary.fixes
    for number, fix in enumerate(fixes[1:], 2):
        print_list(console, f"Or fix {number}: {advice.fix_title(fix)}", fix.changes, numbered=True)
    if note := advice.menu_note(record):
        console.print(Text(f"\n{note}", "dim"))
    if second := advice.menu_command(record):
        _print_command(console, *second)

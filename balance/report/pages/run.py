"""report.html, from a run's stored files alone."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from balance.base.files import write_whole
from balance.model.figures import label
from balance.report import advice
from balance.report.by_changes import changes_table
from balance.report.charts import charts_of
from balance.report.condition_table import run_conditions
from balance.report.conditions import tightest_targets
from balance.report.effects import effect_notes, effect_rows
from balance.report.findings import (
    AFTER,
    BEFORE,
    TargetRow,
    ending_sentences,
    evidence_sentence,
    run_views,
    telling_rows,
    timeout_sentences,
    verdict_sentence,
)
from balance.report.first_out import first_out_sentences
from balance.report.next_step import known_steps, next_step
from balance.report.pages.gauges import Gauge, gauge
from balance.report.pages.rendering import render, sections
from balance.report.pages.result import in_words
from balance.report.steering import revise_advice, revision_rows
from balance.report.tradeoff import TradeoffReport
from balance.runs import layout
from balance.runs.commands import repeat_command
from balance.runs.schema import Details
from balance.runs.stored import Run, RunRecord, record_of
from balance.space.knobs import ChangeKind
from balance.stats.metrics import MetricName
from balance.stats.targets import Verdict

CELLS = "Change the cards"
CHANGE_HEADINGS = {
    ChangeKind.TAKE_OUT: "Take out of the box",
    ChangeKind.PUT_IN: "Put into the box",
    ChangeKind.MATCHUP: "Change the matchups",
    ChangeKind.RULE: "Change the rules",
}


def write_report(run: Run) -> Path:
    """Write the page into the run's folder, over any earlier one."""
    path = run.path / layout.PAGE
    write_whole(path, run_page(record_of(run)), force=True)
    return path


def run_page(record: RunRecord) -> str:
    if report := TradeoffReport.of(record):
        return _tradeoff_page(record, report)
    details, best = record.details, record.summary.best
    (progress,) = charts_of({"": [details.search.progress]})
    told, untold = telling_rows(record)
    return render(
        "run.html",
        **_on_either_page(record),
        unmet=advice.leading_targets(record, label),
        first_out=list(first_out_sentences(record)),
        other_steps=[each for each in known_steps(record) if each != next_step(record)],
        menu_command=advice.menu_command(record),
        sheet_commands=advice.sheet_commands(record),
        verdict=verdict_sentence(record),
        ending=ending_sentences(record),
        evidence=evidence_sentence(record),
        changes=_by_heading(details),
        scores=[_targets_met(notes.verdicts) for notes in (details.baseline, details.best)],
        conditions=in_words(run_conditions(record)),
        gauges=[
            _gauge(record, row)
            for row in told
            if not best.across or row.target in tightest_targets(best)
        ],
        untold=untold,
        revision=revision_rows(record.summary),
        again=revise_advice(record),
        menu_note=advice.menu_note(record),
        reasons=advice.reasons(record, label),
        obstacles=advice.obstacles(record, label),
        relaxations=advice.relaxations(record),
        sections=sections(run_views(record)),
        progress=progress,
        effects=details.effects and effect_rows(details.effects, details),
        effect_notes=details.effects and list(effect_notes(details.effects)),
    )


def _on_either_page(record: RunRecord) -> dict[str, object]:
    return {
        "manifest": record.manifest,
        "summary": record.summary,
        "details": record.details,
        "by_changes": changes_table(record, partial(label, capital=False)),
        "next_step": next_step(record),
        "cost_note": advice.COST_NOTE,
        "unplayable": advice.unplayable(record),
        "repeat": repeat_command(record.summary.run, record.details.command),
    }


def _by_heading(details: Details) -> dict[str, list[tuple[int, Any]]]:
    """The changes, with their numbers."""
    sheets = tuple(f"{sheet.name}." for sheet in details.sheets)
    groups: dict[str, list[tuple[int, Any]]] = {
        each: [] for each in (CELLS, *CHANGE_HEADINGS.values())
    }
    for at, each in enumerate(details.changes, 1):
        groups[CELLS if each.key.startswith(sheets) else CHANGE_HEADINGS[each.kind]].append(
            (at, each)
        )
    return {heading: group for heading, group in groups.items() if group}


def _targets_met(verdicts: Mapping[str, Verdict]) -> int:
    """How many targets are met under every condition."""
    unmet = {MetricName(name).under("") for name in verdicts if verdicts[name] is not Verdict.MET}
    return len({MetricName(name).under("") for name in verdicts} - unmet)


def _tradeoff_page(record: RunRecord, report: TradeoffReport) -> str:
    (chart,) = charts_of({"": [report.chart]})
    return render(
        "tradeoff.html",
        **_on_either_page(record),
        cut_short=timeout_sentences(record),
        report=report,
        chart=chart,
        rows=[(str(each.number), each.cost, each.qualified) for each in report.points],
        held=[list(report.held_figures(each)) for each in report.points],
        commands=report.commands(),
    )


def _gauge(record: RunRecord, row: TargetRow) -> Gauge:
    findings = {BEFORE: row.before, AFTER: row.after} if record.summary.changes else {"": row.after}
    return gauge(row.target, record.details.metrics[row.target.metric], findings)

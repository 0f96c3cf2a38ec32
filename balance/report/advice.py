"""The menu of fixes, the reason for each change, and what to do when nothing works, in words."""

import math
from collections.abc import Callable

from balance.base.words import counted, listed
from balance.model.figures import show
from balance.model.views import Figure
from balance.report.conditions import once_each
from balance.report.findings import TargetRow, target_rows
from balance.runs.schema import StoredFix, StoredReason
from balance.runs.stored import RunRecord
from balance.search.outcome import FailureKind
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName
from balance.stats.targets import Target, Verdict

Naming = Callable[[str], str]  # how a metric is written


def fix_title(fix: StoredFix) -> str:
    return f"{listed(fix.kinds)} (cost {fix.change_cost:,.10g})"


def menu_note(record: RunRecord) -> str:
    summary, sentences = record.summary, []
    if summary.fixes and len(summary.fixes[0].kinds) > 1:
        sentences.append(
            f"The cheapest fix is also the best found by {_quoted(summary.fixes[0].kinds[1:])}."
        )
    if len(summary.fixes) > 1:
        sentences.append("Each fix is confirmed; `balance export --pick 2` takes the second.")
    if summary.kinds_not_found:
        sentences.append(f"No fix was found for {_quoted(summary.kinds_not_found)}.")
    return " ".join(sentences)


def reasons(record: RunRecord, named: Naming = str) -> list[tuple[str, list[str]]]:
    """Each change, and what goes wrong when it alone is undone."""
    return [(each.change, _effects(record, each, named)) for each in record.summary.reasons]


def obstacles(record: RunRecord, named: Naming = str) -> list[str]:
    """The targets that bind at the nearest design, then what the game can say about why."""
    lines, summary = [], record.summary
    unlucky = summary.unfinished or any(each.key == "trials" for each in summary.relaxations)
    verb = "is missed" if unlucky else "binds"
    for row in target_rows(record):
        metric, shown = MetricName(row.target.metric), row.after.shown
        if row.after.figure is None:
            problem = "is missed: the nearest design has no such figure"
        elif row.after.verdict is Verdict.MISSED:
            problem = f"{verb}: the nearest design has {shown.value}, against {row.band}"
        elif row.after.verdict is Verdict.UNDECIDED:
            problem = f"is {shown}{_why_undecided(record, row, row.after.figure)}"
        else:
            continue
        lines.append((metric, f"{named(metric.under(''))} {problem}"))
    return [*(f"{line}." for line in once_each(lines, summary.best)), *summary.obstacles]


def unplayable(record: RunRecord) -> list[tuple[str, str]]:
    """Each design at which the designer's code raised an error, and that error."""
    return [("; ".join(each.changes), each.error) for each in record.summary.unplayable]


def relaxations(record: RunRecord) -> list[tuple[str, str]]:
    """Each thing that was relaxed, and what a short search then found."""
    rows = []
    for each in record.summary.relaxations:
        table, _, name = each.key.partition(".")
        if each.fix is None:
            found = each.failure or FailureKind.NOT_FOUND
            rows.append((each.text, f"{found}; {each.note}" if each.note else str(found)))
        elif table == "targets":
            dropped = (at for at in record.details.metrics if MetricName(at).is_meant_by(name))
            shown = [(at, _shown(record, at, each.fix.figure(at))) for at in dropped]
            figure = "; ".join(once_each(shown, record.summary.best))
            cost = each.fix.change_cost
            rows.append((each.text, f"the rest are met at cost {cost:,.10g}, with {figure}"))
        else:
            rows.append((each.text, f"every target is met at cost {each.fix.change_cost:,.10g}"))
    return rows


def _why_undecided(record: RunRecord, row: TargetRow, figure: Figure) -> str:
    target = Target(MetricName(row.target.metric), row.target.min, row.target.max)
    doubt = record.details.best.doubts.get(target.metric)
    if not doubt and figure.value is not None and figure.low is not None:
        interval = Estimate(
            figure.value, figure.low, math.inf if figure.high is None else figure.high
        )
        if target.verdict(interval) is not Verdict.UNDECIDED:
            is_mean = target.metric.startswith("mean_")
            doubt = "a rare, huge game could yet move it" if is_mean else "it was not confirmed"
    if doubt:
        return f", against {row.band}, and is undecided: {doubt.removesuffix('.')}"
    return f": {counted(record.summary.best.games, 'game')} do not show it to be {row.band}"


def _effects(record: RunRecord, reason: StoredReason, named: Naming) -> list[str]:
    if record.summary.revision and reason.change in record.summary.revision.kept.values():
        return ["not tried, since it is kept"]
    if reason.needed_by_limits:
        return ["the design is outside the limits"]
    if reason.unplayable:
        return ["the design is unplayable"]
    effects = [
        (name, _shown(record, name, figure, named)) for name, figure in reason.breaks.items()
    ]
    return once_each(effects, record.summary.best) or ["no target was shown to break"]


def _shown(record: RunRecord, name: str, figure: Figure | None, named: Naming = str) -> str:
    # There is no band for a member of a family that the best design lacks.
    bands = ((each.min, each.max) for each in record.summary.every_target if each.metric == name)
    edges = [edge for band in bands for edge in band if edge is not None]
    note = record.details.metrics[name]
    shown = show(figure, note.unit, exact=note.exact, edges=edges)
    return (
        f"{named(MetricName(name).under(''))} {shown.value if shown.interval == 'exact' else shown}"
    )


def _quoted(kinds: tuple[str, ...]) -> str:
    return listed([f"“{kind}”" for kind in kinds])

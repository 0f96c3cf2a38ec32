"""The menu of fixes, the reason for each change, and what to do when nothing works, in words."""

import math
from collections.abc import Callable, Iterator
from pathlib import PurePath

from balance.base.words import counted, listed
from balance.model.figures import show
from balance.model.views import Figure
from balance.report.conditions import once_each
from balance.report.findings import TargetRow, target_rows
from balance.runs.commands import command_on
from balance.runs.schema import StoredFix, StoredReason, StoredRelaxation
from balance.runs.stored import RunRecord
from balance.search.outcome import FailureKind
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName
from balance.stats.targets import Target, Verdict, severity

Naming = Callable[[str], str]  # how a metric is written

MOST_LEADING = 3  # unmet targets, before the next step
SHEET_ENDINGS = (".csv", ".xlsx", ".ods")  # any other sheet comes back as CSV
NEVER_ENDS = "too many of the nearest design’s games never end"
UNDEFINED = "it is undefined in the nearest design"
COST_NOTE = (
    "Change cost is how far a design is from the original: each step of a setting has a price, "
    "and the cost is their sum. The prices are under “Behind the figures”."
)


def fix_title(fix: StoredFix) -> str:
    return f"{listed(fix.kinds)} (cost {fix.change_cost:,.10g})"


def menu_note(record: RunRecord) -> str:
    summary, sentences = record.summary, []
    if summary.fixes and len(summary.fixes[0].kinds) > 1:
        sentences.append(
            f"The cheapest fix is also the best found by {_quoted(summary.fixes[0].kinds[1:])}."
        )
    if len(summary.fixes) > 1:
        sentences.append("Each fix is confirmed.")
    if summary.kinds_not_found:
        sentences.append(f"No fix was found for {_quoted(summary.kinds_not_found)}.")
    return " ".join(sentences)


def menu_command(record: RunRecord) -> tuple[str, str] | None:
    if len(record.summary.fixes) < 2:
        return None
    return "To take the second:", command_on(record.summary.run, "export", "--pick", 2)


def sheet_commands(record: RunRecord) -> Iterator[tuple[str, str]]:
    """How to get each changed sheet back, as the kind of file that it came in."""
    sheets = record.details.sheets
    for sheet in (each for each in sheets if any(row.was for row in each.rows)):
        file, which = PurePath(sheet.file), ["--sheet", sheet.name] if sheets[1:] else []
        ending = file.suffix if file.suffix.lower() in SHEET_ENDINGS else ".csv"
        out = "-".join(["tuned", file.stem, *which[1:]]) + ending
        command = command_on(record.summary.run, "export", *which, "--out", out)
        yield f"To get {sheet.file} back, with only those cells changed:", command


def reasons(record: RunRecord, named: Naming = str) -> list[tuple[str, list[str]]]:
    """Each change, and what goes wrong when it alone is undone."""
    return [(each.change, _effects(record, each, named)) for each in record.summary.reasons]


def obstacles(record: RunRecord, named: Naming = str) -> list[str]:
    """The unmet targets that the summary's lead had no room for, then what the game says of why."""
    return [*_unmet(record, named)[MOST_LEADING:], *record.summary.obstacles]


def leading_targets(record: RunRecord, named: Naming = str) -> list[str]:
    """The first few targets that the nearest design does not meet, the missed ones first."""
    return _unmet(record, named)[:MOST_LEADING]


def _unmet(record: RunRecord, named: Naming) -> list[str]:
    lines, summary = [], record.summary
    if summary.best.challenge and not summary.best.challenge.held:
        return []  # its reason says it all
    for row in sorted(target_rows(record), key=lambda row: -severity(row.after.verdict)):
        metric, shown = MetricName(row.target.metric), row.after.shown
        if row.after.figure is None:
            problem = "is missed: the nearest design has no such figure"
        elif row.after.figure.value is None:
            why = NEVER_ENDS if row.after.figure.unbounded else UNDEFINED
            problem = f"is {row.after.verdict}: {why}"
        elif row.after.verdict is Verdict.MISSED:
            problem = f"is missed: the nearest design has {shown.value}, against {row.band}"
        elif row.after.verdict is Verdict.UNDECIDED:
            problem = f"is {shown}{_why_undecided(record, row, row.after.figure)}"
        else:
            continue
        lines.append((metric, f"{named(metric.under(''))} {problem}"))
    return [f"{line}." for line in once_each(lines, summary.best)]


def unplayable(record: RunRecord) -> list[tuple[str, str]]:
    """Each design at which the designer's code raised an error, and that error."""
    return [("; ".join(each.changes), each.error) for each in record.summary.unplayable]


def relaxations(record: RunRecord) -> list[tuple[str, str]]:
    """Each thing that was relaxed, and what a short search then found."""
    return [(each.text, what_it_buys(record, each)) for each in record.summary.relaxations]


def what_it_buys(record: RunRecord, relaxation: StoredRelaxation) -> str:
    table, _, name = relaxation.key.partition(".")
    if (fix := relaxation.fix) is None:
        found = relaxation.failure or FailureKind.NOT_FOUND
        return f"{found}; {relaxation.note}" if relaxation.note else str(found)
    if table != "targets":
        return f"every target is met at cost {fix.change_cost:,.10g}"
    dropped = (at for at in record.details.metrics if MetricName(at).is_meant_by(name))
    shown = [(at, _shown(record, at, fix.figure(at))) for at in dropped]
    figure = "; ".join(once_each(shown, record.summary.best))
    return f"the rest are met at cost {fix.change_cost:,.10g}, with {figure}"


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

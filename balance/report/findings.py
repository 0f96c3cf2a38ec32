"""What a run found, in the sentences and rows that the terminal and the page share."""

from collections import Counter
from dataclasses import dataclass

from balance.base.words import counted, listed
from balance.model.figures import Shown, band, show
from balance.model.views import DesignViews, Figure
from balance.report.conditions import binding_sentences
from balance.report.steering import revision_sentence
from balance.report.tradeoff import TradeoffReport
from balance.runs.schema import Judged, Measured, MetricNote
from balance.runs.stored import RunRecord
from balance.stats.metrics import MetricName
from balance.stats.targets import Verdict

BEFORE, AFTER = "Before", "After"
MOST_MEMBERS_LISTED = 30  # of one family of metrics


@dataclass(frozen=True)
class Finding:
    """One design against one target."""

    figure: Figure | None
    shown: Shown
    verdict: Verdict


@dataclass(frozen=True)
class TargetRow:
    target: Judged
    meaning: str
    band: str
    before: Finding
    after: Finding


def metric_shown(measured: Measured, name: str, note: MetricNote) -> Shown:
    return show(measured.figure(name), note.unit, exact=note.exact)


def finding(figure: Figure | None, target: Judged, note: MetricNote, verdict: Verdict) -> Finding:
    edges = [edge for edge in (target.min, target.max) if edge is not None]
    return Finding(figure, show(figure, note.unit, exact=note.exact, edges=edges), verdict)


def target_rows(record: RunRecord) -> list[TargetRow]:
    summary, details = record.summary, record.details
    rows = []
    for target in summary.every_target:
        name = target.metric
        note = details.metrics[name]
        was = details.baseline.verdicts[name]
        before = finding(summary.baseline.figure(name), target, note, was)
        after = finding(summary.best.figure(name), target, note, target.verdict)
        wanted = band(target.min, target.max, note.unit)
        rows.append(TargetRow(target, note.meaning, wanted, before, after))
    return rows


def telling_rows(record: RunRecord) -> tuple[list[TargetRow], list[str]]:
    """The targets' rows, and a sentence on each long family, which shows only its unmet ones."""
    rows = target_rows(record)
    sizes = Counter(MetricName(row.target.metric).family for row in rows)
    told, untold = [], Counter[str]()
    for row in rows:
        family = MetricName(row.target.metric).family
        is_quiet = row.before.verdict is row.after.verdict is Verdict.MET
        if is_quiet and sizes[family] > MOST_MEMBERS_LISTED and not record.summary.best.across:
            untold[family] += 1
        else:
            told.append(row)
    return told, [
        f"Not listed, since met both before and after: {count:,} of the {sizes[name]:,} in {name}.*"
        for name, count in untold.items()
    ]


def run_views(record: RunRecord) -> DesignViews:
    if report := TradeoffReport.of(record):
        return {"": [report.chart]}
    if not record.summary.changes:  # there is only one design
        return {"": record.details.best.views}
    return {BEFORE: record.details.baseline.views, AFTER: record.details.best.views}


def verdict_sentence(record: RunRecord, pick: int | None = None) -> str:
    summary, title = record.summary, record.details.title
    if (challenge := summary.best.challenge) and not challenge.held:
        return f"{challenge.claim}, so there is no verdict on {title}."
    if report := TradeoffReport.of(record):
        return report.point_sentence(pick) if pick else report.headline
    if summary.tradeoff:
        return f"No trade-off of {summary.tradeoff.metric} was found for {title}."
    if pick and pick > 1:
        fix = summary.fixes[pick - 1]
        changes = counted(len(fix.changes), "change")
        return f"{title} meets every target after the {changes} of fix {pick}, {listed(fix.kinds)}."
    if summary.met and not summary.changes:
        return f"{title} meets every target as it stands."
    if summary.met:
        return f"{title} meets every target after {counted(len(summary.changes), 'change')}."
    verdicts = [target.verdict for target in summary.targets]
    missed, undecided = verdicts.count(Verdict.MISSED), verdicts.count(Verdict.UNDECIDED)
    total = counted(len(verdicts), "target")
    if not missed:
        return f"The best design found for {title} leaves {undecided} of {total} undecided."
    rest = f" and leaves {undecided} undecided" if undecided else ""
    return f"The nearest design found for {title} misses {missed} of {total}{rest}."


def ending_sentences(record: RunRecord) -> list[str]:
    """The kind of failure or how settled the success is, and what a timeout left undone."""
    summary, sentences = record.summary, []
    if (challenge := summary.best.challenge) and not challenge.held:
        sentences.append(challenge.reason.removeprefix(f"{challenge.claim}. "))
    elif (challenge := summary.baseline.challenge) and not challenge.held:
        sentences.append(
            "The starting design could not be judged, so its figures do not show that any change "
            f"is needed. {challenge.reason}"
        )
    if summary.with_the_learner:
        sentences.append(summary.with_the_learner)
    if summary.revision:
        sentences.append(revision_sentence(summary, summary.revision))
    if summary.failure:
        sentences.append(f"Result: {summary.failure.kind}. {summary.failure.text}")
    sentences += binding_sentences(summary.best, record.details.metrics, summary.reasons)
    if summary.settled:
        sentences.append(summary.settled.text)
    return [*sentences, *timeout_sentences(record)]


def timeout_sentences(record: RunRecord) -> list[str]:
    work = [f"the {each}" for each in record.summary.unfinished]
    return [f"The timeout cut short {listed(work)}."] if work else []


def evidence_sentence(record: RunRecord) -> str:
    summary = record.summary
    trials = counted(summary.trials, "trial")
    covered = ", which covered every design allowed" if record.details.exhausted else ""
    games = f"{summary.baseline.games:,} before and {summary.best.games:,} after"
    if summary.baseline == summary.best:
        games = f"{summary.best.games:,} of the unchanged design"
    return (
        f"The search ran {trials}{covered}. The figures come from games that it never saw: {games}."
    )

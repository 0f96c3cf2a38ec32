"""What a run that is missed or cut short leads with: its unmet targets, and the best next step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.base.words import counted
from balance.report import advice
from balance.runs.commands import command_on, resume_command
from balance.runs.schema import StoredFix, StoredRelaxation
from balance.runs.stored import RunRecord
from balance.search.outcome import MORE_TRIALS, FailureKind
from balance.stats.metrics import MetricName
from balance.stats.targets import Verdict

MORE_GAMES = 4  # times as many, which halves an interval
FEWEST_TRIALS = 100  # that are worth advising


@dataclass(frozen=True)
class Step:
    sentence: str
    command: str
    changes: tuple[str, ...] = ()  # of the fix that it is known to lead to


def next_step(record: RunRecord) -> Step | None:
    """A step that is known to work comes before one that might."""
    summary, run = record.summary, record.summary.run
    if summary.unfinished:
        return Step("To finish the run:", resume_command(run, record.manifest))
    if not summary.failure or summary.failure.kind is FailureKind.UNFOUNDED:
        return None
    if known := next(known_steps(record), None):
        return known
    if summary.tradeoff:
        sentence = "To search for a fix of every target, and learn what stands in the way:"
        return Step(sentence, command_on(run, "revise"))
    if summary.failure.kind is FailureKind.TOO_CLOSE:
        if any(each.verdict is Verdict.MISSED for each in summary.targets):
            return None
        games = MORE_GAMES * summary.best.games
        command = command_on(run, "simulate", "--check", "--games", games)
        return Step("To play more games of this design:", command)
    if summary.failure.undefined:
        return _without(record, summary.failure.undefined)
    if summary.failure.kind is FailureKind.PROVED_IMPOSSIBLE or record.details.exhausted:
        return None
    trials = max(2 * summary.trials, FEWEST_TRIALS)
    return Step("To search for longer:", resume_command(run, record.manifest, trials=trials))


def known_steps(record: RunRecord) -> Iterator[Step]:
    """The relaxations that found a fix: those that keep every target first, then the cheapest."""
    found = [(each, each.fix) for each in record.summary.relaxations if each.fix]
    found.sort(key=lambda pair: (pair[0].key.startswith("targets."), pair[1].change_cost))
    return (_relaxing(record, *pair) for pair in found)


def _without(record: RunRecord, metrics: Sequence[str]) -> Step | None:
    """Search again without some targets, unless that would leave none."""
    names = dict.fromkeys(MetricName(each).under("") for each in metrics)
    if all(each.metric in names for each in record.summary.targets):
        return None
    options = (word for name in names for word in ("--target", f"{name}=off"))
    sentence = "To search for a fix of the other targets:"
    return Step(sentence, command_on(record.summary.run, "revise", *options))


def _relaxing(record: RunRecord, relaxation: StoredRelaxation, fix: StoredFix) -> Step:
    when = f"After {counted(len(fix.changes), 'change')}" if fix.changes else "As it stands"
    what = "Keep the limits" if relaxation.key == MORE_TRIALS else relaxation.text
    return Step(
        f"{what}. {when}, {advice.what_it_buys(record, relaxation)}. "
        "The command searches again, starting from that fix.",
        command_on(record.summary.run, "revise", "--relax", relaxation.key),
        fix.changes,
    )

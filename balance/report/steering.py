"""A revision beside the run before it, and how to ask for the next one."""

from balance.runs.commands import command_on
from balance.runs.schema import Revision, Summary
from balance.runs.stored import RunRecord


def revision_sentence(summary: Summary, revision: Revision) -> str:
    what = revision.of if revision.pick == 1 else f"number {revision.pick} of {revision.of}"
    was, now = (f"{each.change_cost:,.10g}" for each in (revision, summary))
    cost = f"stays at {now}" if was == now else f"goes from {was} to {now}"
    return f"It revises {what}. Counted from the original design, the cost {cost}."


def revision_rows(summary: Summary) -> dict[str, list[str]]:
    """A revision's lines under each heading that has any. Vetoes and keeps span the chain."""
    if not (revision := summary.revision):
        return {}
    gone = [each for each in revision.changes if each not in summary.changes]
    rows = {
        "Vetoed": list(revision.vetoed.values()),
        "Kept": list(revision.kept.values()),
        "Set": [f"{key} = {value}" for key, value in revision.edits.items()],
        "No longer made": [each for each in gone if each not in revision.vetoed.values()],
        "New": [each for each in summary.changes if each not in revision.changes],
    }
    return {heading: lines for heading, lines in rows.items() if lines}


def revise_advice(record: RunRecord) -> tuple[str, str] | None:
    """A sentence and its command, unless there is no change that the limits let us veto."""
    summary = record.summary
    free = [at for at, text in enumerate(summary.changes, 1) if text not in record.details.forced]
    if not free:
        return None
    veto, *rest = free
    if not rest:
        sentence = f"To search again without change {veto}:"
        return sentence, command_on(summary.run, "revise", "--veto", veto)
    sentence = f"To search again, say without change {veto} but with change {rest[0]}:"
    return sentence, command_on(summary.run, "revise", "--veto", veto, "--keep", rest[0])

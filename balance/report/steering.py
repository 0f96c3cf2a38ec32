"""A revision beside the run before it, and how to ask for the next one."""

from pathlib import Path

from balance.base.shell import command_line
from balance.runs.schema import Revision, Summary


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


def revise_advice(run: Path | str, summary: Summary) -> tuple[str, str] | None:
    """A sentence and its command, unless there is no change to veto."""
    if not summary.changes:
        return None
    words = ["balance", "revise", run, "--veto", 1]
    if len(summary.changes) == 1:
        return "To search again without that change:", command_line(words)
    sentence = "To search again, say without change 1 but with change 2:"
    return sentence, command_line([*words, "--keep", 2])

"""The looser limits that a failed search tries, and that a revision can then take."""

from typing import Any

from balance.space.budget import Budget
from balance.space.space import LooserLimit, Space


def looser_limits(space: Space[Any]) -> dict[str, LooserLimit]:
    """By the key of its relaxation, each limit made looser, and then all at once."""
    found = {f"search.{limit.key}": limit for limit in space.looser_limits()}
    if len(found) > 1:
        entries = {key: entry for limit in found.values() for key, entry in limit.entries.items()}
        found["search"] = LooserLimit("", "Loosen all of these limits at once", entries)
    return found


def loosened(space: Space[Any], limit: LooserLimit) -> Space[Any]:
    """Loosening them all lifts the budget too."""
    merged = {**space.tables.limits, **limit.entries}
    limits = {key: entry for key, entry in merged.items() if entry is not None}
    return space.with_tables(limits=limits, budget=space.tables.budget if limit.key else Budget())

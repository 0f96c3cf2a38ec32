"""A graph as a grid of wins, losses and ties, with the cells that differ between designs marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.model.views import Graph
from balance.report.charts.graph import arrows_of

MOST_ROWS = 24  # more cells than this across a phone are too small to read


@dataclass(frozen=True)
class MatchupCell:
    outcome: str  # "win", "loss", "tie" or "same"
    tip: str
    edited: bool


@dataclass(frozen=True)
class MatchupGrid:
    view: Graph
    design: str  # the one that is shown
    earlier: str  # the one that edits are counted from, if any
    rows: Mapping[str, Sequence[MatchupCell]]
    left_out: Sequence[str]  # only in the earlier design

    @property
    def edits(self) -> int:
        return sum(cell.edited for row in self.rows.values() for cell in row) // 2


def matchup_grid(views: Mapping[str, Graph]) -> MatchupGrid | None:
    """The last design's grid, unless it is too large."""
    first, last = next(iter(views)), list(views)[-1]
    old, new = views[first], views[last]
    if len(new.nodes) > MOST_ROWS:
        return None
    old_arrows, new_arrows, verb = arrows_of(old), arrows_of(new), new.axis.lower()

    def told(arrows: set[tuple[str, str]], row: str, column: str) -> tuple[str, str]:
        if (row, column) in arrows:
            return "win", f"{row} {verb} {column}"
        if (column, row) in arrows:
            return "loss", f"{column} {verb} {row}"
        return "same" if row == column else "tie", f"{row} ties with {column}"

    def cell(row: str, column: str) -> MatchupCell:
        outcome, tip = told(new_arrows, row, column)
        was, old_tip = told(old_arrows, row, column)
        edited = was != outcome and row in old.nodes and column in old.nodes
        return MatchupCell(outcome, f"{tip}\n{first}: {old_tip}" if edited else tip, edited)

    rows = {row: [cell(row, column) for column in new.nodes] for row in new.nodes}
    left_out = [node for node in old.nodes if node not in new.nodes]
    is_comparable = first != last and len(old.nodes) - len(left_out) > 1
    return MatchupGrid(new, last, first if is_comparable else "", rows, left_out)

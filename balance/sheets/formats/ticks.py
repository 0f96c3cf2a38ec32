"""Charts in which a tick marks each win."""

from collections.abc import Iterable, Sequence

from balance.base.validation import shown
from balance.sheets.formats.cells import Cell
from balance.sheets.formats.entries import STRONG, Entry, Multipliers, is_blank, is_entry

_CHECKS = {*"✓✔☑✅🗸√•●*", "y", "yes", "true"}
_CROSSES = set("x×хχ✕✖✗✘☒❌")  # the Cyrillic and Greek letters too
_UNTICKED = {"☐", "n", "no", "false"}
_MARKS = _CHECKS | _CROSSES | _UNTICKED


def is_mark(cell: Cell) -> bool:
    """Whether the cell holds a tick, or says that it has none."""
    return _mark(cell) in _MARKS


def are_ticked(cells: Iterable[Cell]) -> bool:
    """Whether there are more marks than entries of other kinds."""
    return sum(is_mark(cell) - is_entry(cell) for cell in cells) > 0


def ticked_wins(entries: Sequence[Entry], notes: list[str]) -> Multipliers | None:
    """The wins that are ticked, or None if no pair of types has a mark."""
    pairs = [each for each in entries if each.attacker != each.defender and not is_blank(each.cell)]
    if not (marked := [each for each in pairs if is_mark(each.cell)]):
        return None
    _check_only_marks([each.cell for each in pairs], marked[0].cell)
    checks, crosses = ([e for e in marked if _mark(e.cell) in kind] for kind in (_CHECKS, _CROSSES))
    if checks and crosses:
        _check_crosses_are_no_wins(checks, crosses)
        notes.append(f"Read {shown(crosses[0].cell.text)} as no win.")
    ticks = checks or crosses
    wins = {(each.attacker, each.defender): STRONG for each in ticks}
    if ticks and all((loser, winner) in wins for winner, loser in wins):
        raise ticks[0].cell.error(
            "every pair is ticked both ways, so the ticks do not say who wins. Tick only the "
            "winner's side."
        )
    notes += [f"Read {shown(each.cell.text)} as a win." for each in ticks[:1]]
    return wins


def _mark(cell: Cell) -> str:
    return cell.key.rstrip("\ufe0e\ufe0f")  # which only choose between text and emoji


def _check_only_marks(cells: Sequence[Cell], mark: Cell) -> None:
    for cell in (each for each in cells if not is_mark(each)):
        if not is_entry(cell):
            raise cell.is_not("a tick such as x, nor a multiplier, nor win, lose or draw")
        raise mark.error(
            f"{shown(mark.text)} is ambiguous beside {shown(cell.text)} in {cell.place}: it could "
            "mean a win, or no effect. Write it like that entry, or use only ticks and blanks."
        )


def _check_crosses_are_no_wins(checks: Sequence[Entry], crosses: Sequence[Entry]) -> None:
    """A cross beside checks is clear only if the pair's other cell has one of the two."""
    said = {(each.attacker, each.defender) for each in (*checks, *crosses)}
    check = checks[0].cell
    for cross in crosses:
        if (cross.defender, cross.attacker) not in said:
            raise cross.cell.error(
                f"{shown(cross.cell.text)} is ambiguous beside {shown(check.text)} in "
                f"{check.place}: {cross.attacker} could beat {cross.defender}, lose or tie. Mark "
                f"each win with {shown(check.text)}, and leave the rest blank."
            )

"""What a chart's entries mean: multipliers, percentages, or words such as win and lose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from balance.base.validation import shown
from balance.base.words import counted
from balance.sheets.formats.cells import Cell

STRONG, NEUTRAL, WEAK, IMMUNE = Fraction(2), Fraction(1), Fraction(1, 2), Fraction(0)
WIN, DRAW, LOSS = 1, 0, -1
LEAST_PERCENTAGE, MOST_PERCENTAGE = 20, 2_000

_RESULTS = {
    **dict.fromkeys(["w", "win", "wins", "won", "beats"], WIN),
    **dict.fromkeys(["d", "t", "draw", "draws", "tie", "ties"], DRAW),
    **dict.fromkeys(["l", "lose", "loses", "loss", "lost"], LOSS),
}
_SIGNS = {"+": STRONG, "/": WEAK}
_USUAL = {Fraction(each, 4) for each in (1, 2, 3, 4, 6, 8, 16)}
_BLANKS = {"", "-", "–", "—", "−", "n/a"}
_NUMBER = re.compile(
    r"[x×*]?([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]\d\d)?|[1-9]/[1-9]\d?)([x×%]?)", re.ASCII
)
_LONGEST_NUMBER = 30

Multipliers = dict[tuple[str, str], Fraction]  # by attacker and defender; a missing one is 1


@dataclass(frozen=True)
class Entry:
    attacker: str
    defender: str
    cell: Cell


def number(cell: Cell) -> Fraction | None:
    if len(cell.text) > _LONGEST_NUMBER or re.search(r"\d \d|\d ?[¼-¾²³]", cell.text):
        return None
    plain = cell.key.replace("\u2044", "/").replace("−", "-")
    found = _NUMBER.fullmatch(plain)
    if found is None:
        return None
    return Fraction(found[1].replace(",", ".")) / (100 if found[2] == "%" else 1)


def is_blank(cell: Cell) -> bool:
    return cell.key in _BLANKS


def is_entry(cell: Cell) -> bool:
    return cell.key in _RESULTS or cell.key in _SIGNS or number(cell) is not None


def are_factors(cells: Sequence[Cell]) -> bool:
    """Whether a column looks like a chart's entries, whatever its heading."""
    values = [number(cell) for cell in cells if not is_blank(cell)]
    is_usual = all(each in _USUAL or each / 100 in _USUAL for each in values if each)
    return bool(values) and is_usual and all(is_entry(c) or is_blank(c) for c in cells)


def multipliers(entries: Sequence[Entry], notes: list[str]) -> Multipliers:
    """A win counts as a multiplier of 2."""
    given = [
        entry
        for entry in entries
        if not is_blank(entry.cell) and (entry.attacker, entry.cell.key) != (entry.defender, "x")
    ]
    for entry in given:
        if not is_entry(entry.cell):
            raise entry.cell.is_not("a multiplier such as 2 or 0.5, nor win, lose or draw")
    numbers = {number(entry.cell) for entry in given}
    words = sum(entry.cell.key in _RESULTS for entry in given)
    if 2 * words > len(given) or {WIN, LOSS} <= numbers <= {WIN, DRAW, LOSS}:
        return _from_results(given, in_words=words > 0)
    values = [number(each.cell) or 0 for each in entries]
    below = sum(value < 0 for value in values)  # one among many 1s would be a slip
    if below and values.count(1) <= max(below, values.count(0)) and None not in numbers:
        notes.append("Read the numbers as bonuses: above 0 is strong, and below 0 is weak.")
        return _from_bonuses(given)
    blanks = [
        each.cell for each in entries if is_blank(each.cell) and each.attacker != each.defender
    ]
    _check_blanks(blanks, given, numbers)
    if blanks:
        notes.append(f"Read {counted(len(blanks), 'blank')} as a multiplier of 1.")
    return _from_numbers(given, notes)


def record(table: Multipliers, entry: Entry, factor: Fraction) -> None:
    if table.setdefault((entry.attacker, entry.defender), factor) != factor:
        raise entry.cell.error(
            f"{entry.attacker} against {entry.defender} is given twice, with different values."
        )


def _check_blanks(
    blanks: Sequence[Cell], given: Sequence[Entry], numbers: set[Fraction | None]
) -> None:
    if blanks and 1 in numbers and numbers <= {0, 1}:
        raise blanks[0].error(
            "a blank means 1, but this chart seems to use 1 for a win. Write W for each win."
        )
    signs = {entry.cell.key for entry in given} & _SIGNS.keys()
    for cell in blanks:
        if cell and signs == {"+"}:
            raise cell.error("beside +, a dash could mean 0.5 or 1. Write / for 0.5, or nothing.")


def _from_numbers(given: Sequence[Entry], notes: list[str]) -> Multipliers:
    values = [_SIGNS.get(entry.cell.key) or number(entry.cell) for entry in given]
    are_large = [value >= LEAST_PERCENTAGE for value in values if value]
    in_percent = 2 * sum(are_large) > len(are_large)
    kind = "percentage" if in_percent else "multiplier"
    if in_percent:
        notes.append("Read the numbers as percentages: 100 is a multiplier of 1.")
    table: Multipliers = {}
    for entry, value in zip(given, values, strict=True):
        least, most = (5, MOST_PERCENTAGE) if in_percent else (0, LEAST_PERCENTAGE)
        if value is None or not (value == 0 or least < value < most):
            raise entry.cell.is_not(f"a {kind} like the rest")
        record(table, entry, value / 100 if in_percent else value)
    return table


def _from_bonuses(given: Sequence[Entry]) -> Multipliers:
    table: Multipliers = {}
    for entry in given:
        bonus = number(entry.cell) or Fraction(0)
        record(table, entry, 1 + bonus if bonus > 0 else 1 / (1 - bonus))
    return table


def _from_results(given: Sequence[Entry], in_words: bool) -> Multipliers:
    table: Multipliers = {}
    said: dict[tuple[str, str], tuple[int, Cell]] = {}
    for entry in given:
        own, other, cell = entry.attacker, entry.defender, entry.cell
        if in_words and cell.key not in _RESULTS:
            raise cell.is_not("win, lose or draw like the rest")
        result = _RESULTS[cell.key] if in_words else int(number(cell) or DRAW)
        earlier, where = said.setdefault((own, other), (result, cell))
        if earlier != result and own != other:
            raise cell.error(
                f"the chart contradicts itself about {own} and {other}: "
                f"{shown(cell.text)} here, and {shown(where.text)} in {where.place}."
            )
        said.setdefault((other, own), (-result, cell))
        if result != DRAW:
            table[(own, other) if result == WIN else (other, own)] = STRONG
    return table

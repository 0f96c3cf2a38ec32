"""The header of a sheet of cards: one row, or two where some headings stand over several."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise, takewhile

from balance.base.errors import unknown
from balance.base.validation import shown
from balance.sheets.cards.cells import digits
from balance.sheets.formats.cells import HEADING_ROWS, Cell, Sheet, SheetRow
from balance.sheets.formats.roles import NAME_HEADINGS

Wanted = Mapping[str, str]  # headings as the game spells them, by attribute


def attribute_of(heading: str) -> str:
    """`Hit Points` is `hit_points`, `#` is `number_sign`, and Python's own `class` is `class_`."""
    plain = unicodedata.normalize("NFKC", heading).lower()
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain).split()
    if not any(map(str.isalnum, plain)):
        words = re.findall(r"\w+", unicodedata.name(plain[:1] or " ", "column").lower())
    attribute = "_".join(words)
    return f"{attribute}_" if keyword.iskeyword(attribute) else attribute


def most_matches(sheet: Sheet, wanted: Wanted) -> int:
    """How many of the wanted columns the sheet has."""
    tops = sheet.rows[:HEADING_ROWS]
    pairs = (_joined(*pair) for pair in pairwise(tops) if _may_join(*pair))
    return max(_matches(row, wanted) for row in (*tops, *pairs))


def header_of(sheet: Sheet, wanted: Wanted) -> SheetRow:
    """The first row that has the wanted columns, or else is wide and has no numbers."""
    tops = sheet.rows[:HEADING_ROWS]
    widest = max(len(row.filled) for row in tops)

    def fit(row: SheetRow) -> tuple[int, bool, bool, bool]:
        is_wide = 2 * len(row.filled) > widest
        is_named = bool(row.headed(NAME_HEADINGS)) and (_is_worded(row) or row is tops[0])
        return _matches(row, wanted), is_wide and is_named, is_wide, _is_worded(row)

    top = header = max(tops, key=fit)
    above = [row for row in tops if row.number < header.number]
    if not any(fit(header)[:2]) and (not fit(header)[3] or any(fit(row)[2] for row in above)):
        raise tops[0].filled[0].error("found no header row. Add one, such as name,cost,attack.")
    for upper, lower in pairwise(tops):
        if (header is upper or header is lower) and _may_join(upper, lower):
            joined = _joined(upper, lower)
            is_needed = _repeated(lower) or _matches(joined, wanted) > _matches(lower, wanted)
            is_whole = header is lower and lower[upper.filled[0].column]
            if (header is lower and is_needed) or (_completes(upper, lower) and not is_whole):
                top, header = upper, joined
    sheet.skip(*(row for row in above if row.number < top.number and len(row.filled) > 1))
    return header


def columns_of(header: SheetRow, wanted: Wanted) -> dict[str, Cell]:
    columns: dict[str, Cell] = {}
    for cell in header.filled:
        if (first := columns.setdefault(attribute_of(cell.text), cell)) is not cell:
            raise cell.error(f"{shown(first.text)} heads {first.place} too. Rename one.")
    for attribute, heading in wanted.items():
        if attribute not in columns:
            headings = [cell.text for cell in header.filled]
            raise unknown("column", heading, headings, f"row {header.number + 1}")
    return columns


def _matches(row: SheetRow, wanted: Wanted) -> int:
    return len(wanted.keys() & {attribute_of(cell.text) for cell in row.filled})


def _is_worded(row: SheetRow) -> bool:
    return not any(map(digits, row.filled))


def _repeated(row: SheetRow) -> set[str]:
    return {key for key, count in Counter(cell.key for cell in row.filled).items() if count > 1}


def _may_join(upper: SheetRow, lower: SheetRow) -> bool:
    """A title in the corner stands over no group of columns."""
    has_group = upper.after(min(upper.filled[0].column, lower.filled[0].column))
    return lower.number == upper.number + 1 and _is_worded(upper) and bool(has_group)


def _completes(upper: SheetRow, lower: SheetRow) -> bool:
    """Whether the upper row heads the names, and the lower only splits its later headings."""
    first = upper.filled[0]
    groups = (cell.column for cell in upper.after(first.column) if not upper[cell.column + 1])
    splits = any(lower[at] and lower[at + 1] for at in groups)
    is_unnamed = all(cell.key == first.key for cell in lower.filled if cell.column <= first.column)
    return splits and is_unnamed and _is_worded(lower)


def _joined(upper: SheetRow, lower: SheetRow) -> SheetRow:
    """A heading of the upper row reaches to the next.

    Where the lower row repeats itself, only groups with a repeat need their upper heading, and the
    last of all ends with its repeats.
    """
    width, repeated = max(len(upper.cells), len(lower.cells)), _repeated(lower)
    cells = [lower[column] for column in range(width)]
    for start, stop in pairwise([*(cell.column for cell in upper.filled), width]):
        over, group = upper[start], list(takewhile(bool, cells[start:stop]))
        repeats = [cell for cell in group if cell.key in repeated]
        if not group or group[0].key == over.key:
            cells[start] = replace(over, row=lower.number)
        elif repeats or not repeated:
            end = repeats[-1].column if repeats and stop == width else stop
            for cell in (each for each in group if each.column <= end):
                cells[cell.column] = replace(cell, text=f"{over.text} {cell.text}")
    return SheetRow(cells)

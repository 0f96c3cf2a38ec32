"""Reading a deck list: a table with quantities, a row for each card, or lines such as `13 Fire`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.cells import (
    HEADING_ROWS,
    LONGEST_NAME,
    NAME_HEADINGS,
    QUANTITY_HEADINGS,
    TOTALS,
    TYPE_HEADINGS,
    Cell,
    Names,
    Row,
    Sheet,
    stranger,
)
from balance.sheets.entries import number
from balance.sheets.files import read_file

WANTED = (
    "deck list. That is a column of names and one headed qty, quantity, count, num or copies; "
    "a row for each card; or lines such as 13 Fire."
)

# 1.000 is a thousand in half the world, and one in the other half.
_THOUSANDS = re.compile(r"[.,]\d{3}$")
_LINES = [
    re.compile(r"(?:[-*•] )?(?P<qty>-?\d[\d.,]*)(?: ?[xX×])? (?P<name>.+)"),
    re.compile(r"(?:[-*•] )?(?P<name>.+?)(?: [xX]| ?[×:=]| -| \() ?(?P<qty>-?\d[\d.,]*)\)?"),
]
_NUMBER_LAST = re.compile(r"(?P<name>.+) (?P<qty>\d+)")

Counts = dict[str, int]
Line = tuple[Cell, Cell]  # a name and its quantity


def read_deck(source: str, types: Sequence[str] = ()) -> tuple[Counts, list[str]]:
    """The cards of each type, and notes on what was assumed. Given `types`, there is no other."""
    shapes = (_with_quantities, _two_columns, _row_per_card, _plain_lines)
    counts, notes = read_file(source, [partial(s, known=Names(types)) for s in shapes], WANTED)
    if not any(counts.values()):
        raise InputError("this list has no cards", source=source)
    return counts, notes


def _with_quantities(sheet: Sheet, known: Names) -> Counts | None:
    for top, header in enumerate(sheet.rows[:HEADING_ROWS]):
        quantities, body = header.headed(QUANTITY_HEADINGS), sheet.rows[top + 1 :]
        others = [cell for cell in header.cells if cell not in quantities]
        if not quantities or not others or any(number(cell) is not None for cell in others):
            continue
        quantity = quantities[0]
        if len(header.headed([quantity.heading])) > 1:
            raise quantities[1].error(f"two columns are headed {shown(quantity.text)}. Keep one.")
        named = header.headed([*NAME_HEADINGS, *TYPE_HEADINGS])
        worded = [c for c in others if any(_is_word(row[c.column]) for row in body[:HEADING_ROWS])]
        if not named and not worded:
            continue
        name = _name_column(named or worded, body, known)
        for row in body:
            for cell in row.after(len(header.cells) - 1):
                raise cell.one_too_many()
        sheet.notes.append(f"Names are under {_title(name)}, quantities under {_title(quantity)}.")
        return _counts(sheet, _lines(sheet, body, name.column, quantity.column, known), known)
    return None


def _two_columns(sheet: Sheet, known: Names) -> Counts | None:
    pairs = [
        row for row in sheet.rows if len(row.filled) == 2 and sum(map(_is_word, row.filled)) == 1
    ]
    if not pairs or 2 * len(pairs) < sum(len(row.filled) > 1 for row in sheet.rows):
        return None
    start = sheet.rows.index(pairs[0])
    if any(len(row.filled) > 1 or row.filled[0].text in known for row in sheet.rows[:start]):
        return None
    name, quantity = sorted(pairs[0].filled, key=_is_word, reverse=True)
    body = sheet.rows[start:]
    serial = all(row[quantity.column].text == str(at) for at, row in enumerate(body, 1))
    if (serial and len(body) > 3) or any(len(row.filled) > 2 for row in body):
        raise quantity.error('are these quantities? Add a header row, with "name" and "qty".')
    for row in sheet.rows[:start]:
        sheet.skip(row)
    return _counts(sheet, _lines(sheet, body, name.column, quantity.column, known), known)


def _row_per_card(sheet: Sheet, known: Names) -> Counts | None:
    for top, header in enumerate(sheet.rows[:HEADING_ROWS]):
        named = header.headed([*TYPE_HEADINGS, *NAME_HEADINGS])
        body = [row for row in sheet.rows[top + 1 :] if row.filled[0].heading not in TOTALS]
        if not named or not body or any(cell.text in known for cell in header.filled):
            continue
        name = _name_column(named, body, known)
        cards = [row[name.column] for row in body]
        numbers = [cell for cell in body[0].filled if not _is_word(cell) and cell is not cards[0]]
        if numbers and len({cell.key for cell in cards}) == len(cards):
            raise header[numbers[0].column].error(
                'if this column holds quantities, head it "qty". If not, add such a column.'
            )
        sheet.notes.append(f"No quantities, so each row is one card, named under {_title(name)}.")
        return _counts(sheet, [(cell, replace(cell, text="1")) for cell in cards], known)
    return None


def _plain_lines(sheet: Sheet, known: Names) -> Counts | None:
    rows = [row for row in sheet.rows if not row.filled[0].text.startswith(("# ", "## ", "//"))]
    if len(rows) > 1 and _is_title(rows, known):
        sheet.skip(rows.pop(0))
    cells = [cell for row in rows for cell in row.filled]
    lines = [_split(cell, known) for cell in cells]
    if not all(_split(cell, known) for row in rows if row.filled[1:] for cell in row.filled):
        return None
    counted = any(line and line[0].heading not in TOTALS for line in lines)
    for cell, line in zip(cells, lines, strict=True):
        if not line and not known.all and (counted or _NUMBER_LAST.fullmatch(cell.text)):
            raise cell.is_not("a line such as 13 Fire or Fire x13")
    if not counted:
        sheet.notes.append("No quantities, so each line is one card.")
    filled = [line or (c, replace(c, text="1")) for c, line in zip(cells, lines, strict=True)]
    return _counts(sheet, filled, known)


def _is_title(rows: Sequence[Row], known: Names) -> bool:
    first, second = rows[0].filled[0], rows[1].filled[0]
    if _split(first, known) or first.text in known or any(first.key == r[0].key for r in rows[1:]):
        return False
    return second.row > first.row + 1 or bool(_split(second, known))


def _split(cell: Cell, known: Names) -> Line | None:
    if cell.text in known or len(cell.text) > 2 * LONGEST_NAME:
        return None
    for pattern in (*_LINES, _NUMBER_LAST):
        if found := pattern.fullmatch(cell.text):
            name = replace(cell, text=found["name"])
            if pattern is not _NUMBER_LAST or name.text in known or name.heading in TOTALS:
                return name, replace(cell, text=found["qty"])
    return None


def _is_word(cell: Cell) -> bool:
    return bool(cell) and number(cell) is None


def _title(heading: Cell) -> str:
    return shown(heading.text) if heading else heading.place


def _name_column(candidates: Sequence[Cell], body: Sequence[Row], known: Names) -> Cell:
    """A list may have both a card's name and its type. The chart tells which is wanted."""
    return max(candidates, key=lambda cell: sum(row[cell.column].text in known for row in body))


def _lines(sheet: Sheet, body: Sequence[Row], name: int, quantity: int, known: Names) -> list[Line]:
    lines, below_total = [], False
    for row in body:
        totals = [cell for cell in row.filled[:2] if cell.heading in TOTALS]
        if totals and row[name].text not in known and (row[name] in totals or not row[name]):
            below_total = True
            lines.append((totals[0], row[quantity]))
        elif below_total and number(row[quantity]) is None and row[name].text not in known:
            sheet.skip(row)
        else:
            lines.append((row[name], row[quantity]))
    return lines


def _counts(sheet: Sheet, lines: Iterable[Line], known: Names) -> Counts:
    names, cards, at_last_total = Names(), 0, 0
    counts: Counts = {}
    repeated = {}
    for name, quantity in lines:
        if name.heading in TOTALS and name.text not in known:
            sums = (cards, cards - at_last_total)
            if quantity and not quantity.fault and _quantity(quantity) not in sums:
                raise quantity.error(
                    f"the total is {quantity.text}, but the rows above add up to {cards:,}."
                )
            at_last_total = cards
        elif name or not cards or _quantity(quantity) != cards:  # else a total with no label
            if known.all and name.text not in known:
                raise stranger(name, known.all, "not in the chart: ")
            kind = known.find(name) if known.all else names.add(name)
            if kind in counts and quantity.column != name.column:
                repeated[kind] = f"{kind} has several rows, which were added up."
            counts[kind] = counts.get(kind, 0) + _quantity(quantity)
            cards += _quantity(quantity)
    sheet.notes += repeated.values()
    return counts


def _quantity(cell: Cell) -> int:
    value = number(cell)
    if value is None or value < 0 or value % 1 or "%" in cell.key or _THOUSANDS.search(cell.key):
        raise cell.is_not("a number of cards, such as 0 or 12")
    return int(value)

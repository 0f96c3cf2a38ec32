"""Reading a deck list: a table with quantities, a row for each card, or lines such as `13 Fire`."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.formats.cells import HEADING_ROWS, LONGEST_NAME, Cell, Sheet, SheetRow
from balance.sheets.formats.entries import number
from balance.sheets.formats.files import read_file
from balance.sheets.formats.roles import (
    NAME_HEADINGS,
    QUANTITY_HEADINGS,
    TYPE_HEADINGS,
    ColumnAnswers,
    is_stat,
    option,
    which_column,
    without_ignored,
)
from balance.sheets.type_charts.lists import LIST_HEADINGS
from balance.sheets.type_charts.names import Names, stranger, without_emoji

FEWEST_SERIAL_NUMBERS = 4  # 1, 2 and 3 could well be quantities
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


def read_deck(
    source: str, types: Sequence[str] = (), answers: ColumnAnswers | None = None
) -> tuple[Counts, list[str]]:
    """The cards of each type, and notes on what was assumed. Given `types`, there is no other."""

    def read(shape: Callable[[Sheet, Names], Counts | None], sheet: Sheet) -> Counts | None:
        return shape(without_emoji(without_ignored(sheet), types), Names(types))

    def is_rival(other: Sheet, found: Sheet) -> bool:
        """A side sheet of icons may have quantities, while the cards have none."""
        is_chart = any(row.headed(LIST_HEADINGS) for row in other.rows[:HEADING_ROWS])
        with suppress(InputError):
            is_named = re.search("deck|card", found.name, re.IGNORECASE)
            return not (is_named or is_chart) and bool(read(_row_per_card, other))
        return False

    shapes = (_with_quantities, _two_columns, _row_per_card, _plain_lines, _unfamiliar)
    readers = [partial(read, shape) for shape in shapes]
    counts, notes = read_file(source, readers, WANTED, answers, is_rival)
    if not any(counts.values()):
        raise InputError("this list has no cards", source=source)
    return counts, notes


def _with_quantities(sheet: Sheet, known: Names) -> Counts | None:
    for top, header in enumerate(sheet.rows[:HEADING_ROWS]):
        quantities, body = header.headed(QUANTITY_HEADINGS), sheet.rows[top + 1 :]
        if not quantities or any(number(cell) is not None for cell in header.filled):
            continue
        named = header.headed([*NAME_HEADINGS, *TYPE_HEADINGS])
        if (name := _name_column(header, named, body, known)) is None:
            continue
        quantity = _quantity_column(quantities, body)
        for row in body:
            row.check_width(len(header.cells))
        sheet.notes.append(f"Names are under {_title(name)}, quantities under {_title(quantity)}.")
        lines = _lines(sheet, body, name.column, quantity.column, known)
        if quantity.key == "duplication":  # CardMaker's, where a blank is 1
            lines = [(card, qty if qty or card.is_total else _one(card)) for card, qty in lines]
        return _counts(sheet, lines, known)
    return None


def _quantity_column(headings: Sequence[Cell], body: Sequence[SheetRow]) -> Cell:
    first, *others = headings
    for cell in others:
        if cell.key == first.key:
            raise cell.error(f"two columns are headed {shown(first.text)}. Keep one.")
    rivals = [
        cell
        for cell in others
        if cell.role or not (first.role or cell.heading in ("amount", "num"))  # often stats
        if any(row[cell.column] and row[cell.column].key != row[first.column].key for row in body)
    ]
    if rivals:
        raise which_column([first, *rivals], "qty")
    if first.heading == "num" and _is_serial(first, body):
        raise which_column([first], "qty", f", or for one card a row {option(first, 'ignore')}")
    return first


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
    if _is_serial(quantity, body) or any(len(row.filled) > 2 for row in body):
        raise quantity.error('are these quantities? Add a header row, with "name" and "qty".')
    sheet.skip(*sheet.rows[:start])
    return _counts(sheet, _lines(sheet, body, name.column, quantity.column, known), known)


def _row_per_card(sheet: Sheet, known: Names) -> Counts | None:
    headings = [*TYPE_HEADINGS, *NAME_HEADINGS]
    header = next((row for row in sheet.rows[:HEADING_ROWS] if row.headed(headings)), None)
    return _one_a_row(sheet, header, header.headed(headings), known) if header else None


def _unfamiliar(sheet: Sheet, known: Names) -> Counts | None:
    """A table with numbers in it, and no heading that says which column is which."""
    widest = max(len(row.filled) for row in sheet.rows)
    header = next(row for row in sheet.rows if len(row.filled) > widest / 2)
    if widest > 1 and not all(map(_is_word, header.filled)):
        raise header.filled[0].error(
            "this table has no header row to say which column is which. Add one, with name over "
            "the names and qty over any quantities, as in name,qty,cost."
        )
    has_numbers = not all(_is_word(cell) for row in sheet.below(header) for cell in row.filled)
    is_answered = any(cell.role for cell in header.filled)
    return _one_a_row(sheet, header, [], known) if has_numbers or is_answered else None


def _one_a_row(
    sheet: Sheet, header: SheetRow, named: Sequence[Cell], known: Names
) -> Counts | None:
    body = sheet.below(header)
    types = {row[0].key for row in body}.union(known.spellings)
    if any(cell.key in types for cell in header.filled):  # a chart
        return None
    if (name := _name_column(header, named, body, known)) is None:
        return None
    for row in body:
        row.check_width(len(header.cells))
    if unread := [c for c in header.cells if c is not name and _could_be_quantities(c, body)]:
        ignoring = " ".join(option(cell, "ignore") for cell in unread if cell)
        raise which_column(unread, "qty", f", or for one card a row {ignoring}")
    sheet.notes.append(f"No quantities, so each row is one card, named under {_title(name)}.")
    return _counts(sheet, [(row[name.column], _one(row[name.column])) for row in body], known)


def _could_be_quantities(heading: Cell, body: Sequence[SheetRow]) -> bool:
    values = [number(row[heading.column]) for row in body if row[heading.column]]
    whole = [value for value in values if value is not None and value >= 0 and not value % 1]
    is_plain = is_stat(heading) or _is_serial(heading, body) or set(whole) == {1}
    return 2 * len(whole) > len(values) and not is_plain


def _is_serial(heading: Cell, body: Sequence[SheetRow]) -> bool:
    numbers = [number(row[heading.column]) for row in body]
    return len(body) >= FEWEST_SERIAL_NUMBERS and numbers == list(range(1, len(body) + 1))


def _plain_lines(sheet: Sheet, known: Names) -> Counts | None:
    rows = [row for row in sheet.rows if not row.filled[0].text.startswith(("# ", "## ", "//"))]
    if len(rows) > 1 and _is_title(rows, known):
        sheet.skip(rows.pop(0))
    cells = [cell for row in rows for cell in row.filled]
    lines = [_split(cell, known) for cell in cells]
    if not all(_split(cell, known) for row in rows if row.filled[1:] for cell in row.filled):
        return None
    counted = any(line and not line[0].is_total for line in lines)
    for cell, line in zip(cells, lines, strict=True):
        if not line and not known.all and (counted or _NUMBER_LAST.fullmatch(cell.text)):
            raise cell.is_not("a line such as 13 Fire or Fire x13")
    if not counted:
        sheet.notes.append("No quantities, so each line is one card.")
    filled = [line or (c, _one(c)) for c, line in zip(cells, lines, strict=True)]
    return _counts(sheet, filled, known)


def _is_title(rows: Sequence[SheetRow], known: Names) -> bool:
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
            if pattern is not _NUMBER_LAST or name.text in known or name.is_total:
                return name, replace(cell, text=found["qty"])
    return None


def _is_word(cell: Cell) -> bool:
    return bool(cell) and number(cell) is None


def _title(heading: Cell) -> str:
    return shown(heading.text) if heading else heading.place


def _one(card: Cell) -> Cell:
    return replace(card, text="1")


def _name_column(
    header: SheetRow, named: Sequence[Cell], body: Sequence[SheetRow], known: Names
) -> Cell | None:
    """A list may have both a card's name and its type. The chart tells which is wanted."""

    def matches(heading: Cell) -> int:
        return sum(row[heading.column].text in known for row in body)

    others = [c for c in header.cells if c.heading not in (*QUANTITY_HEADINGS, *LIST_HEADINGS)]
    words = {cell: sum(_is_word(row[cell.column]) for row in body) for cell in others}
    worded = [cell for cell, count in words.items() if 2 * count > max(words.values())]
    typed = list(filter(matches, worded))
    if named and (named[0].role or not typed or any(map(matches, named))):
        return max(named, key=lambda cell: (bool(cell.role), matches(cell))) if body else None
    if named or len(typed or worded) > 1:
        raise which_column(typed or worded, "name")
    return next(iter(typed or worded), None)


def _lines(
    sheet: Sheet, body: Sequence[SheetRow], name: int, quantity: int, known: Names
) -> list[Line]:
    lines, below_total = [], False
    for row in body:
        totals = [cell for cell in row.filled[:2] if cell.is_total]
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
        is_sum = len(counts) > 1 and "total" in name.key and number(quantity) == cards
        if (name.is_total or is_sum) and name.text not in known:
            if not name.is_total:
                sheet.notes.append(f"Took {shown(name.text)} for a total.")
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

"""Reading a sheet of cards: a header row, then a row for each card."""

import keyword
import re
import unicodedata
from collections.abc import Sequence

from balance.base.errors import InputError, unknown
from balance.base.validation import shown
from balance.sheets.card_sheet import CardSheet, Stat
from balance.sheets.cells import HEADING_ROWS, NAME_HEADINGS, Cell
from balance.sheets.deck import QUANTITY_HEADINGS
from balance.sheets.files import sheets_in

_FLAGS = {"yes": True, "true": True, "no": False, "false": False}


def attribute_of(heading: str) -> str:
    """`Hit Points` is `hit_points`. A word of Python's own, such as `class`, gains a `_`."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).lower())
    attribute = "_".join(words)
    return f"{attribute}_" if keyword.iskeyword(attribute) else attribute


def read_card_sheet(
    data: bytes, file: str, *, name_column: str | None, tab: str | None, tuned: Sequence[str]
) -> CardSheet:
    sheet = sheets_in(data, file, tab)[0]
    top = next((at for at, row in enumerate(sheet.rows[:HEADING_ROWS]) if row.filled[1:]), 0)
    header, body = sheet.rows[top], sheet.rows[top + 1 :]
    columns: dict[str, Cell] = {}
    for cell in header.filled:
        if (first := columns.setdefault(attribute_of(cell.text), cell)) is not cell:
            raise cell.error(f"{shown(first.text)} heads {first.place} too. Rename one.")
    for wanted in filter(None, [name_column, *tuned]):
        if attribute_of(wanted) not in columns:
            raise unknown("column", wanted, [cell.text for cell in header.filled])
    named = [*header.headed(NAME_HEADINGS), *header.filled][0]
    named = columns.pop(attribute_of(name_column or named.text))
    names: dict[str, Cell] = {}
    for cell in (row[named.column] for row in body):
        if not cell or cell.fault:
            raise cell.is_not("a card's name")
        if (first := names.setdefault(cell.text, cell)) is not cell:
            raise cell.error(f"{shown(cell.text)} is in {first.place} too. Rename one.")
    rows = {
        name: {attribute: _stat(row[cell.column]) for attribute, cell in columns.items()}
        for name, row in zip(names, body, strict=True)
    }
    for attribute in map(attribute_of, tuned):
        if not any(type(stats.get(attribute)) in (int, float) for stats in rows.values()):
            raise InputError(f"the column {shown(attribute)} has no numbers to tune.")
    quantity = next((each for each in QUANTITY_HEADINGS if each in columns), None)
    counts = {name: stats.get(quantity or "") for name, stats in rows.items()}
    return CardSheet(
        file,
        data,
        {attribute: cell.text for attribute, cell in columns.items()},
        rows,
        {name: count if isinstance(count, int) else 1 for name, count in counts.items()},
        quantity,
        tuple(sheet.notes),
        named.text,
        sheet.name,
    )


def _stat(cell: Cell) -> Stat:
    if cell.fault:
        raise cell.error(cell.fault)
    if re.fullmatch(r"[-+]?\d+([.,]\d+)?", cell.text):
        value = float(cell.text.replace(",", "."))
        return int(value) if value.is_integer() else value
    return _FLAGS.get(cell.key, cell.stored) if cell else None

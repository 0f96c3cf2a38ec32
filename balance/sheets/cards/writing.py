"""Giving a designer's file back with some cells changed, and all else as it was.

What is written is read back, and given only if it differs in exactly those cells.
"""

import io
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from zipfile import ZipFile

from balance.base.errors import InputError, RunError
from balance.base.text import decoded
from balance.base.words import counted
from balance.sheets.cards.formulas import Changes, calculator, changes_in, has_formulas
from balance.sheets.cards.reading import grid_of
from balance.sheets.cards.sheet import CardSheet, TunedSheet
from balance.sheets.formats.book import Book, ErrorValue, Place, Value
from balance.sheets.formats.cells import tidy
from balance.sheets.formats.files import ZIP_START, sheets_in
from balance.sheets.formats.splicing import spliced
from balance.sheets.formats.workbook import ODS_CONTENT, read_book, unpacked

log = logging.getLogger("balance")


def format_of(cards: CardSheet) -> str | None:
    """The format of a sheet's file, or None for one that cannot be written back, such as JSON."""
    if cards.data.startswith(ZIP_START):
        return "ods" if ODS_CONTENT in unpacked(cards.data) else "xlsx"
    return "csv" if grid_of(cards).separator else None


def rewritten(tuned: Sequence[TunedSheet]) -> bytes:
    """The one file that all of these sheets were read from."""
    cards, changes = tuned[0].sheet, changes_in(tuned)
    if not changes:
        return cards.data
    if format_of(cards) == "csv":
        # The tables of one text are numbered by the same rows.
        texts = {place._replace(tab=""): str(text) for place, text in changes.items()}
        data = _text_with(cards, texts)
        check_cells(_text_cells(data, cards.file), _text_cells(cards.data, cards.file), texts)
        return data
    results = results_of(cards, changes)
    data = _workbook_with(cards.data, changes, results)
    _check_workbook(data, read_book(cards.data), {**changes, **results})
    return data


def results_of(cards: CardSheet, changes: Changes) -> Mapping[Place, Value]:
    """The new results of a file's formulas. Any that cannot be worked out are named."""
    if not (changes and has_formulas(cards.data)):
        return {}
    engine = calculator(cards.data, cards.formula_inputs.union(changes))
    if obstacles := engine.obstacles_to(changes):
        place, why = min(obstacles.items())
        left = counted(len(obstacles), "old result")
        log.warning("%s: %s. That leaves %s until you recalculate the sheet.", place, why, left)
    return engine.renewed | engine.results(changes)


def check_cells(
    found: Mapping[Place, Value], old: Mapping[Place, Value], written: Mapping[Place, Value]
) -> None:
    """Refuse what was read back, unless it is the old cells with exactly these written."""
    for place in sorted({*found, *old, *written}):
        if place in written:
            is_right = _reading(found.get(place, "")) == _reading(written[place])
        else:
            is_right = found.get(place, "") == old.get(place, "")
        if not is_right:
            raise _spoilt(f"{place} came out wrong")


def _reading(value: Value) -> object:
    """What is compared of a written cell, whose text keeps the old one's spacing."""
    if isinstance(value, str):
        return tidy(value)
    return ErrorValue if isinstance(value, ErrorValue) else value


def _spoilt(what: str) -> RunError:
    return RunError(
        f"nothing was saved: the export was read back, and {what}. "
        "`--format md --changed` lists the changes, to make by hand."
    )


def _text_with(cards: CardSheet, texts: Mapping[Place, str]) -> bytes:
    """CSV with the changes spliced in, since the csv module keeps no quotes or spaces."""
    sheet, read = grid_of(cards), decoded(cards.data)
    assert read is not None
    separator = re.escape(sheet.separator)
    fields = rf'( *"(?:[^"]++|"")*+" *|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)'
    pieces, row, column = [], 0, 0
    text = read.text.removesuffix("\x1a")  # as DOS ended a file
    for field, end in re.findall(fields, text):
        new = texts.get(Place("", row, column))
        pieces += [field if new is None else _field_with(field, new, sheet.separator), end]
        row, column = (row, column + 1) if end == sheet.separator else (row + 1, 0)
    return read.encoded("".join(pieces) + read.text[len(text) :], like=cards.data)


def _field_with(field: str, new: str, separator: str) -> str:
    quoted = re.fullmatch(r'( *)"(.*)"( *)', field, re.DOTALL)
    before, old, after = quoted.groups() if quoted else ("", field, "")
    [text] = spliced([old.replace('""', '"') if quoted else old], new)
    if quoted or re.search(rf'[{re.escape(separator)}\r\n]|^ *"', text):
        return '{}"{}"{}'.format(before, text.replace('"', '""'), after)
    return text


def _text_cells(data: bytes, file: str) -> dict[Place, Value]:
    rows = (row for sheet in sheets_in(data, file, None, join_alike=True) for row in sheet.rows)
    return {Place("", c.row, c.column): c.stored for row in rows for c in row.cells}


def _workbook_with(data: bytes, changes: Changes, results: Mapping[Place, Value]) -> bytes:
    from balance.sheets.formats.ods_writing import changed_ods_content
    from balance.sheets.formats.xlsx_writing import changed_xlsx_parts

    parts, book, file = unpacked(data), read_book(data), io.BytesIO()
    if formulas := changes.keys() & book.formula_cells():
        raise InputError("a formula cannot be changed.", str(min(formulas)))
    if ODS_CONTENT in parts:
        parts[ODS_CONTENT] = changed_ods_content(parts[ODS_CONTENT], book, changes, results)
    else:
        parts |= dict(changed_xlsx_parts(parts, changes, results))
    with ZipFile(io.BytesIO(data)) as old, ZipFile(file, "w") as new:
        for part in old.infolist():
            new.writestr(part, parts[part.filename])
    return file.getvalue()


def _check_workbook(data: bytes, old: Book, written: Mapping[Place, Value]) -> None:
    def setting(book: Book) -> Book:
        formats = {place: each for place, each in book.formats.items() if place not in written}
        plain = {place: replace(each, has_decimal_comma=False) for place, each in formats.items()}
        return replace(book, values={}, dates={}, formats=plain)

    try:
        new = read_book(data)
    except InputError as error:
        raise _spoilt(f"it could not be opened ({error})") from error
    check_cells(new.values, old.values, written)
    if setting(new) != setting(old):
        raise _spoilt("its formulas, its formats or what it hides had changed")

"""Opening an .xlsx or .ods workbook, and its visible sheets."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from zipfile import ZipFile

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.base.words import plural, some_of
from balance.sheets.formats.book import Book, ErrorValue, Layout, Place
from balance.sheets.formats.cells import FORMULA_ERROR, Cell, Sheet, column_letter, sheet_of, tidy
from balance.sheets.formats.entries import is_entry
from balance.sheets.formats.ticks import is_mark

MOST_HIDDEN_NAMED = 12
MOST_UNPACKED_BYTES = 8_000_000
ODS_CONTENT = "content.xml"
NO_RESULT = (
    "this formula has no stored result. Open the workbook in a spreadsheet, recalculate it and "
    "save it again."
)


def workbook_sheets(data: bytes) -> list[Sheet]:
    """The visible tabs, as their designer sees them."""
    book = read_book(data)
    cells: dict[str, dict[tuple[int, int], Cell]] = {name: {} for name in book.tabs}
    formulas = book.formula_cells()
    for place in sorted(book.values.keys() | formulas):
        if cell := _cell(book, place, place in formulas):
            cells[place.tab][place.row, place.column] = cell
    sheets = [
        _sheet(name, tab, cells[name]) for name, tab in book.tabs.items() if not tab.is_hidden
    ]
    for sheet in sheets:
        sheet.hidden += _left_out("sheet", [shown(n) for n, t in book.tabs.items() if t.is_hidden])
    return sheets


@lru_cache(maxsize=4)
def read_book(data: bytes) -> Book:
    """A workbook's cells. Every caller gets the same book, and must leave it as it is."""
    try:
        parts = unpacked(data)
        with warnings.catch_warnings(action="ignore"):
            if ODS_CONTENT in parts:
                from balance.sheets.formats.ods import ods_book

                return ods_book(parts[ODS_CONTENT], parts.get("styles.xml"))
            from balance.sheets.formats.xlsx import xlsx_book

            return xlsx_book(parts)
    except InputError:
        raise
    except Exception as error:  # the libraries have no one error for a damaged file
        problem = "this is not an .xlsx or .ods workbook, or it is damaged. Save it again."
        raise InputError(problem) from error


def unpacked(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"too large: a workbook unpacks to at most {MOST_UNPACKED_BYTES:,} bytes. "
                "Save the one sheet as CSV."
            )
        return {p.filename: archive.open(p).read(p.file_size + 1) for p in archive.infolist()}


def _cell(book: Book, place: Place, is_formula: bool) -> Cell:
    value = book.result(place) if is_formula else book.values[place]
    if value is None:
        return Cell("=…", place.row, place.column, fault=NO_RESULT, is_formula=True)
    text, number_format = tidy(book.dates.get(place, str(value))), book.formats.get(place)
    cell = Cell(text, place.row, place.column, stored=text, is_formula=is_formula)
    if isinstance(value, ErrorValue):
        return replace(cell, fault=FORMULA_ERROR.format(text))
    if place not in book.dates:
        return replace(cell, stored=value, number_format=number_format)
    if number_format and not isinstance(value, str):
        return replace(cell, stored=number_format.shown(value))
    return cell


def _sheet(name: str, tab: Layout, cells: dict[tuple[int, int], Cell]) -> Sheet:
    used = {row for row, _ in cells}
    for rows, columns in tab.merged:
        if first := cells.get((rows[0], columns[0])):
            # An entry holds for every cell that it covers; a title or a name, for every row.
            for row in used.intersection(rows):
                for at in columns if is_entry(first) or is_mark(first) else columns[:1]:
                    cells[row, at] = replace(first, row=row, column=at, is_merged=True)
    no_rows = _among(used, tab.hidden_rows)
    no_columns = _among({column for _, column in cells}, tab.hidden_columns)
    seen = {at: c for at, c in cells.items() if not (at[0] in no_rows or at[1] in no_columns)}
    width = range(1 + max((column for _, column in seen), default=0))
    sheet = sheet_of(
        [seen.get((row, column), Cell("", row, column)) for column in width]
        for row in sorted({row for row, _ in seen})
    )
    tops = {column: cell for (_, column), cell in sorted(cells.items(), reverse=True)}
    headed = [f"{column_letter(at)} ({shown(tops[at].text)})" for at in sorted(no_columns)]
    hidden = _left_out("row", [str(at + 1) for at in sorted(no_rows)])
    return replace(sheet, name=name, hidden=hidden + _left_out("column", headed))


def _left_out(noun: str, names: Sequence[str]) -> list[str]:
    named = some_of(names, MOST_HIDDEN_NAMED)
    return [f"Left out the hidden {plural(noun, len(names))} {named}."] if names else []


def _among(used: set[int], spans: Sequence[range]) -> set[int]:
    return {at for span in spans for at in (span if len(span) == 1 else used) if at in span} & used

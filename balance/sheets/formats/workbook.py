"""Opening an .xlsx or .ods workbook, and its visible sheets."""

import io
import warnings
from dataclasses import replace
from functools import lru_cache
from zipfile import ZipFile

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.formats.book import Book, ErrorValue
from balance.sheets.formats.cells import Sheet
from balance.sheets.formats.tabs import Tab, left_out

MOST_UNPACKED_BYTES = 8_000_000
ODS_CONTENT = "content.xml"


def workbook_sheets(data: bytes) -> list[Sheet]:
    book = read_book(data)
    tabs = {
        name: Tab(name, each.is_hidden, {}, each.hidden_rows, each.hidden_columns, each.merged)
        for name, each in book.tabs.items()
    }
    formulas = book.formula_cells()
    for place in sorted(book.values.keys() | formulas):
        tab, at, is_formula = tabs[place.tab], (place.row, place.column), place in formulas
        value = book.result(place) if is_formula else book.values[place]
        tab.put(*at, book.dates.get(place, value), is_formula, isinstance(value, ErrorValue))
        if (number_format := book.formats.get(place)) and (cell := tab.cells.get(at)):
            if place in book.dates and isinstance(value, int | float):
                tab.cells[at] = replace(cell, stored=number_format.shown(value))
            else:
                tab.cells[at] = replace(cell, number_format=number_format)
    sheets = [tab.sheet() for tab in tabs.values() if not tab.is_hidden]
    for sheet in sheets:
        sheet.hidden += left_out("sheet", [shown(t.name) for t in tabs.values() if t.is_hidden])
    return sheets


@lru_cache(maxsize=4)
def read_book(data: bytes) -> Book:
    """Every caller gets the same book, and must leave it as it is."""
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

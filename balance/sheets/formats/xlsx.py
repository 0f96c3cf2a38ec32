"""Reading an Excel workbook."""

import io
import re
from collections.abc import Mapping
from datetime import date, time, timedelta
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.styles.numbers import FORMAT_DATE_XLSX14
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.formula import ArrayFormula

from balance.sheets.formats.book import Area, Book, ErrorValue, Formula, Layout, NamedTable, Place
from balance.sheets.formats.cells import check_size
from balance.sheets.formats.number_formats import GENERAL, NumberFormat

# openpyxl makes an object for every cell of these ranges as it loads.
_RANGES = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?\bref\s*=\s*["']([^"'<]*)""")
# XlsxWriter stores 0 for every formula, and asks for them all to be worked out on opening. Our own
# exports ask that too, but hold true results, and have a calcId of 0.
_NEVER_CALCULATED = re.compile(rb'calcPr(?![^<>]*calcId="0")[^<>]*fullCalcOnLoad="(?:1|true)"')
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_PIVOT_TABLE = re.compile(rb'<[\w:]*(?:pivotCache\s|Relationship\s[^<>]*/pivotTable")[^<>]*/>')
# The code that openpyxl gives to the usual short date is not what Excel shows.
_SHOWN_AS = {FORMAT_DATE_XLSX14: "m/d/yyyy"}


def xlsx_book(parts: Mapping[str, bytes]) -> Book:
    ranges = (CellRange(each.decode()) for part in parts.values() for each in _RANGES.findall(part))
    check_size(cells=sum(each.size["rows"] * each.size["columns"] for each in ranges))
    file = loadable(parts)
    values = load_workbook(file, data_only=True, keep_links=False)
    has_formulas = any(re.search(rb"<(\w+:)?f[ >]", part) for part in parts.values())
    typed = load_workbook(file, keep_links=False) if has_formulas else values
    book = Book(was_calculated=not any(map(_NEVER_CALCULATED.search, parts.values())))
    scopes: dict[str, Any] = {"": values, **{each.title: each for each in values.worksheets}}
    for scope, names in scopes.items():
        book.names |= {(scope, name.lower()): n.value for name, n in names.defined_names.items()}
    for sheet, as_typed in zip(values.worksheets, typed.worksheets, strict=True):
        book.tabs[sheet.title] = _layout(sheet)
        # `_cells` is private, but the public iterators fill in every gap, up to the last cell that
        # was ever coloured.
        for (row, column), cell in sheet._cells.items():
            place, source = Place(sheet.title, row - 1, column - 1), as_typed.cell(row, column)
            if source.data_type == "f":
                book.formulas[place] = _formula(place, source.value)
            if cell.value is not None or cell.data_type != "n" or source.data_type == "f":
                _put(book, place, cell)
        for table in sheet.tables.values():
            book.tables[table.displayName.lower()] = NamedTable(
                _area(sheet.title, table.ref),
                [unescape(each.name).lower() for each in table.tableColumns],
                1 if table.headerRowCount is None else table.headerRowCount,
                table.totalsRowCount or 0,
            )
    check_size(cells=sum(each.fills.size - 1 for each in book.formulas.values()))
    return book


def loadable(parts: Mapping[str, bytes]) -> io.BytesIO:
    """The workbook as openpyxl can load it.

    It knows only the usual namespaces, not those of Strict Open XML. It fails on some pivot tables,
    whose figures stand in ordinary cells anyway.
    """
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, part in parts.items():
            usual = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
            archive.writestr(name, _PIVOT_TABLE.sub(b"", usual))
    return file


def _put(book: Book, place: Place, cell: Any) -> None:
    value = cell.value
    if isinstance(value, date | time | timedelta):
        book.dates[place] = str(value)
        book.values[place] = to_excel(value)  # type: ignore[no-untyped-call]
    elif cell.data_type == "e":
        book.values[place] = ErrorValue(value or "#N/A")
    elif cell.data_type not in ("n", "b"):  # a formula's empty text is stored as text too
        book.values[place] = re.sub("\r\n?", "\n", unescape(value or ""))
    elif value is not None:
        book.values[place] = value
    if (code := _number_format(cell)).lower() not in (GENERAL.lower(), "@"):
        book.formats[place] = NumberFormat(_SHOWN_AS.get(code, code))


def _number_format(cell: Any) -> str:
    try:
        return str(cell.number_format)
    except IndexError:  # some programs name a style that they never write
        return GENERAL


def _formula(place: Place, typed: Any) -> Formula:
    if isinstance(typed, str):
        return Formula(typed, Area.at(place))
    # The other kind is a what-if table, which Excel shows as TABLE().
    text = typed.text if isinstance(typed, ArrayFormula) else "=TABLE()"
    return Formula(text or "=", _area(place.tab, typed.ref), is_array=True)


def _layout(sheet: Any) -> Layout:
    rows, columns = sheet.row_dimensions.items(), sheet.column_dimensions.values()
    return Layout(
        sheet.sheet_state != "visible",
        [range(at - 1, at) for at, row in rows if row.hidden],
        [range((c.min or 1) - 1, c.max or 1) for c in columns if c.hidden],
        [_area("", each)[1:] for each in sorted(map(str, sheet.merged_cells.ranges))],
    )


def _area(tab: str, reference: str) -> Area:
    left, top, right, bottom = CellRange(reference).bounds
    return Area(tab, range(top - 1, bottom), range(left - 1, right))

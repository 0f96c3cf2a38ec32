"""The visible sheets of an .xlsx or .ods workbook."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.cells import Sheet, check_size
from balance.sheets.tabs import Tab, left_out

MOST_UNPACKED_BYTES = 8_000_000
ODS_CONTENT = "content.xml"

# openpyxl makes an object for every cell of these ranges as it loads.
_RANGES = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?\bref\s*=\s*["']([^"'<]*)""")
# XlsxWriter stores 0 for every formula, and asks for them all to be worked out on opening. Our own
# exports ask that too, but hold true results, and have a calcId of 0.
_NEVER_CALCULATED = re.compile(rb'calcPr(?![^<>]*calcId="0")[^<>]*fullCalcOnLoad="(?:1|true)"')


def workbook_sheets(data: bytes) -> list[Sheet]:
    try:
        parts = unpacked(data)
        with warnings.catch_warnings(action="ignore"):
            if ODS_CONTENT in parts:
                from balance.sheets.ods import ods_tabs

                tabs = list(ods_tabs(data))
            else:
                tabs = list(_xlsx_tabs(data, parts))
    except InputError:
        raise
    except Exception as error:  # the libraries have no one error for a damaged file
        problem = "this is not an .xlsx or .ods workbook, or it is damaged. Save it again."
        raise InputError(problem) from error
    sheets = [tab.sheet() for tab in tabs if not tab.is_hidden]
    for sheet in sheets:
        sheet.hidden += left_out("sheet", [shown(tab.name) for tab in tabs if tab.is_hidden])
    return sheets


def unpacked(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"too large: a workbook unpacks to at most {MOST_UNPACKED_BYTES:,} bytes. "
                "Save the one sheet as CSV."
            )
        return {p.filename: archive.open(p).read(p.file_size + 1) for p in archive.infolist()}


def _xlsx_tabs(data: bytes, parts: Mapping[str, bytes]) -> Iterator[Tab]:
    ranges = (CellRange(each.decode()) for part in parts.values() for each in _RANGES.findall(part))
    check_size(cells=sum(each.size["rows"] * each.size["columns"] for each in ranges))
    no_result = (None, 0) if any(map(_NEVER_CALCULATED.search, parts.values())) else (None,)
    values = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    has_formulas = any(re.search(rb"<(\w+:)?f[ >]", part) for part in parts.values())
    typed = load_workbook(io.BytesIO(data), keep_links=False) if has_formulas else values
    for sheet, as_typed in zip(values.worksheets, typed.worksheets, strict=True):
        tab = Tab(sheet.title, sheet.sheet_state != "visible")
        # `_cells` is private, but the public iterators fill in every gap, up to the last cell that
        # was ever coloured.
        for (row, column), cell in sheet._cells.items():
            is_formula = as_typed.cell(row, column).data_type == "f"
            # A formula whose result is empty text is stored as text, not as a number.
            value = cell.value if cell.data_type in "nb" else cell.value or ""
            value = None if is_formula and cell.data_type == "n" and value in no_result else value
            tab.put(row - 1, column - 1, value, is_formula, cell.data_type == "e")
        rows, columns = sheet.row_dimensions.items(), sheet.column_dimensions.values()
        tab.hidden_rows = [range(at - 1, at) for at, row in rows if row.hidden]
        tab.hidden_columns = [range((c.min or 1) - 1, c.max or 1) for c in columns if c.hidden]
        for each in sheet.merged_cells.ranges:
            down, across = (each.min_row - 1, each.max_row), (each.min_col - 1, each.max_col)
            tab.merged.append((range(*down), range(*across)))
        yield tab

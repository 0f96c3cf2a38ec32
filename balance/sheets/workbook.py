"""The visible sheets of an .xlsx workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from balance.base.errors import InputError
from balance.sheets.cells import Cell, Sheet, check_size, sheet_of, tidy
from balance.sheets.entries import is_entry

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

MOST_UNPACKED_BYTES = 8_000_000

# openpyxl makes an object for every cell of these ranges as it loads.
_RANGES = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?\bref\s*=\s*["']([^"'<]*)""")
_NO_VALUE = (
    "this formula has no stored result. Open the workbook in a spreadsheet and save it again."
)

Grid = dict[tuple[int, int], Cell]


def workbook_sheets(data: bytes) -> list[Sheet]:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):
            values = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
            formulas = load_workbook(io.BytesIO(data), keep_links=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file
        problem = "this is not an .xlsx workbook, or it is damaged. Save it as .xlsx or CSV."
        raise InputError(problem) from error
    return [
        sheet_of(_rows(_grid(sheet, as_typed)), sheet.title)
        for sheet, as_typed in zip(values.worksheets, formulas.worksheets, strict=True)
        if sheet.sheet_state == "visible"
    ]


def _check_archive(data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"too large: a workbook unpacks to at most {MOST_UNPACKED_BYTES:,} bytes. "
                "Save the one sheet as CSV."
            )
        spanned = 0
        for part in parts:
            with archive.open(part) as file:
                for reference in _RANGES.findall(file.read(part.file_size + 1)):
                    size = CellRange(reference.decode()).size
                    spanned += size["rows"] * size["columns"]
                    check_size(cells=spanned)


def _grid(sheet: "Worksheet", as_typed: "Worksheet") -> Grid:
    grid: Grid = {}
    # `_cells` is private, but the public iterators fill in every gap, up to the last cell that
    # was ever coloured.
    for (row, column), stored in sheet._cells.items():
        text, fault = "" if stored.value is None else tidy(str(stored.value)), ""
        if stored.data_type == "e":
            fault = f"its formula gives the error {text}."
        # A formula whose result is empty text is stored as text, not as a number.
        elif not text and stored.data_type == "n" and as_typed.cell(row, column).data_type == "f":
            text, fault = "=…", _NO_VALUE
        if text:
            value = stored.value if isinstance(stored.value, str | int | float) else text
            is_formula = as_typed.cell(row, column).data_type == "f"
            grid[row - 1, column - 1] = Cell(
                text, row - 1, column - 1, fault=fault, stored=value, is_formula=is_formula
            )
    used_rows = {row for row, _ in grid}
    for merged in sheet.merged_cells.ranges:
        if first := grid.get((merged.min_row - 1, merged.min_col - 1)):
            # An entry holds for every cell that it covers; a title or a name, for every row.
            columns = range(first.column, merged.max_col if is_entry(first) else merged.min_col)
            for row in used_rows.intersection(range(first.row, merged.max_row)):
                grid |= {(row, at): replace(first, row=row, column=at) for at in columns}
    return grid


def _rows(grid: Grid) -> Iterator[list[Cell]]:
    width = 1 + max((column for _, column in grid), default=0)
    for row in sorted({row for row, _ in grid}):
        yield [grid.get((row, column), Cell("", row, column)) for column in range(width)]

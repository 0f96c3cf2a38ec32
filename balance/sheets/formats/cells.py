"""A sheet of cells, each of which knows where it stands."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.formats.number_formats import NumberFormat

MOST_CELLS = 100_000
MOST_ROWS = 20_000  # the long form of the largest deck's chart has 16,384
MOST_COLUMNS = 500
LONGEST_NAME = 100
HEADING_ROWS = 30  # how far down a header row is looked for
FORMULA_ERROR = "its formula gives the error {}."

_TOTAL = re.compile(
    r"(grand|sub|deck)?total(s|e|cards|count)?|sum(me|a)?|gesamt|somme|totaal|итого|合計|合计"
)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
# The apostrophe that keeps a spreadsheet from running text as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T].*)?|0\d[-/]\d\d|\d\d?:\d\d(:\d\d)?"
    r"|\d\d?[-. ]+(jan|feb|mar|apr|ma[iy])\w*\.?|(jan|feb|mar|apr|may)[- ]\d\d?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cell:
    text: str
    row: int  # from 0, as is the column
    column: int
    path: str = ""  # where it stands in JSON, which has no grid
    items: tuple[str, ...] | None = None  # a JSON list
    fault: str = ""  # why it cannot be read, should it be needed
    stored: str | int | float | bool = ""  # text as it was typed, or a workbook's number or flag
    number_format: NumberFormat | None = None  # in a workbook, unless it is the plain one
    is_formula: bool = False
    is_merged: bool = False
    role: str = ""  # as `--column` gave it

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def place(self) -> str:
        return self.path or f"cell {column_letter(self.column)}{self.row + 1}"

    @cached_property
    def key(self) -> str:
        return folded(self.text)

    @cached_property
    def heading(self) -> str:
        """Its letters alone, so that `Loses to:` and `loses_to` are one heading."""
        return re.sub(r"[\W_]", "", self.role or self.key)

    @property
    def is_total(self) -> bool:
        return bool(_TOTAL.fullmatch(self.heading))

    def one_too_many(self) -> InputError:
        return self.error(
            f"{shown(self.text)} is a cell too many. Is there a decimal comma in this row, or "
            "another comma that needs quotes?"
        )

    def error(self, problem: str) -> InputError:
        return InputError(problem, self.place)

    def is_not(self, wanted: str) -> InputError:
        if self.fault:
            return self.error(self.fault)
        if _DATE.fullmatch(self.text):
            return self.error(
                f"{shown(self.text)} is a date, not {wanted}. Spreadsheets turn entries such as "
                "1/2 into dates: format the cell as a number and type it again."
            )
        return self.error(f"{shown(self.text) if self else 'an empty cell'} is not {wanted}.")


@dataclass(frozen=True)
class SheetRow:
    cells: Sequence[Cell]

    def __getitem__(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else Cell("", self.number, column)

    @property
    def number(self) -> int:
        return self.cells[0].row

    @cached_property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell]

    def after(self, column: int) -> list[Cell]:
        return [cell for cell in self.filled if cell.column > column]

    def check_width(self, width: int) -> None:
        if extra := self.after(width - 1):
            raise extra[0].one_too_many()

    def repeats(self, header: "SheetRow") -> bool:
        return all(cell.key == header[cell.column].key for cell in self.filled)

    def headed(self, headings: Iterable[str]) -> list[Cell]:
        """The cells that hold these headings, in the headings' order, but answers first."""
        found = [cell for heading in headings for cell in self.filled if cell.heading == heading]
        return sorted(found, key=lambda cell: not cell.role)


@dataclass
class Sheet:
    rows: Sequence[SheetRow]  # empty rows are left out
    name: str = ""
    notes: list[str] = field(default_factory=list)  # what was assumed in reading it
    hidden: list[str] = field(default_factory=list)  # notes on what a workbook does not show
    separator: str = ""  # of CSV

    def below(self, header: SheetRow | None) -> list[SheetRow]:
        """Without totals, or the header again."""
        rows = [row for row in self.rows if not row.filled[0].is_total]
        if header is None:
            return rows
        return [row for row in rows if row.number > header.number and not row.repeats(header)]

    def with_cells(self, changed: Callable[[Cell], Cell]) -> "Sheet":
        rows = (list(map(changed, row.cells)) for row in self.rows)
        return replace(self, rows=[SheetRow(row) for row in rows if any(row)])

    def skip(self, *rows: SheetRow) -> None:
        self.notes += [f"Skipped row {r.number + 1}: {shown(r.filled[0].text)}." for r in rows]


def sheet_of(rows: Iterable[Sequence[Cell]]) -> Sheet:
    kept: list[SheetRow] = []
    cells = 0
    for row in rows:
        cells += len(row)
        check_size(cells=cells, rows=len(kept), columns=len(row))
        if any(row):
            kept.append(SheetRow(row))
    return Sheet(kept)


def check_size(*, cells: int = 0, rows: int = 0, columns: int = 0) -> None:
    if cells > MOST_CELLS or rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"too large: a sheet has at most {MOST_ROWS:,} rows, {MOST_COLUMNS} columns and "
            f"{MOST_CELLS:,} cells"
        )


def column_letter(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def tidy(text: str) -> str:
    spaced = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", _GUARD.sub("", spaced).strip())


def folded(name: str) -> str:
    """Names match regardless of case and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())

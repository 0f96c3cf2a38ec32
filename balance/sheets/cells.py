"""A sheet of cells, each of which knows where it stands, and the names that cells hold."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from balance.base.errors import InputError, unknown
from balance.base.validation import check_name, shown

MOST_CELLS = 100_000
MOST_ROWS = 20_000  # the long form of the largest deck's chart has 16,384
MOST_COLUMNS = 500
MOST_NAMES = 250
LONGEST_NAME = 100
HEADING_ROWS = 30  # how far down a header row is looked for

_TOTAL = re.compile(
    r"(grand|sub|deck)?total(s|e|cards|count)?|sum(me|a)?|gesamt|somme|totaal|итого|合計|合计"
)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
# The apostrophe that keeps a spreadsheet from running text as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_EMOJI = "[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]{1,9}"
_ADORNED = re.compile(
    rf"{_EMOJI} (\w[^;,]{{0,99}})|(?:^|(?<=[;,] )|(?<=[;,]))(\w[^;,]{{0,99}}) {_EMOJI}"
)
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
class Row:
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

    def headed(self, headings: Iterable[str]) -> list[Cell]:
        """The cells that hold these headings, in the headings' order, but answers first."""
        found = [cell for heading in headings for cell in self.filled if cell.heading == heading]
        return sorted(found, key=lambda cell: not cell.role)


@dataclass
class Sheet:
    rows: Sequence[Row]  # empty rows are left out
    name: str = ""
    notes: list[str] = field(default_factory=list)  # what was assumed in reading it
    hidden: list[str] = field(default_factory=list)  # notes on what a workbook does not show
    separator: str = ""  # of CSV

    def below(self, header: Row | None) -> list[Row]:
        """Without totals."""
        top = header.number if header else -1
        return [row for row in self.rows if row.number > top and not row.filled[0].is_total]

    def with_cells(self, changed: Callable[[Cell], Cell]) -> "Sheet":
        rows = (list(map(changed, row.cells)) for row in self.rows)
        return replace(self, rows=[Row(row) for row in rows if any(row)])

    def skip(self, *rows: Row) -> None:
        self.notes += [f"Skipped row {r.number + 1}: {shown(r.filled[0].text)}." for r in rows]


def sheet_of(rows: Iterable[Sequence[Cell]]) -> Sheet:
    kept: list[Row] = []
    cells = 0
    for row in rows:
        cells += len(row)
        check_size(cells=cells, rows=len(kept), columns=len(row))
        if any(row):
            kept.append(Row(row))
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


class Names:
    """Types in the order of their first mention, spelt as they were then."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.spellings = {folded(name): name for name in names}

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Names":
        names = cls()
        for cell in cells:
            names.add(cell)
        return names

    def has(self, keys: Iterable[str]) -> bool:
        return not self.spellings.keys().isdisjoint(keys)

    def __contains__(self, name: str) -> bool:
        return folded(name) in self.spellings

    @property
    def all(self) -> list[str]:
        return list(self.spellings.values())

    def add(self, cell: Cell) -> str:
        if cell.key not in self.spellings:
            if cell.fault or not cell or len(cell.text) > LONGEST_NAME:
                raise cell.is_not(f"a type's name, of 1 to {LONGEST_NAME} letters")
            check_name(cell.text, "type", cell.place)
            if len(self.spellings) == MOST_NAMES:
                raise cell.error(f"more than {MOST_NAMES} different names, too many for a deck")
        return self.spellings.setdefault(cell.key, cell.text)

    def find(self, cell: Cell) -> str:
        if cell.key not in self.spellings:
            raise stranger(cell, self.all)
        return self.spellings[cell.key]


def stranger(cell: Cell, names: Collection[str], context: str = "") -> InputError:
    """The error for a name that should have been one of `names`."""
    if cell.fault or not cell:
        return cell.is_not("a type's name")
    return cell.error(context + unknown("type", cell.text[:LONGEST_NAME], names).problem)


def without_emoji(sheet: Sheet, known: Iterable[str] = ()) -> Sheet:
    """`🔥 Ember` is Ember, if that is mentioned elsewhere and no other name would become it."""
    cells = [cell for row in sheet.rows for cell in row.filled]
    found = [(c, each) for c in cells if not c.text.isascii() for each in _ADORNED.finditer(c.text)]
    plain = {folded(each) for cell in cells for each in re.split("[;,]", cell.text) if found}
    plain.update(map(folded, known))
    forms = defaultdict[str, set[str]](set)
    whole = {(cell.column, cell.key) for cell in cells if found}
    for cell, each in found:
        bare = folded(each[1] or each[2])
        is_neighbour = each[0] == cell.text and (cell.column, bare) in whole
        forms[bare] |= {folded(each[0]), *[bare] * is_neighbour}

    def stripped(each: re.Match[str]) -> str:
        bare = each[1] or each[2]
        return bare if folded(bare) in plain and len(forms[folded(bare)]) == 1 else each[0]

    def cleaned(cell: Cell) -> Cell:
        items = cell.items and tuple(_ADORNED.sub(stripped, each) for each in cell.items)
        return replace(cell, text=_ADORNED.sub(stripped, cell.text), items=items)

    return sheet.with_cells(cleaned) if found else sheet

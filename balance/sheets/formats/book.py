"""All that a workbook of either format holds in its cells, hidden or not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple, TypeAlias

from balance.base.validation import shown
from balance.sheets.formats.cells import column_letter
from balance.sheets.formats.number_formats import NumberFormat


@dataclass(frozen=True)
class ErrorValue:
    text: str  # such as #N/A

    def __str__(self) -> str:
        return self.text


Value: TypeAlias = int | float | bool | str | ErrorValue


class Place(NamedTuple):
    tab: str
    row: int  # from 0, as is the column
    column: int

    def __str__(self) -> str:
        cell = f"cell {column_letter(self.column)}{self.row + 1}"
        return f"sheet {shown(self.tab)}, {cell}" if self.tab else cell


class Area(NamedTuple):
    tab: str
    rows: range
    columns: range

    @classmethod
    def at(cls, corner: Place, high: int = 1, wide: int = 1) -> "Area":
        tab, row, column = corner
        return cls(tab, range(row, row + high), range(column, column + wide))

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def places(self) -> Iterator[Place]:
        return (Place(self.tab, *at) for at in product(self.rows, self.columns))


@dataclass(frozen=True)
class Formula:
    text: str  # in Excel's notation
    fills: Area  # its own cell, or an array's whole range
    is_array: bool = False


@dataclass(frozen=True)
class NamedTable:
    """What Excel's `Cards[Cost]` refers to."""

    area: Area
    headings: Sequence[str]
    header_rows: int
    total_rows: int


@dataclass
class Layout:
    is_hidden: bool
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[range, range]] = field(default_factory=list)  # rows and columns


@dataclass
class Book:
    tabs: dict[str, Layout] = field(default_factory=dict)
    values: dict[Place, Value] = field(default_factory=dict)  # a date is a number of days
    dates: dict[Place, str] = field(default_factory=dict)  # as in 2026-01-02
    formats: dict[Place, NumberFormat] = field(default_factory=dict)
    formulas: dict[Place, Formula] = field(default_factory=dict)  # by their first cell
    # By the tab that alone knows the name, or else "", and the name in lower case.
    names: dict[tuple[str, str], str] = field(default_factory=dict)
    tables: dict[str, NamedTable] = field(default_factory=dict)  # by name, in lower case
    was_calculated: bool = True

    def formula_cells(self) -> set[Place]:
        return {place for each in self.formulas.values() for place in each.fills.places()}

    def result(self, place: Place) -> Value | None:
        """A formula's stored result. Libraries that do not calculate store none, or else 0."""
        value = self.values.get(place)
        return None if value == 0 and value is not False and not self.was_calculated else value


def whole_if_so(number: float) -> int | float:
    return int(number) if number.is_integer() else number

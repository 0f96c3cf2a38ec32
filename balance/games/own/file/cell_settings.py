"""The numbers of a designer's sheet as settings: their keys, their ranges and their steps."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from pydantic import Field, PositiveInt

from balance.base.errors import InputError
from balance.base.validation import Strict, shown
from balance.sheets.cards.changes import NumberKey, followers, numbers_in
from balance.sheets.cards.sheet import CardSheet
from balance.space.settings import LARGEST, MOST_PRICE, STEP_PRICE, Setting, Span

FEWEST_ROUND_STEPS, MOST_ROUND_STEPS = 4, 40  # across a column's range


class TunedColumn(Strict):
    min: int | float | None = None
    max: int | float | None = None
    within: int | float | None = Field(None, gt=0)  # of each cell's own value
    step: int | float | None = Field(None, gt=0)
    price: float = Field(STEP_PRICE, ge=0, le=MOST_PRICE)
    numbers: bool | list[PositiveInt] = False  # inside text: all of them, or those in some places

    def takes(self, place: int) -> bool:
        """A cell that is just a number has the place 0, and counts as a first."""
        if isinstance(self.numbers, bool):
            return self.numbers or not place
        return max(place, 1) in self.numbers


class SheetNumber(NamedTuple):
    """What a key such as `cards.Pike.cost` or `cards.Pike.damage.1` names."""

    sheet: str
    row: str
    attribute: str
    place: int = 0  # among the numbers of the cell's text

    @property
    def key(self) -> str:
        return f"{self.sheet}.{self.row}.{self.attribute}" + (f".{self.place}" * bool(self.place))

    @property
    def in_sheet(self) -> NumberKey:
        return self.row, self.attribute, self.place


def number_at(key: str, sheets: Mapping[str, CardSheet]) -> SheetNumber | None:
    """The number that a key names, if any. Names may hold dots, so the sheet decides."""
    name, _, rest = key.partition(".")
    rows = sheets[name].rows if name in sheets else {}
    row, _, last = rest.rpartition(".")
    if last in rows.get(row, ()):
        return SheetNumber(name, row, last)
    row, _, attribute = row.rpartition(".")
    if attribute in rows.get(row, ()) and re.fullmatch(r"[1-9][0-9]{0,5}", last):
        return SheetNumber(name, row, attribute, int(last))
    return None


def cell_settings(
    name: str, sheet: CardSheet, columns: Mapping[str, TunedColumn]
) -> Iterator[tuple[str, Setting]]:
    """A setting for each number of the tuned columns, unless it follows a tuned one."""
    numbers = {
        SheetNumber(name, row, attribute, place): value
        for row in sheet.rows
        for attribute, column in columns.items()
        for place, value in numbers_in(sheet, (row, attribute)).items()
        if column.takes(place)
    }
    following = {key for at in numbers for key, _ in followers(sheet, at.in_sheet)}
    fractional, stepped = {}, {}
    for attribute, column in columns.items():
        own = {at: value for at, value in numbers.items() if at.attribute == attribute}
        _check(column, sheet, bool(own), f"SHEETS.{name}.tune.{attribute}")
        cells = [value for at, value in own.items() if not at.place]
        given = (column.min, column.max, column.within, column.step)
        fractional[attribute] = _has_fraction(given), _has_fraction(cells)
        stepped[attribute] = _stepped(column, own.values())
    for at, value in numbers.items():
        if number_at(at.key, {name: sheet}) != at:
            raise InputError(f"{at.key} names two cells. Rename a card", source=sheet.file)
        if at.in_sheet not in following:
            # One 1.5 in a column of rules must not lead to "Draw 1.5 cards".
            by_limits, by_cells = fractional[at.attribute]
            is_fraction = by_limits or (_has_fraction([value]) if at.place else by_cells)
            column = (stepped if is_fraction else columns)[at.attribute]
            yield at.key, _cell_setting(float(value) if is_fraction else value, column, at)


def _check(column: TunedColumn, sheet: CardSheet, has_numbers: bool, key: str) -> None:
    if column.within is None and (column.min is None or column.max is None):
        raise InputError('needs a min and a max, or "within"', key)
    if column.min is not None and column.max is not None and column.min > column.max:
        raise InputError(f"is upside down: min {column.min} is above max {column.max}", key)
    if not has_numbers:
        raise InputError("no cell has a number in those places", f"{key}.numbers")
    if "*" in sheet.rows:
        raise InputError(
            f"no row may be called {shown('*')}, which means every row", source=sheet.file
        )


def _has_fraction(numbers: Iterable[float | None]) -> bool:
    return any(each and each % 1 for each in numbers)


def _stepped(column: TunedColumn, cells: Iterable[float]) -> TunedColumn:
    """With no step given, fractions stay as round as the designer's own, where that is usable."""
    given = (column.min, column.max, column.within, *cells)
    numbers = [Fraction(f"{each:.12g}") for each in given if isinstance(each, int | float)]
    unit = math.lcm(*(each.denominator for each in numbers))
    step = Fraction(math.gcd(*(int(each * unit) for each in numbers)), unit)
    width = 2 * column.within if column.within else (column.max or 0) - (column.min or 0)
    is_usable = (
        not column.step and step and FEWEST_ROUND_STEPS <= round(width / step) <= MOST_ROUND_STEPS
    )
    return column.model_copy(update={"step": float(step)}) if is_usable else column


def _cell_setting(value: Any, column: TunedColumn, at: SheetNumber) -> Setting:
    """A range always takes in the cell's own value. `within` takes no cell below 0 by itself."""
    kind = type(value)
    low = -LARGEST if column.min is None else min(kind(column.min), value)
    low = max(low, kind(0)) if at.place else low  # only digits change, and never a sign
    high = LARGEST if column.max is None else max(kind(column.max), value)
    usual = low, high
    if column.within is not None:
        floor = 0 if column.min is None and value >= 0 else low
        ends = max(floor, value - column.within), min(high, value + column.within)
        usual = tuple(kind(round(end, 9)) for end in ends)
    span = Span(*usual, column.step and kind(column.step))
    every = at._replace(row="*", place=0)
    groups = [at.sheet, every.key]  # the widest first
    groups += [every._replace(place=at.place or 1).key] if column.numbers else []
    groups += [f"{at.sheet}.{at.row}", *([at._replace(place=0).key] if at.place else [])]
    return Setting(value, kind, low, high, usual=span, price=column.price, groups=tuple(groups))

"""`SHEETS` in a designer's file: each tuned cell is a setting, and each row a card."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, blaming
from balance.base.tables import Table, flattened
from balance.base.validation import Strict, shown
from balance.games.custom.design import CustomDesign
from balance.players.rows import Row
from balance.sheets.card_reading import attribute_of, read_card_sheet
from balance.sheets.card_sheet import CardSheet, TunedSheet
from balance.sheets.files import file_and_tab
from balance.space.settings import LARGEST, MOST_PRICE, STEP_PRICE, Setting, Span
from balance.workers.scripts import Script

MOST_TUNED_CELLS = 3_000
FEWEST_ROUND_STEPS, MOST_ROUND_STEPS = 4, 40  # across a column's range


class TunedColumn(Strict):
    min: int | float | None = None
    max: int | float | None = None
    within: int | float | None = Field(None, gt=0)  # of each cell's own value
    step: int | float | None = Field(None, gt=0)
    price: float = Field(STEP_PRICE, ge=0, le=MOST_PRICE)


class DeclaredSheet(Strict):
    file: str
    name: str | None = None  # the column of names
    tab: str | None = None
    tune: dict[str, TunedColumn] = Field(default_factory=dict)


def read_sheets(
    script: Script, declared: Mapping[str, DeclaredSheet]
) -> tuple[Script, dict[str, CardSheet], dict[str, Setting]]:
    """The script with its sheets' files, the sheets, and a setting for each tuned cell."""
    sheets, settings = {}, dict[str, Setting]()
    for name, each in declared.items():
        file, tab = file_and_tab(each.file)
        script = script.with_file(file, f"SHEETS.{name}.file")
        with blaming(file):
            sheets[name] = sheet = read_card_sheet(
                script.file(file),
                file,
                name_column=each.name,
                tab=each.tab or tab,
                tuned=list(each.tune),
                usual_tab=name,
            )
        columns = {attribute_of(heading): column for heading, column in each.tune.items()}
        settings |= _cell_settings(name, sheet, columns)
    if len(settings) > MOST_TUNED_CELLS:
        problem = f"at most {MOST_TUNED_CELLS:,} cells can be tuned, not {len(settings):,}"
        raise InputError(f"{problem}. Tune fewer columns", "SHEETS")
    return script, sheets, settings


def tuned_sheets(sheets: Mapping[str, CardSheet], design: CustomDesign) -> dict[str, TunedSheet]:
    changed: dict[str, dict[tuple[str, str], Any]] = {name: {} for name in sheets}
    for key, value in design.entries:
        name, row, attribute = cell_of(key)
        if name in sheets and value != sheets[name].rows[row][attribute]:
            changed[name][row, attribute] = value
    return {name: TunedSheet(sheet, changed[name]) for name, sheet in sheets.items()}


def refuse_untuned_cells(
    design: Table, sheets: Mapping[str, CardSheet], settings: Mapping[str, Setting]
) -> None:
    """The nearest key in spelling would be another cell, and so a misleading hint."""
    for key in (key for key in flattened(design) if key not in settings):
        name, row, attribute = cell_of(key)
        if name in sheets and attribute in sheets[name].rows.get(row, ()):
            problem = f'only a number in a column under "tune" in SHEETS.{name} can be changed'
            raise InputError(problem, f"design.{key}")


def rows_of(sheet: TunedSheet) -> dict[str, Row]:
    """A row equals its name, so it is its own key, and a loop over the sheet gives rows."""
    rows = (Row(name, sheet.row(name)) for name in sheet.sheet.rows)
    return {row: row for row in rows}


def cell_of(key: str) -> tuple[str, str, str]:
    """The sheet, the row and the attribute. Only a row's name can hold a dot."""
    sheet, _, rest = key.partition(".")
    row, _, attribute = rest.rpartition(".")
    return sheet, row, attribute


def _cell_settings(
    name: str, sheet: CardSheet, columns: Mapping[str, TunedColumn]
) -> Iterator[tuple[str, Setting]]:
    """A blank or text cell is no setting, so it stays as it is."""
    kinds = {attribute: _kind(name, attribute, sheet, columns[attribute]) for attribute in columns}
    columns = {
        attribute: _stepped(column, sheet, attribute) if kinds[attribute] is float else column
        for attribute, column in columns.items()
    }
    for row, stats in sheet.rows.items():
        for attribute, column in columns.items():
            if type(value := stats[attribute]) in (int, float):
                groups = name, f"{name}.*.{attribute}", f"{name}.{row}"
                setting = _cell_setting(kinds[attribute](value), column, groups)
                yield f"{name}.{row}.{attribute}", setting


def _kind(name: str, attribute: str, sheet: CardSheet, column: TunedColumn) -> type[Any]:
    key = f"SHEETS.{name}.tune.{attribute}"
    if column.within is None and (column.min is None or column.max is None):
        raise InputError('needs a min and a max, or "within"', key)
    if column.min is not None and column.max is not None and column.min > column.max:
        raise InputError(f"is upside down: min {column.min} is above max {column.max}", key)
    if "*" in sheet.rows:
        raise InputError(
            f"no row may be called {shown('*')}, which means every row", source=sheet.file
        )
    given = (column.min, column.max, column.within, column.step)
    numbers = (*given, *(stats[attribute] for stats in sheet.rows.values()))
    return float if any(type(each) is float and each % 1 for each in numbers) else int


def _stepped(column: TunedColumn, sheet: CardSheet, attribute: str) -> TunedColumn:
    """With no step given, fractions stay as round as the designer's own, where that is usable."""
    cells = (stats[attribute] for stats in sheet.rows.values())
    given = (column.min, column.max, column.within, *cells)
    numbers = [Fraction(f"{each:.12g}") for each in given if isinstance(each, int | float)]
    unit = math.lcm(*(each.denominator for each in numbers))
    step = Fraction(math.gcd(*(int(each * unit) for each in numbers)), unit)
    width = 2 * column.within if column.within else (column.max or 0) - (column.min or 0)
    is_usable = (
        not column.step and step and FEWEST_ROUND_STEPS <= round(width / step) <= MOST_ROUND_STEPS
    )
    return column.model_copy(update={"step": float(step)}) if is_usable else column


def _cell_setting(value: Any, column: TunedColumn, groups: tuple[str, ...]) -> Setting:
    """A range always takes in the cell's own value. `within` takes no cell below 0 by itself."""
    kind = type(value)
    low = -LARGEST if column.min is None else min(kind(column.min), value)
    high = LARGEST if column.max is None else max(kind(column.max), value)
    usual = low, high
    if column.within is not None:
        floor = 0 if column.min is None and value >= 0 else low
        ends = max(floor, value - column.within), min(high, value + column.within)
        usual = tuple(kind(round(end, 9)) for end in ends)
    span = Span(*usual, column.step and kind(column.step))
    return Setting(value, kind, low, high, usual=span, price=column.price, groups=groups)

"""`SHEETS` in a designer's file: each tuned number is a setting, and each row a card."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from balance.base.errors import InputError, blaming
from balance.base.tables import TomlTable, flattened
from balance.base.validation import Strict, shown
from balance.base.words import listed, some_of
from balance.games.own.file.cell_settings import SheetNumber, TunedColumn, cell_settings, number_at
from balance.games.own.file.design import OwnDesign
from balance.sheets.cards.cells import MOST_NAMED
from balance.sheets.cards.changes import (
    NumberKey,
    changed_cells,
    followers,
    left_behind,
    numbers_in,
)
from balance.sheets.cards.formulas import recalculated, with_live_formulas
from balance.sheets.cards.header import attribute_of
from balance.sheets.cards.reading import read_card_sheet
from balance.sheets.cards.sheet import CardSheet, CellKey, TunedSheet, is_number
from balance.sheets.cards.text import numerals, with_numbers
from balance.sheets.formats.files import file_and_tab
from balance.space.settings import Setting
from balance.table.rows import Row
from balance.workers.scripts import Script

MOST_TUNED_CELLS = 3_000


class DeclaredSheet(Strict):
    file: str
    name: str | None = None  # the column of names
    qty: str | Literal[False] | None = None  # the column of copies
    tab: str | None = None
    tune: dict[str, TunedColumn] = Field(default_factory=dict)
    decks_of: str | None = None  # the sheet of cards that this one's decks are built from
    size: int | None = Field(None, ge=1)
    copies: int | None = Field(None, ge=1)


def read_sheets(
    script: Script, declared: Mapping[str, DeclaredSheet]
) -> tuple[Script, dict[str, CardSheet], dict[str, Setting]]:
    """The script with its sheets' files, the sheets, and a setting for each tuned cell."""
    sheets, settings = {}, dict[str, Setting]()
    for name, each in (each for each in declared.items() if not each[1].decks_of):
        file, tab = file_and_tab(each.file)
        script = script.with_file(file, f"SHEETS.{name}.file")
        with blaming(file):
            sheets[name] = sheet = read_card_sheet(
                script.file(file),
                file,
                name_column=each.name,
                tab=each.tab or tab,
                tuned=list(each.tune),
                in_text=[heading for heading, column in each.tune.items() if column.numbers],
                qty_column=each.qty,
                usual_tab=name,
            )
        columns = {attribute_of(heading): column for heading, column in each.tune.items()}
        settings |= cell_settings(name, sheet, columns)
    if len(settings) > MOST_TUNED_CELLS:
        problem = f"at most {MOST_TUNED_CELLS:,} cells can be tuned, not {len(settings):,}"
        raise InputError(f"{problem}. Tune fewer columns", "SHEETS")
    sheets = with_live_formulas(sheets, _cells_that_change(sheets, settings))
    if _is_a_runs_copy(script):
        # If these rules read a stored result, that is the game which the run measured.
        sheets = {name: replace(each, unworkable={}) for name, each in sheets.items()}
    return script, sheets, settings


def tuned_sheets(sheets: Mapping[str, CardSheet], design: OwnDesign) -> dict[str, TunedSheet]:
    numbers: dict[str, dict[NumberKey, Any]] = {name: {} for name in sheets}
    for at, value in _changed_numbers(sheets, design):
        numbers[at.sheet][at.in_sheet] = value

    def worked_out() -> dict[str, TunedSheet]:
        changed = {name: changed_cells(sheets[name], numbers[name]) for name in sheets}
        return recalculated({name: TunedSheet(sheets[name], changed[name]) for name in sheets})

    tuned = worked_out()
    # Text follows a formula's result too, unless its number is a setting.
    following = {
        SheetNumber(name, *follower): result * scale
        for name, each in tuned.items()
        for cell, result in each.recalculated.items()
        if is_number(result) and is_number(each.sheet.rows[cell[0]][cell[1]])
        for follower, scale in followers(each.sheet, (*cell, 0))
    }
    settings = dict(design.entries) if following else {}
    for at in (each for each in following if each.key not in settings):
        numbers[at.sheet][at.in_sheet] = following[at]
    return worked_out() if following else tuned


def text_left_behind(sheets: Mapping[str, CardSheet], design: OwnDesign) -> list[str]:
    """A warning, if a changed number still stands elsewhere on its card."""
    found = [
        f"{at.row}'s {at.attribute.replace('_', ' ')} ({left})"
        for at, _ in _changed_numbers(sheets, design)
        if (left := left_behind(sheets[at.sheet], at.in_sheet))
    ]
    return [f"Check the text after changing {some_of(found, MOST_NAMED)}."] if found else []


def with_cells_as_numbers(
    design: TomlTable, sheets: Mapping[str, CardSheet], settings: Mapping[str, Setting]
) -> TomlTable:
    """A `[design]` table in which a cell's whole new text, such as "2d6+2", has become its numbers.

    What is not tuned is refused here, since the nearest key in spelling would be another cell.
    """
    table = {key: value for key, value in design.items() if key.partition(".")[0] not in sheets}
    for key, value in flattened({k: v for k, v in design.items() if k not in table}).items():
        at = None if key in settings else number_at(key, sheets)
        if at is None:
            table[key] = value
            continue
        sheet = sheets[at.sheet]
        old, mark = numbers_in(sheet, (at.row, at.attribute)), sheet.decimal_mark
        new = {place: each.value for place, each in enumerate(numerals(str(value), mark), 1)}
        text = str(sheet.rows[at.row][at.attribute])
        if at.place or 0 in old or not old or with_numbers(text, new, mark) != value:
            raise _untuned(at, sheet, settings)
        for place, number in new.items():
            if (inner := at._replace(place=place)).key in settings:
                table[inner.key] = number
            elif number != old.get(place):
                raise _untuned(inner, sheet, settings)
    return table


def rows_of(sheet: TunedSheet) -> dict[str, Row]:
    """A row equals its name, so it is its own key, and a loop over the sheet gives rows."""
    refusals = defaultdict[str, dict[str, str]](dict)
    for (name, attribute), why in sheet.sheet.unworkable.items():
        refusals[name][attribute] = (
            f"{sheet.sheet.file}: {why}. It rests on a tuned cell, so the game would not be the "
            "one in your sheet. Change the formula, or work it out in your rules"
        )
    rows = (Row(name, sheet.row(name), refusals.get(name)) for name in sheet.sheet.rows)
    return {row: row for row in rows}


def _is_a_runs_copy(script: Script) -> bool:
    folder = script.location.resolve().parent
    return folder.name.endswith("-files") and folder.with_name("run.json").is_file()


def _cells_that_change(
    sheets: Mapping[str, CardSheet], keys: Iterable[str]
) -> Iterator[tuple[str, CellKey]]:
    """The tuned cells and the text that follows them or a formula, each with its sheet's name."""
    for at in filter(None, (number_at(key, sheets) for key in keys)):
        for row, attribute, _ in (at.in_sheet, *dict(followers(sheets[at.sheet], at.in_sheet))):
            yield at.sheet, (row, attribute)
    for name, sheet in sheets.items():
        for cell in sheet.formulas:
            yield from ((name, follower[:2]) for follower, _ in followers(sheet, (*cell, 0)))


def _changed_numbers(
    sheets: Mapping[str, CardSheet], design: OwnDesign
) -> Iterator[tuple[SheetNumber, Any]]:
    for key, value in design.entries:
        at = number_at(key, sheets)
        if at and value != numbers_in(sheets[at.sheet], (at.row, at.attribute))[at.place]:
            yield at, value


def _untuned(at: SheetNumber, sheet: CardSheet, settings: Mapping[str, Setting]) -> InputError:
    row = (
        SheetNumber(at.sheet, at.row, attribute, place)
        for attribute in sheet.headings
        for place in numbers_in(sheet, (at.row, attribute))
    )
    tuned = [each for each in row if each.key in settings]
    leaders = [e.key for e in tuned if at.in_sheet in dict(followers(sheet, e.in_sheet))]
    own = [each.key for each in tuned if each.attribute == at.attribute]
    if leaders:
        problem = f"this number follows {leaders[0]}. Change that"
    elif own:
        stat = shown(sheet.rows[at.row][at.attribute])
        problem = f"what can be changed in {stat} is {listed(own)}"
    else:
        problem = f'only a number in a column under "tune" in SHEETS.{at.sheet} can be changed'
        if any(numbers_in(sheet, (at.row, at.attribute))):
            problem += ', and one inside text needs "numbers": True there'
    return InputError(problem, f"design.{at.key}")

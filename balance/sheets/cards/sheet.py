"""A designer's sheet of cards: a row a card, with columns of stats."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias, TypeGuard

from balance.sheets.cards.text import typed_like
from balance.sheets.formats.book import Place
from balance.sheets.formats.number_formats import NumberFormat

Stat: TypeAlias = int | float | bool | str | None  # None is a blank cell
CellKey: TypeAlias = tuple[str, str]  # a row's name, and an attribute

_PICTURE = re.compile(
    r"[^\n]*[^\s.]\.(png|jpe?g|gif|svg|webp|bmp|tiff?|psd|xcf|avif)(\?\S*)?", re.I
)


@dataclass(frozen=True)
class Mention:
    """A place in a card's text where the value of one of its stats stands."""

    attribute: str  # of the text
    places: range  # among the text's numbers, from 1. A stat such as 2d6 takes several
    follows: bool  # when the stat changes
    scale: int = 1  # 100 where 0.05 is written 5%, and -1 where the text has the stat's minus sign


@dataclass(frozen=True)
class CardSheet:
    file: str  # as the game names it
    data: bytes = field(repr=False)  # the whole file, so that it can be given back
    headings: Mapping[str, str]  # by attribute, in order: "hit_points" is "Hit Points"
    rows: Mapping[str, Mapping[str, Stat]]  # by name, in order, each with every attribute
    quantities: Mapping[str, int] = field(default_factory=dict)  # by name; a missing one is 1
    quantity_attribute: str | None = None
    notes: tuple[str, ...] = ()  # what was left out or assumed
    name_heading: str = "name"
    tab: str = ""  # in a workbook
    row_numbers: Mapping[str, int] = field(default_factory=dict)  # in the file, from 0
    column_numbers: Mapping[str, int] = field(default_factory=dict)
    typed: Mapping[CellKey, str] = field(default_factory=dict)  # numbers and flags such as "+2"
    decimal_mark: str = "."
    formulas: Collection[CellKey] = ()
    merged: Collection[CellKey] = ()
    in_names: Collection[str] = ()  # the columns that tell apart the rows of one name
    mentions: Mapping[CellKey, Sequence[Mention]] = field(default_factory=dict)  # by the stat
    formats: Mapping[CellKey, NumberFormat] = field(default_factory=dict)  # in a workbook
    live_formulas: Mapping[Place, CellKey] = field(default_factory=dict)  # that rest on tuned cells
    # Why a formula that rests on tuned cells cannot follow them. The rules must not read it.
    unworkable: Mapping[CellKey, str] = field(default_factory=dict)
    formula_inputs: frozenset[Place] = frozenset()  # all of the workbook's cells that may change

    def place(self, key: CellKey) -> Place:
        return Place(self.tab, self.row_numbers[key[0]], self.column_numbers[key[1]])


@dataclass(frozen=True)
class TunedSheet:
    """A sheet as one design has it."""

    sheet: CardSheet
    # The cells that differ from the file's. A `str` is the cell's whole new text.
    changed: Mapping[CellKey, int | float | str]
    recalculated: Mapping[CellKey, Stat] = field(default_factory=dict)  # formulas' new results

    def row(self, name: str) -> dict[str, Stat]:
        stats, new = self.sheet.rows[name].items(), self._new
        return {attribute: new.get((name, attribute), stat) for attribute, stat in stats}

    @cached_property
    def _new(self) -> dict[CellKey, Stat]:
        return {**self.recalculated, **self.changed}

    def stat(self, name: str, attribute: str) -> Stat:
        return self._new.get((name, attribute), self.sheet.rows[name][attribute])

    def text(self, name: str, attribute: str) -> str:
        """A cell as the spreadsheet shows it, or as the designer would have typed it."""
        key, old = (name, attribute), self.sheet.rows[name][attribute]
        new, typed = self.stat(*key), self.sheet.typed.get(key)
        if is_number(new) and key in self.sheet.formats:
            return self.sheet.formats[key].shown(new)
        if key not in self.changed and key not in self.recalculated:
            return typed or _plain(old)
        if is_number(new) and (typed or key in self.changed):
            return typed_like(typed or _plain(old), new, self.sheet.decimal_mark)
        return _plain(new)

    def quantity(self, name: str) -> int:
        """How many copies of this card the box holds."""
        written = self.sheet.quantities.get(name, 1)
        key = name, self.sheet.quantity_attribute or ""
        if key in self.recalculated:
            result = self.recalculated[key]
            return result if type(result) is int and result >= 0 else 1
        new = self.changed.get(key, written)
        return written if isinstance(new, str) else int(new)


def is_number(stat: Stat) -> TypeGuard[int | float]:
    return type(stat) in (int, float)


def is_picture(stat: Stat) -> bool:
    """Whether a cell holds the path or the address of a picture."""
    return isinstance(stat, str) and bool(_PICTURE.fullmatch(stat))


def _plain(stat: Stat) -> str:
    if isinstance(stat, bool):
        return "yes" if stat else "no"
    return f"{stat:.12g}" if isinstance(stat, float) else "" if stat is None else str(stat)

"""Formulas in sheets of cards follow the tuned cells."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from balance.base.errors import blaming
from balance.base.words import counted, some_of
from balance.sheets.cards.cells import MOST_NAMED, stat_of
from balance.sheets.cards.sheet import CardSheet, CellKey, Stat, TunedSheet
from balance.sheets.formats.book import ErrorValue, Place, Value
from balance.sheets.formats.cells import Cell, tidy
from balance.sheets.formats.files import ZIP_START
from balance.sheets.formats.workbook import NO_RESULT, read_book

if TYPE_CHECKING:
    from balance.sheets.formats.calculator import Calculator

MOST_DESIGNS_KEPT = 1_024

Changes: TypeAlias = Mapping[Place, int | float | str]


def with_live_formulas(
    sheets: Mapping[str, CardSheet], tuned: Iterable[tuple[str, CellKey]]
) -> dict[str, CardSheet]:
    """The sheets, knowing which of their cells rest on these, and which cannot follow."""
    inputs: dict[bytes, set[Place]] = {
        each.data: set() for each in sheets.values() if has_formulas(each.data)
    }
    for name, key in tuned if inputs else ():
        inputs.get(sheets[name].data, set()).add(sheets[name].place(key))
    return {
        name: _live(each, frozenset(inputs[each.data])) if inputs.get(each.data) else each
        for name, each in sheets.items()
    }


def recalculated(sheets: Mapping[str, TunedSheet]) -> dict[str, TunedSheet]:
    """One design's sheets, each with the results that changes on any tab give its formulas."""

    def stats(cards: CardSheet) -> dict[CellKey, Stat]:
        changes = changes_in(each for each in sheets.values() if each.sheet.data == cards.data)
        with blaming(cards.file):
            results = _results(cards.data, cards.formula_inputs, frozenset(changes.items()))
        return {
            key: stat
            for place, value in results.items()
            if (key := cards.live_formulas.get(place))
            and (stat := _stat(value, cards)) != cards.rows[key[0]][key[1]]
        }

    return {
        name: replace(each, recalculated=stats(each.sheet)) if each.sheet.live_formulas else each
        for name, each in sheets.items()
    }


def changes_in(sheets: Iterable[TunedSheet]) -> Changes:
    """What is to be written in one file. A number that was typed as text stays text."""
    changes: dict[Place, int | float | str] = {}
    for each in sheets:
        data = each.sheet.data
        values = read_book(data).values if data.startswith(ZIP_START) else None
        for key, new in each.changed.items():
            place = each.sheet.place(key)
            is_text = values is None or isinstance(values.get(place), str)
            changes[place] = each.text(*key) if is_text else new
    return changes


def has_formulas(data: bytes) -> bool:
    return data.startswith(ZIP_START) and bool(read_book(data).formulas)


@lru_cache(maxsize=4)
def calculator(data: bytes, inputs: frozenset[Place]) -> "Calculator":
    from balance.sheets.formats.calculator import Calculator

    return Calculator(read_book(data), inputs)


@lru_cache(maxsize=MOST_DESIGNS_KEPT)
def _results(
    data: bytes, inputs: frozenset[Place], changes: Collection[tuple[Place, Value]]
) -> Mapping[Place, Value]:
    """A design's results, kept since every batch of its games asks."""
    return calculator(data, inputs).results(dict(changes))


def _live(cards: CardSheet, inputs: frozenset[Place]) -> CardSheet:
    keys = {cards.place(key): key for key in sorted(cards.formulas, key=cards.place)}
    if not keys:
        return replace(cards, formula_inputs=inputs)
    engine, book = calculator(cards.data, inputs), read_book(cards.data)
    live = {place: key for place, key in keys.items() if engine.follows(place)}
    has_blanks = any(book.result(place) is None for place in keys.keys() - live.keys())
    notes = [note for note in cards.notes if has_blanks or not note.endswith(NO_RESULT)]
    rows, stale = {name: dict(stats) for name, stats in cards.rows.items()}, []
    for place, (name, attribute) in live.items():
        if place in engine.renewed:
            old, new = rows[name][attribute], _stat(engine.renewed[place], cards)
            rows[name][attribute] = new
            if book.result(place) is not None:
                stale.append(f"{name}'s {cards.headings[attribute]} {old} → {new}")
    if stale:
        named = some_of(stale, MOST_NAMED)
        notes.append(f"Recalculated what differs from its stored result: {named}.")
    unworkable = {
        key: f"{place}: {engine.obstacles[place]}"
        for place, key in keys.items()
        if place in engine.obstacles
    }
    if unworkable:
        stuck = counted(len(unworkable), "result")
        notes.append(f"{next(iter(unworkable.values()))}. So {stuck} cannot follow tuned cells.")
    return replace(
        cards,
        rows=rows,
        live_formulas=live,
        unworkable=unworkable,
        formula_inputs=inputs,
        notes=tuple(notes),
    )


def _stat(value: Value, cards: CardSheet) -> Stat:
    """A result as the sheet's reader would take it, had it been stored."""
    if isinstance(value, str):
        return stat_of(Cell(tidy(value), 0, 0, stored=value), cards.decimal_mark, False)
    return None if isinstance(value, ErrorValue) else value

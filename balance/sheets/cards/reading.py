"""Reading a sheet of cards: a header, then a row for each card."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.base.words import listed, some_of
from balance.sheets.cards.cells import MOST_NAMED, decimal_mark_of, named, stat_of
from balance.sheets.cards.header import Wanted, attribute_of, columns_of, header_of, most_matches
from balance.sheets.cards.mentions import mentions_in
from balance.sheets.cards.names import by_name, card_rows, names_heading
from balance.sheets.cards.sheet import CardSheet, Stat, is_number
from balance.sheets.cards.text import numerals
from balance.sheets.formats.cells import Cell, Sheet, folded
from balance.sheets.formats.files import placing, sheets_in

COPIES_HEADINGS = ("qty", "quantity", "copies", "duplication", "count")


def read_card_sheet(
    data: bytes,
    file: str,
    *,
    name_column: str | None,
    tab: str | None,
    tuned: Sequence[str],
    in_text: Collection[str] = (),
    qty_column: str | Literal[False] | None = None,
    usual_tab: str = "cards",
) -> CardSheet:
    """The cards in a file. `usual_tab` settles which tab, where several have the columns."""
    wanted = _wanted(name_column, qty_column, tuned)
    sheet = _chosen(sheets_in(data, file, tab, join_alike=True), wanted, usual_tab, file)
    return cards_in(
        sheet, data, file, name_column, qty_column=qty_column, tuned=tuned, in_text=in_text
    )


def cards_in(
    sheet: Sheet,
    data: bytes,
    file: str,
    name_column: str | None,
    *,
    qty_column: str | Literal[False] | None = None,
    tuned: Sequence[str] = (),
    in_text: Collection[str] = (),
) -> CardSheet:
    """The cards on one tab of a file.

    `in_text` are the tuned columns whose text has its numbers tuned too. With a `qty_column` of
    False, no column counts copies.
    """
    sheet, wanted = replace(sheet, notes=[*sheet.notes]), _wanted(name_column, qty_column, tuned)
    attributes, in_text = list(map(attribute_of, tuned)), list(map(attribute_of, in_text))
    with placing(sheet):
        header = header_of(sheet, wanted)
        columns = columns_of(header, wanted)
        names = columns.pop(attribute_of(name_column or names_heading(sheet, header).text))
        if "name" in columns:  # which every row has already
            columns = {"name_" if key == "name" else key: cell for key, cell in columns.items()}
        quantity = _quantity(columns, names, qty_column)
        labels = [cell for key, cell in columns.items() if key not in (*attributes, quantity)]
        cards, in_names = by_name(
            sheet, card_rows(sheet, header, names.column), names.column, labels
        )
        cells = {
            (n, key): row[at.column] for n, row in cards.items() for key, at in columns.items()
        }
        shown_mark = decimal_mark_of(sheet)
        mark = shown_mark or ("," if sheet.separator == ";" else ".")
        rows = {
            name: {key: stat_of(cells[name, key], shown_mark, key in attributes) for key in columns}
            for name in cards
        }
        for attribute in attributes:
            if attribute not in columns:
                raise names.error(f"the column {shown(names.text)} has the names, not stats.")
            stats = {cells[name, attribute]: rows[name][attribute] for name in cards}
            _check_tunable(columns[attribute], stats, mark, attribute in in_text)
    for attribute, heading in columns.items():
        stats = {cells[name, attribute]: rows[name][attribute] for name in cards}
        is_tuned, is_quantity = (
            attribute in attributes and attribute not in in_text,
            attribute == quantity,
        )
        sheet.notes += _column_notes(heading, stats, is_tuned, is_quantity)
    counts = {name: stats.get(quantity or "") for name, stats in rows.items()}
    found = CardSheet(
        file=file,
        data=data,
        headings={attribute: cell.text for attribute, cell in columns.items()},
        rows=rows,
        quantities={name: n for name, n in counts.items() if type(n) is int and n >= 0},
        quantity_attribute=quantity,
        notes=(*sheet.hidden, *sheet.notes),
        name_heading=names.text,
        tab=sheet.name,
        row_numbers={name: row.number for name, row in cards.items()},
        column_numbers={attribute: cell.column for attribute, cell in columns.items()},
        typed={
            (name, attribute): cell.text
            for (name, attribute), cell in cells.items()
            if isinstance(stat := rows[name][attribute], int | float)
            and isinstance(cell.stored, str)
            and cell.text != str(stat)
        },
        decimal_mark=mark,
        formulas={key for key, c in cells.items() if c.is_formula or re.match(r"=\S", c.text)},
        formats={key: cell.number_format for key, cell in cells.items() if cell.number_format},
        merged={key for key, cell in cells.items() if cell.is_merged},
        in_names=[attribute for attribute, cell in columns.items() if cell in in_names],
    )
    return replace(found, mentions=mentions_in(found)) if tuned or found.formulas else found


def grid_of(cards: CardSheet) -> Sheet:
    return sheets_in(cards.data, cards.file, cards.tab, join_alike=True)[0]


def _wanted(name: str | None, qty: str | Literal[False] | None, tuned: Sequence[str]) -> Wanted:
    return {attribute_of(each): each for each in (name, qty, *tuned) if each}


def _chosen(sheets: Sequence[Sheet], wanted: Wanted, usual: str, file: str) -> Sheet:
    def fit(sheet: Sheet) -> tuple[int, bool, bool]:
        found = most_matches(sheet, wanted)
        is_table = sum(len(row.filled) > 1 for row in sheet.rows) > 1
        return found, is_table, folded(sheet.name) == folded(usual)

    best = max(map(fit, sheets))
    first, *others = [sheet for sheet in sheets if fit(sheet) == best]
    if others and best[0] == len(wanted):
        names = listed([shown(sheet.name) for sheet in (first, *others)])
        raise InputError(
            f"the sheets {names} could each hold the cards. Name one after the file's name, as in "
            f"{shown(f'{file}#{first.name}')}."
        )
    return first


def _quantity(
    columns: Mapping[str, Cell], names: Cell, given: str | Literal[False] | None
) -> str | None:
    if given is None:
        return next((each for each in COPIES_HEADINGS if each in columns), None)
    if given and attribute_of(given) not in columns:
        raise names.error(f"the column {shown(names.text)} has the names, not the copies.")
    return attribute_of(given) if given else None


def _check_tunable(heading: Cell, stats: Mapping[Cell, Stat], mark: str, in_text: bool) -> None:
    is_inside = any(isinstance(stat, str) and numerals(stat, mark) for stat in stats.values())
    if not (any(map(is_number, stats.values())) or (in_text and is_inside)):
        texts = [cell for cell in stats if cell]
        only = f", only text: {named(texts)}" if texts else ""
        remedy = ' To tune the numbers inside text, add "numbers": True.' if is_inside else ""
        raise heading.error(
            f"the column {shown(heading.text)} has no numbers to tune{only}.{remedy}"
        )


def _column_notes(
    heading: Cell, stats: Mapping[Cell, Stat], is_tuned: bool, is_quantity: bool
) -> Iterator[str]:
    under = f"Under {shown(heading.text)},"
    sound = {cell: stat for cell, stat in stats.items() if cell and not cell.fault}
    if faulty := [cell for cell in stats if cell.fault]:
        places = some_of([cell.place for cell in faulty], MOST_NAMED)
        yield f"{under} read as blank: {places}. In {faulty[0].place}, {faulty[0].fault}"
    if is_tuned and (texts := [cell for cell, stat in sound.items() if not is_number(stat)]):
        yield f"{under} text is not tuned, and stays as it is: {named(texts)}."
    odd = [cell for cell, stat in sound.items() if not (isinstance(stat, int) and stat >= 0)]
    if is_quantity and odd:
        yield f"{under} what is no number of cards counts as 1: {named(odd)}."

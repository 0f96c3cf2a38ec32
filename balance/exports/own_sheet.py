"""The designer's own sheet, as a design has it."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from balance.base.errors import InputError, blaming
from balance.base.files import read_bytes
from balance.base.text import decoded
from balance.base.words import counted, listed, some_of
from balance.experiment.model import Experiment
from balance.exports.cards import required_sheets
from balance.runs.spreadsheets import csv_text
from balance.sheets.cards.cells import MOST_NAMED
from balance.sheets.cards.formulas import changes_in
from balance.sheets.cards.merging import edited_cards, merged, read_again, resembles
from balance.sheets.cards.reading import grid_of
from balance.sheets.cards.sheet import CardSheet, Stat, TunedSheet
from balance.sheets.cards.writing import check_cells, format_of, results_of, rewritten
from balance.sheets.formats.book import ErrorValue, Place, Value, whole_if_so
from balance.sheets.formats.workbook import read_book

SHEET_FORMATS = ("csv", "xlsx", "ods")

_NOT_IN_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]")

log = logging.getLogger("balance")


def own_sheet(
    experiment: Experiment, format_name: str, name: str | None, out: Path | None, guard: bool
) -> str | dict[Path, bytes]:
    """In its file's own format, that very file. In another, the cells that were read."""
    given = list(_given(experiment, format_name, name).values())
    cards, changed = given[0].sheet, sum(len(each.changed) for each in given)
    if format_of(cards) == format_name:
        data = rewritten(given)
    else:
        data = _converted(_rows(given[0], _results(experiment, cards)), format_name, guard)
    log.info("%s, with %s changed.", cards.file, counted(changed, "cell"))
    if out:
        return {out: data}
    read = decoded(data)
    assert read is not None  # a workbook needs `out`
    return read.text


def over_edits(
    experiment: Experiment,
    format_name: str,
    name: str | None,
    out: Path,
    *,
    others: Iterable[Experiment],
    folders: Iterable[Path],
    since: datetime,
) -> dict[Path, bytes] | None:
    """The file at `out` with the design's changes, if it is a sheet that may hold a user's edits.

    That is the game's own file, in one of `folders`, or the same sheet saved `since` the run began.
    `others` are designs of this run and of other runs, which may have been exported there.
    """
    given = _given(experiment, format_name, name)
    cards = next(iter(given.values())).sheet
    originals = (folder / cards.file for folder in folders)
    is_original = any(each.exists() and each.samefile(out) for each in originals)
    if not is_original and out.stat().st_mtime < since.timestamp():
        return None
    is_own, saved = format_of(cards) == format_name, b""
    with blaming(str(out)):
        try:
            saved = read_bytes(out, "a sheet")
            edited = {
                key: read_again(each.sheet, saved, out.name, each.sheet.tab if is_own else None)
                for key, each in given.items()
            }
        except InputError as error:
            if not (is_original or resembles(cards, saved, out.name)):
                return None
            error.problem += " It was edited since the run, so nothing was written over it."
            raise
        first = next(iter(edited.values()))
        is_same = format_of(first) == format_name and first.rows.keys() & cards.rows.keys()
        if not (is_original or is_same):
            return None
        if saved == cards.data:
            others = ()
        designs = [dict(each.game.sheets(each.design)) for each in others]
        if not is_own:
            given, *designs = map(_with_results_typed, [given, *designs])
        results = {
            key: merged(given[key], sheet, (each[key] for each in designs if key in each))
            for key, sheet in edited.items()
        }
        data = rewritten(list(results.values()))
    changed = sum(len(each.changed) for each in results.values())
    log.info("%s, with %s changed.", out, counted(changed, "cell"))
    if names := [card for key in given for card in edited_cards(given[key], results[key])]:
        kept = some_of(names, MOST_NAMED)
        log.warning("%s keeps edits to %s, which the run did not measure.", out, kept)
    elif is_original and changed and saved != cards.data:
        log.warning("%s keeps any edits since the run, which did not measure them.", out)
    return {out: data}


def name_old_results(experiment: Experiment) -> None:
    """Warn of the formulas that cannot follow the design's changes."""
    sheets = experiment.game.sheets(experiment.design).values()
    for cards in {each.sheet.file: each.sheet for each in sheets}.values():
        _results(experiment, cards)


def _results(experiment: Experiment, cards: CardSheet) -> Mapping[Place, Value]:
    tabs = experiment.game.sheets(experiment.design).values()
    return results_of(cards, changes_in(each for each in tabs if each.sheet.file == cards.file))


def _given(experiment: Experiment, format_name: str, name: str | None) -> dict[str, TunedSheet]:
    """The sheets that an export holds. A workbook comes back with the changes to all its tabs."""
    sheets = required_sheets(experiment, name, "--format" if name is None else "--sheet")
    chosen = sheets[key := name or next(iter(sheets))]
    given = {key: chosen}
    if format_of(chosen.sheet) == format_name:
        given |= {k: each for k, each in sheets.items() if each.sheet.file == chosen.sheet.file}
    if name is None and len(given) < len(sheets):
        choices = listed([f"--sheet {each}" for each in sheets], "or")
        raise InputError(f"this game has several sheets. Add {choices}.")
    return given


def _with_results_typed(sheets: Mapping[str, TunedSheet]) -> dict[str, TunedSheet]:
    """As in another format, where a formula's result is a cell like any other."""

    def typed(tuned: TunedSheet) -> TunedSheet:
        results = {key: stat for key, stat in tuned.recalculated.items() if stat is not None}
        return replace(tuned, changed={**results, **tuned.changed})

    return {name: typed(each) for name, each in sheets.items()}


def _rows(tuned: TunedSheet, results: Mapping[Place, Value]) -> list[list[Stat]]:
    cards = tuned.sheet
    new: dict[Place, Stat] = {
        place: str(value) if isinstance(value, ErrorValue) else value
        for place, value in results.items()
        if place not in read_book(cards.data).dates
    }
    for name in cards.rows:
        for attribute, stat in tuned.row(name).items():
            key = name, attribute
            if isinstance(stat, int | float) and not isinstance(stat, bool):
                is_signed = cards.typed.get(key, "").startswith("+")
                new[cards.place(key)] = tuned.text(*key) if is_signed else whole_if_so(float(stat))
            elif key in tuned.changed or (key in tuned.recalculated and stat is not None):
                new[cards.place(key)] = stat
    return [
        [new.get(Place(cards.tab, c.row, c.column), c.stored if c else None) for c in row.cells]
        for row in grid_of(cards).rows
    ]


def _converted(rows: list[list[Stat]], format_name: str, guard: bool) -> bytes:
    """A new file, which is read back before it is given."""
    found: Mapping[Place, Value]
    if format_name == "csv":
        data = csv_text(rows, guard=guard).encode()
        found = _by_place(csv.reader(io.StringIO(data.decode(), newline="")))
        rows = [[None if stat is None else str(stat) for stat in row] for row in rows]
    else:
        rows = [list(map(_fit_for_xml, row)) for row in rows]
        data = (_new_xlsx if format_name == "xlsx" else _new_ods)(rows)
        found = {place._replace(tab=""): value for place, value in read_book(data).values.items()}
    check_cells(found, {}, _by_place(rows))
    return data


def _by_place(rows: Iterable[Sequence[Stat]]) -> dict[Place, Value]:
    return {
        Place("", number, column): stat
        for number, row in enumerate(rows)
        for column, stat in enumerate(row)
        if stat is not None
    }


def _new_xlsx(rows: list[list[Stat]]) -> bytes:
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    for number, row in enumerate(rows, 1):
        for column, stat in enumerate(row, 1):
            cell = book.worksheets[0].cell(number, column, stat)
            if isinstance(stat, str):
                cell.data_type = "s"  # even if it starts with =
    book.save(file)
    return file.getvalue()


def _new_ods(rows: list[list[Stat]]) -> bytes:
    from odfdo import Document, Table

    document, table, file = Document("spreadsheet"), Table("Sheet"), io.BytesIO()
    table.set_values(rows)
    document.body.clear()
    document.body.append(table)
    document.save(file)
    return file.getvalue()


def _fit_for_xml(stat: Stat) -> Stat:
    if isinstance(stat, float):
        return float(f"{stat:.15g}")  # all that a spreadsheet keeps
    return _NOT_IN_XML.sub(" ", stat) if isinstance(stat, str) else stat

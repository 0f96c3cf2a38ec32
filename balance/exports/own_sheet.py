"""The designer's own sheet, as a design has it."""

import io
import logging
import re
from pathlib import Path

from balance.base.errors import InputError
from balance.base.text import decoded
from balance.base.words import counted, listed
from balance.experiment.model import Experiment
from balance.exports.cards import required_sheets
from balance.runs.spreadsheets import csv_text
from balance.sheets.card_sheet import Stat, TunedSheet

_NOT_IN_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]")

log = logging.getLogger("balance")


def own_sheet(
    experiment: Experiment, format_name: str, name: str | None, out: Path | None, guard: bool
) -> str | dict[Path, bytes]:
    """In its file's own format, that very file. In another, the cells that were read."""
    from balance.sheets.card_writing import format_of, rewritten

    sheets = required_sheets(experiment, name, "--format" if name is None else "--sheet")
    chosen = sheets[name or next(iter(sheets))]
    is_own = format_of(chosen.sheet) == format_name
    # A workbook comes back with the changes to all its tabs.
    given = [each for each in sheets.values() if each.sheet.file == chosen.sheet.file]
    given = given if is_own else [chosen]
    if name is None and len(given) < len(sheets):
        choices = listed([f"--sheet {each}" for each in sheets], "or")
        raise InputError(f"this game has several sheets. Add {choices}.")
    changed = sum(len(each.changed) for each in given)
    log.info("%s, with %s changed.", chosen.sheet.file, counted(changed, "cell"))
    if is_own:
        data = rewritten(given)
    elif format_name == "csv":
        data = csv_text(_rows(chosen), guard=guard).encode()
    else:
        data = (_new_xlsx if format_name == "xlsx" else _new_ods)(_rows(chosen))
    if out:
        return {out: data}
    read = decoded(data)
    assert read is not None  # a workbook needs `out`
    return read.text


def _rows(tuned: TunedSheet) -> list[list[Stat]]:
    from balance.sheets.card_reading import grid_of

    cards = tuned.sheet
    numbers: dict[tuple[int, int], Stat] = {
        cards.place((name, attribute)): stat if stat % 1 else int(stat)
        for name in cards.rows
        for attribute, stat in tuned.row(name).items()
        if isinstance(stat, int | float) and not isinstance(stat, bool)
    }
    signed = (key for key, typed in cards.typed.items() if typed.startswith("+"))
    numbers |= {cards.place(key): tuned.text(*key) for key in signed}
    return [
        [numbers.get((c.row, c.column), c.stored if c else None) for c in row.cells]
        for row in grid_of(cards).rows
    ]


def _new_xlsx(rows: list[list[Stat]]) -> bytes:
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    for number, row in enumerate(rows, 1):
        for column, stat in enumerate(row, 1):
            cell = book.worksheets[0].cell(number, column, _fit_for_xml(stat))
            if isinstance(stat, str):
                cell.data_type = "s"  # even if it starts with =
    book.save(file)
    return file.getvalue()


def _new_ods(rows: list[list[Stat]]) -> bytes:
    from odfdo import Document, Table

    document, table, file = Document("spreadsheet"), Table("Sheet"), io.BytesIO()
    table.set_values([list(map(_fit_for_xml, row)) for row in rows])
    document.body.clear()
    document.body.append(table)
    document.save(file)
    return file.getvalue()


def _fit_for_xml(stat: Stat) -> Stat:
    return _NOT_IN_XML.sub(" ", stat) if isinstance(stat, str) else stat

"""From a path to the one sheet in it that holds what is wanted."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from balance.base.errors import InputError, blaming, unknown
from balance.base.files import read_bytes
from balance.base.text import GUESSED, decoded
from balance.base.validation import shown
from balance.base.words import listed
from balance.sheets.formats.cells import Sheet, folded
from balance.sheets.formats.roles import ColumnAnswers
from balance.sheets.formats.text_sheet import text_sheets

T = TypeVar("T")
Reader = Callable[[Sheet], T | None]  # None if the sheet has some other shape

MOST_SHEETS = 250
ZIP_START = b"PK\x03\x04"

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)  # around text pasted from Markdown
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_file(
    source: str,
    readers: Sequence[Reader[T]],
    wanted: str,
    answers: ColumnAnswers | None,
    is_rival: Callable[[Sheet, Sheet], bool] = lambda other, found: False,
) -> tuple[T, list[str]]:
    """What the first reader to recognise a sheet makes of it, and the notes on that sheet.

    `source` is a path, or `book.xlsx#Sheet`. A rival could be the one too, by some later reader.
    """
    with blaming(source):
        file, tab = file_and_tab(source)
        sheets = sheets_in(read_bytes(Path(file), "a chart or a deck list"), file, tab)
        sheets = list(map(answers.given, sheets)) if answers else sheets
        for read in readers:
            tried = [(sheet, _attempt(read, sheet)) for sheet in sheets]
            for sheet, result in ((s, result) for s, result in tried if result is not None):
                names = [
                    other.name
                    for other, its in tried
                    if other is sheet or (is_rival(other, sheet) if its is None else its != result)
                ]
                if names[1:]:
                    raise InputError(
                        f"the sheets {listed([shown(name) for name in names])} could each be the "
                        f"one. Name it after the file: {shown(f'{Path(file).name}#{names[0]}')}."
                    )
                if isinstance(result, InputError):
                    raise result
                which = [f"Read the sheet {shown(sheet.name)}."] if len(sheets) > 1 else []
                return result, which + sheet.hidden + sheet.notes
        rows = sheets[0].rows
        if cell := next((c for row in rows for c in row.filled if c.path and c.fault), None):
            raise InputError(f"{shown(rows[0][cell.column].text)}: {cell.fault}", cell.path)
        raise InputError(" ".join([f"found no {wanted}", *sheets[0].hidden]))


def _attempt(read: Reader[T], sheet: Sheet) -> T | InputError | None:
    """A sheet with a fault in it still counts, or an older copy beside it would be read instead."""
    try:
        with placing(sheet):
            return read(sheet)
    except InputError as error:
        return error


@contextmanager
def placing(sheet: Sheet) -> Iterator[None]:
    """An error names the sheet, and whatever is hidden in it, which may be the cause."""
    try:
        yield
    except InputError as error:
        if sheet.name:
            error.key = ", ".join(filter(None, [f"sheet {shown(sheet.name)}", error.key]))
        error.problem = " ".join([error.problem, *sheet.hidden])
        raise


def file_and_tab(source: str) -> tuple[str, str | None]:
    """Of `book.xlsx#Deck`."""
    named = re.fullmatch(r"(.*?\.(?:xls[xm]|ods|md|[ct]sv|txt|json|ya?ml))#([^/]+)", source, re.I)
    return (named[1], named[2]) if named else (source, None)


def sheets_in(data: bytes, file: str, tab: str | None, *, join_alike: bool = False) -> list[Sheet]:
    if data.startswith(_OLD_OFFICE):
        raise InputError("this is an .xls file, or has a password. Save it as .xlsx or CSV.")
    if data.startswith(ZIP_START):
        from balance.sheets.formats.workbook import workbook_sheets

        sheets = workbook_sheets(data)
    elif read := decoded(data):
        text = _FENCE.sub("", read.text)
        is_yaml = file.lower().endswith((".yml", ".yaml"))
        if is_yaml or file.lower().endswith(".json") or _JSON_START.match(text):
            from balance.sheets.formats.documents import document_sheets

            sheets = document_sheets(text, is_yaml)
        else:
            sheets = text_sheets(text, join_alike)
        for sheet in sheets if read.encoding == GUESSED else []:
            sheet.notes.append("Not UTF-8, so read as Windows-1252: check the accents.")
    else:
        raise InputError("this is not text in a known encoding. Save it as UTF-8 CSV, or as .xlsx.")
    if len(sheets) > MOST_SHEETS:
        raise InputError(f"too large: a file has at most {MOST_SHEETS} sheets or tables")
    if tab:
        chosen = [sheet for sheet in sheets if folded(sheet.name) == folded(tab)]
        if not chosen:
            raise unknown("sheet", tab, [sheet.name for sheet in sheets if sheet.name])
        sheets = chosen
    if not any(sheet.rows for sheet in sheets):
        raise InputError("there is nothing in it")
    return [sheet for sheet in sheets if sheet.rows]

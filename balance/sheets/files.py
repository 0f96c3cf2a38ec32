"""From a path to the one sheet in it that holds what is wanted."""

import codecs
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from balance.base.errors import InputError, blaming, unknown
from balance.base.files import read_bytes
from balance.base.validation import shown
from balance.base.words import listed
from balance.sheets.cells import Sheet, folded
from balance.sheets.json_sheet import json_sheet
from balance.sheets.text_sheet import text_sheet
from balance.sheets.workbook import workbook_sheets

T = TypeVar("T")
Reader = Callable[[Sheet], T | None]  # None if the sheet has some other shape

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)  # around text pasted from Markdown
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def read_file(source: str, readers: Sequence[Reader[T]], wanted: str) -> tuple[T, list[str]]:
    """What the first reader to recognise a sheet makes of it, and the notes on that sheet.

    `source` is a path, or `book.xlsx#Sheet`.
    """
    with blaming(source):
        sheets = _sheets(source)
        for read in readers:
            found = [(sheet, _attempt(read, sheet)) for sheet in sheets]
            recognised = [(sheet, result) for sheet, result in found if result is not None]
            if len(recognised) > 1:
                names = [sheet.name for sheet, _ in recognised]
                raise InputError(
                    f"the sheets {listed([shown(name) for name in names])} could each be the one. "
                    f"Name it after the file: {shown(f'{Path(source).name}#{names[0]}')}."
                )
            for sheet, result in recognised:
                if isinstance(result, InputError):
                    raise result
                which = [f"Read the sheet {shown(sheet.name)}."] if len(sheets) > 1 else []
                return result, which + sheet.notes
        raise InputError(f"found no {wanted}")


def _attempt(read: Reader[T], sheet: Sheet) -> T | InputError | None:
    """A sheet with a fault in it still counts, or an older copy beside it would be read instead."""
    try:
        return read(sheet)
    except InputError as error:
        if sheet.name:
            error.key = ", ".join(filter(None, [f"sheet {shown(sheet.name)}", error.key]))
        return error


def _sheets(source: str) -> list[Sheet]:
    named = re.fullmatch(r"(.*\.xls[xm])#(.+)", source, re.IGNORECASE)
    path = Path(named[1] if named else source)
    return sheets_in(read_bytes(path, "a chart or a deck list"), path.name, named and named[2])


def sheets_in(data: bytes, file: str, tab: str | None = None) -> list[Sheet]:
    if data.startswith(_OLD_OFFICE):
        raise InputError("this is an .xls file, or has a password. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        sheets = workbook_sheets(data)
    else:
        text, notes = _decoded(data)
        text = _FENCE.sub("", text)
        is_json = file.lower().endswith(".json") or _JSON_START.match(text)
        sheets = [json_sheet(text) if is_json else text_sheet(text)]
        sheets[0].notes += notes
    if tab:
        chosen = [sheet for sheet in sheets if folded(sheet.name) == folded(tab)]
        if not chosen:
            raise unknown("sheet", tab, [sheet.name for sheet in sheets if sheet.name])
        sheets = chosen
    if not any(sheet.rows for sheet in sheets):
        raise InputError("there is nothing in it")
    return [sheet for sheet in sheets if sheet.rows]


def _decoded(data: bytes) -> tuple[str, list[str]]:
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if not marked and 4 * data.count(0) > len(data):
        marked = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    for encoding in [marked] if marked else ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not re.search("[\0-\x08]", text):
            guess = "Not UTF-8, so read as Windows-1252: check the accents in the names."
            return text, [guess] if encoding == "cp1252" else []
    raise InputError("this is not text in a known encoding. Save it as UTF-8 CSV, or as .xlsx.")

"""Changing cells in an Excel workbook's XML. openpyxl would drop charts, shapes and results."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, XML_NS

from balance.sheets.formats.book import ErrorValue, Place, Value
from balance.sheets.formats.splicing import spliced
from balance.sheets.formats.xlsx import loadable

_TO_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\0-\x08\v-\x1f]")


def changed_xlsx_parts(
    parts: Mapping[str, bytes], changes: Mapping[Place, Value], results: Mapping[Place, Value]
) -> Iterator[tuple[str, bytes]]:
    reader: Any = ExcelReader(loadable(parts), keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    shared = reader.package.find(SHARED_STRINGS)
    strings = _parsed(parts[shared.PartName[1:]]).findall("{*}si") if shared else []
    tabs = {place.tab for place in (*changes, *results)}
    for tab, part in reader.parser.find_sheets():
        if tab.name in tabs:
            root = _parsed(parts[part.target])
            for place, cell in _cells(root, tab.name):
                if isinstance(text := changes.get(place), str):
                    _write_text(cell, text, strings)
                elif place in changes or place in results:
                    _write_value(cell, changes[place] if place in changes else results[place])
            yield part.target, _saved(root)
    # Charts keep copies of their numbers, which only the spreadsheet can renew.
    book = _parsed(parts[reader.parser.workbook_part_name])
    for settings in book.iterfind("{*}calcPr"):
        if settings.get("fullCalcOnLoad") not in ("1", "true"):
            settings.attrib.update({"calcId": "0", "fullCalcOnLoad": "1"})
            yield reader.parser.workbook_part_name, _saved(book)


def _write_value(cell: Any, value: Value) -> None:
    cell[:] = [*cell.iterfind("{*}f"), _element(cell, "v"), *cell.iterfind("{*}extLst")]
    text = str(int(value) if isinstance(value, bool) else value)
    cell.find("{*}v").text = _escaped(text)
    cell.set("t", {bool: "b", str: "str", ErrorValue: "e"}.get(type(value), "n"))


def _write_text(cell: Any, text: str, strings: list[Any]) -> None:
    """The cell gets a copy of its own, since other cells may share its text."""
    old = strings[int(cell.findtext("{*}v"))] if cell.get("t") == "s" else cell.find("{*}is")
    inline = _element(cell, "is")
    inline[:] = [_element(cell, "t")] if old is None else map(deepcopy, old)
    runs = [*inline.iterfind("{*}t"), *inline.iterfind("{*}r/{*}t")]
    texts = spliced([unescape(run.text or "") for run in runs], text)
    for run, new in zip(runs, texts, strict=True):
        run.text = _escaped(new)
        run.set(f"{{{XML_NS}}}space", "preserve")
    cell[:] = [inline, *cell.iterfind("{*}extLst")]
    cell.set("t", "inlineStr")


def _cells(root: Any, tab: str) -> Iterator[tuple[Place, Any]]:
    """A row or a cell that gives no address follows the one before."""
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            yield Place(tab, number - 1, column - 1), cell


def _element(cell: Any, name: str) -> Any:
    return cell.makeelement(cell.tag.removesuffix("c") + name)


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _parsed(part: bytes) -> Any:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _saved(root: Any) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)

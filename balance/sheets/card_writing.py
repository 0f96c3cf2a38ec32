"""Giving a designer's file back with other numbers in some cells, and all else as it was."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zipfile import ZipFile

from balance.base.text import decoded
from balance.sheets.card_reading import grid_of
from balance.sheets.card_sheet import CardSheet, TunedSheet, typed_like
from balance.sheets.files import ZIP_START
from balance.sheets.workbook import ODS_CONTENT, unpacked

Numbers = Mapping[tuple[int, int], int | float]  # by row and column


def format_of(cards: CardSheet) -> str | None:
    """None for a file that cannot be written back, such as JSON."""
    if cards.data.startswith(ZIP_START):
        return "ods" if ODS_CONTENT in unpacked(cards.data) else "xlsx"
    return "csv" if grid_of(cards).separator else None


def rewritten(tuned: Sequence[TunedSheet]) -> bytes:
    """The one file that all of these sheets were read from."""
    cards = tuned[0].sheet
    tabs: dict[str, dict[tuple[int, int], Any]] = {}
    for each in tuned:
        for key, value in each.changed.items():
            tabs.setdefault(each.sheet.tab, {})[each.sheet.place(key)] = value
    if not tabs:
        return cards.data
    if format_of(cards) == "csv":
        return _text_with(cards, {at: n for tab in tabs.values() for at, n in tab.items()})
    patch = _ods_parts if format_of(cards) == "ods" else _xlsx_parts
    parts, file = unpacked(cards.data) | dict(patch(cards.data, tabs)), io.BytesIO()
    with ZipFile(io.BytesIO(cards.data)) as old, ZipFile(file, "w") as new:
        for part in old.infolist():
            new.writestr(part, parts[part.filename])
    return file.getvalue()


def _text_with(cards: CardSheet, numbers: Numbers) -> bytes:
    """The csv module keeps no quotes or spaces, so the numbers are spliced into the text."""
    sheet, read = grid_of(cards), decoded(cards.data)
    assert read is not None
    separator = re.escape(sheet.separator)
    fields = rf'( *"(?:[^"]++|"")*+" *|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)'
    pieces, row, column = [], 0, 0
    for field, end in re.findall(fields, read.text):
        if (row, column) in numbers and (old := re.search(r"[^\s\"'](.*\d)?", field)):
            new = typed_like(old[0], numbers[row, column], cards.decimal_mark)
            field = field.replace(old[0], new, 1)
            field = f'"{field}"' if sheet.separator in new and '"' not in field else field
        pieces += [field, end]
        row, column = (row, column + 1) if end == sheet.separator else (row + 1, 0)
    return read.encoded("".join(pieces), like=cards.data)


def _xlsx_parts(data: bytes, tabs: Mapping[str, Numbers]) -> Iterator[tuple[str, bytes]]:
    """The XML is edited, since openpyxl would drop charts, shapes and formulas' results."""
    from lxml import etree
    from openpyxl.reader.excel import ExcelReader

    def saved(root: Any) -> bytes:
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)

    parts, reader = unpacked(data), ExcelReader(io.BytesIO(data), keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    parser = etree.XMLParser(resolve_entities=False)
    for tab, part in reader.parser.find_sheets():
        if numbers := tabs.get(tab.name):
            root = etree.fromstring(parts[part.target], parser)
            for place, cell in _xlsx_cells(root):
                if place in numbers:
                    cell.attrib.pop("t", None)  # a number may have been stored as text
                    cell[:] = [cell.makeelement(cell.tag.removesuffix("c") + "v")]
                    cell[0].text = repr(numbers[place])
            yield part.target, saved(root)
    book = etree.fromstring(parts[reader.parser.workbook_part_name], parser)
    for settings in book.iterfind("{*}calcPr"):
        if settings.get("fullCalcOnLoad") not in ("1", "true"):
            settings.attrib.update({"calcId": "0", "fullCalcOnLoad": "1"})
            yield reader.parser.workbook_part_name, saved(book)


def _xlsx_cells(root: Any) -> Iterator[tuple[tuple[int, int], Any]]:
    """A row or a cell that gives no address follows the one before."""
    from openpyxl.utils import coordinate_to_tuple

    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            yield (number - 1, column - 1), cell


def _ods_parts(data: bytes, tabs: Mapping[str, Numbers]) -> Iterator[tuple[str, bytes]]:
    from odfdo import Document, Paragraph

    document = Document(io.BytesIO(data))
    for table in document.body.tables:
        for (row, column), number in tabs.get(table.name or "", {}).items():
            cell = table.get_cell((column, row), keep_repeated=False)
            if cell.type == "string":
                cell.set_value(number, formula=None)
            cell.set_attribute("office:value", repr(number))
            for paragraph in cell.get_elements("text:p"):
                cell.delete(paragraph)
            cell.append(Paragraph(f"{number:.15g}"))
            table.set_cell((column, row), cell)
    yield ODS_CONTENT, document.content.serialize()

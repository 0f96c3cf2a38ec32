"""Changing cells in an OpenDocument spreadsheet's XML."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from datetime import timedelta
from itertools import pairwise
from typing import Any

from lxml import etree

from balance.sheets.formats.book import Book, ErrorValue, Place, Value
from balance.sheets.formats.number_formats import NumberFormat
from balance.sheets.formats.ods import DAY_ZERO
from balance.sheets.formats.ods_xml import attribute, cells, full, lines, parsed, tables, writing
from balance.sheets.formats.splicing import spliced

_VALUES = ("value", "string-value", "boolean-value", "date-value", "time-value")


def changed_ods_content(
    content: bytes, book: Book, changes: Mapping[Place, Value], results: Mapping[Place, Value]
) -> bytes:
    root, values = parsed(content), {**changes, **results}
    wanted: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for tab, row, column in sorted(values):
        wanted[tab][row].append(column)
    for table in tables(root):
        tab = attribute(table, "table:name")
        for row, line in _singled(lines(table, "row"), list(wanted[tab]), "rows"):
            for column, cell in _singled(cells(line), wanted[tab][row], "columns"):
                place = Place(tab, row, column)
                value = values[place]
                is_typed = place in changes and isinstance(book.values.get(place), str)
                if not (is_typed and _respell(cell, str(value))):
                    _write(cell, value, book.formats.get(place, NumberFormat()).shown)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _singled(
    spans: Sequence[tuple[range, Any]], wanted: Sequence[int], unit: str
) -> Iterator[tuple[int, Any]]:
    """An element of its own for each wanted row or cell, split from any that it is stored with."""
    repeated = full(f"table:number-{unit}-repeated")
    for span, element in spans:
        inside = wanted[bisect_left(wanted, span.start) : bisect_left(wanted, span.stop)]
        if not inside:
            continue
        cuts = sorted({span.start, span.stop, *inside, *(at + 1 for at in inside)})
        for start, stop in pairwise(cuts):
            piece = deepcopy(element)
            piece.attrib.pop(repeated, None)
            if stop - start > 1:
                piece.set(repeated, str(stop - start))
            element.addprevious(piece)
            if start in inside:
                yield start, piece
        element.getparent().remove(element)


def _respell(cell: Any, text: str) -> bool:
    """Change the text within its spans. That fails if a line break or the like has to change."""
    pieces = list(writing(cell))
    runs = spliced([old for old, _, _ in pieces], text)
    if not pieces or any(new != p[0] and not p[2] for p, new in zip(pieces, runs, strict=True)):
        return False
    for (_, element, slot), new in zip(pieces, runs, strict=True):
        if slot:
            setattr(element, slot, new or None)
    if attribute(cell, "office:string-value"):
        cell.set(full("office:string-value"), "".join(runs))
    return True


def _write(cell: Any, value: Value, shown: Callable[[int | float], str]) -> None:
    kind, stored, text = _stored_as(value, attribute(cell, "office:value-type"), shown)
    for name in _VALUES:
        cell.attrib.pop(full(f"office:{name}"), None)
    cell.set(full("office:value-type"), kind)
    name = f"{kind}-value" if f"{kind}-value" in _VALUES else "value"
    cell.set(full(f"office:{name}"), stored)
    if isinstance(value, ErrorValue) or attribute(cell, "calcext:value-type"):
        cell.set(full("calcext:value-type"), "error" if isinstance(value, ErrorValue) else kind)
    for paragraph in cell.findall(full("text:p")):
        cell.remove(paragraph)
    for line in text.split("\n"):
        paragraph = etree.SubElement(cell, full("text:p"))
        paragraph.text, *words = line.split("  ")
        for word in words:  # XML would show two spaces as one
            etree.SubElement(paragraph, full("text:s"), {full("text:c"): "2"}).tail = word


def _stored_as(
    value: Value, kind: str, shown: Callable[[int | float], str]
) -> tuple[str, str, str]:
    """Its type, which stays the cell's where it can, its stored form, and how it shows."""
    if isinstance(value, str | ErrorValue):
        return "string", value if isinstance(value, str) else "", str(value)
    if isinstance(value, bool):
        return "boolean", str(value).lower(), str(value).upper()
    if kind == "date":
        return kind, (DAY_ZERO + timedelta(days=value)).isoformat(), shown(value)
    return kind if kind in ("percentage", "currency") else "float", repr(value), shown(value)

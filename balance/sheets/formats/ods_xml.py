"""Finding one's way in the XML of an OpenDocument spreadsheet."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from lxml import etree

_CALCEXT = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
_GROUPS = {
    "row": ("table-row-group", "table-header-rows", "table-rows"),
    "column": ("table-column-group", "table-header-columns", "table-columns"),
}


def parsed(part: bytes) -> Any:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


@cache
def full(name: str) -> str:
    """A name such as `table:name`, with its namespace written out."""
    prefix, local = name.split(":")
    space = {"number": "datastyle"}.get(prefix, prefix)
    usual = f"urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"
    return f"{{{_CALCEXT if prefix == 'calcext' else usual}}}{local}"


def attribute(element: Any, name: str) -> str:
    return str(element.get(full(name), ""))


def count(element: Any, name: str) -> int:
    return int(attribute(element, name) or 1)


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def tables(content: Any) -> list[Any]:
    return list(content.iterfind("{*}body/{*}spreadsheet/{*}table"))


def lines(table: Any, unit: str) -> list[tuple[range, Any]]:
    """A table's elements of a "row" or a "column", however deep in groups, and what each spans."""

    def within(group: Any) -> Iterator[Any]:
        for each in group:
            if local_name(each) == f"table-{unit}":
                yield each
            elif local_name(each) in _GROUPS[unit]:
                yield from within(each)

    return _spans(within(table), f"table:number-{unit}s-repeated")


def cells(row: Any) -> list[tuple[range, Any]]:
    found = row.iterchildren(full("table:table-cell"), full("table:covered-table-cell"))
    return _spans(found, "table:number-columns-repeated")


def writing(cell: Any) -> Iterator[tuple[str, Any, str]]:
    """A cell's text in pieces, each with the element and the "text" or "tail" that holds it.

    Line breaks, tabs and further spaces are elements themselves, and have neither.
    """

    def within(element: Any) -> Iterator[tuple[str, Any, str]]:
        yield element.text or "", element, "text"
        for each in element:
            space = {"s": " ", "tab": "\t", "line-break": "\n"}.get(local_name(each))
            if space:
                yield space * min(count(each, "text:c"), 1_000), each, ""
            else:
                yield from within(each)
            yield each.tail or "", each, "tail"

    for number, paragraph in enumerate(cell.iterchildren(full("text:p"))):
        if number:
            yield "\n", paragraph, ""
        yield from within(paragraph)


def _spans(elements: Iterator[Any], repeated: str) -> list[tuple[range, Any]]:
    """Equal neighbours are stored once, and the last empty row may stand for a million."""
    spans, span = [], range(0)
    for each in elements:
        span = range(span.stop, span.stop + count(each, repeated))
        spans.append((span, each))
    return spans

"""The tabs of an OpenDocument spreadsheet."""

import io
from collections.abc import Iterable, Iterator
from itertools import product

from odfdo import Document, Element

from balance.sheets.cells import check_size
from balance.sheets.tabs import Tab

_HIDDEN_STYLES = "//style:style[style:table-properties/@table:display='false']/@style:name"
_WRITING = ".//text()|.//text:s|.//text:tab|.//text:line-break"


def ods_tabs(data: bytes) -> Iterator[Tab]:
    document = Document(io.BytesIO(data))
    hidden = set(map(str, document.body.xpath(_HIDDEN_STYLES)))
    for table in document.body.get_elements("table:table"):
        tab = Tab(_attribute(table, "table:name"), _attribute(table, "table:style-name") in hidden)
        for columns, column in _runs(table.get_elements(".//table:table-column"), "columns"):
            if _is_hidden(column):
                tab.hidden_columns.append(columns)
        for rows, row in _runs(table.get_elements(".//table:table-row"), "rows"):
            if _is_hidden(row):
                tab.hidden_rows.append(rows)
            for columns, cell in _runs(row.children, "columns"):
                if cell.tag == "table:table-cell" and not tab.is_hidden:
                    _put(tab, rows, columns, cell)
        yield tab


def _put(tab: Tab, rows: range, columns: range, cell: Element) -> None:
    lines = ("".join(map(str, each.xpath(_WRITING))) for each in cell.get_elements("text:p"))
    value: object = "\n".join(lines) or _attribute(cell, "office:string-value")
    kind, is_formula = _attribute(cell, "office:value-type"), _attribute(cell, "table:formula")
    is_error = _attribute(cell, "calcext:value-type") == "error"
    if kind in ("float", "percentage", "currency") and not is_error:
        number = float(_attribute(cell, "office:value"))
        value = int(number) if number.is_integer() else number
    elif kind == "boolean":
        value = _attribute(cell, "office:boolean-value") == "true"
    elif kind == "date":
        value = _attribute(cell, "office:date-value")
    elif not value:
        if not is_formula or cell.children:
            return
        value = None
    high, wide = (_count(cell, f"table:number-{each}-spanned") for each in ("rows", "columns"))
    check_size(cells=len(tab.cells) + len(rows) * len(columns) * high * wide)
    for row, column in product(rows, columns):
        tab.put(row, column, value, bool(is_formula), is_error)
        if high * wide > 1:
            tab.merged.append((range(row, row + high), range(column, column + wide)))


def _runs(elements: Iterable[Element], unit: str) -> Iterator[tuple[range, Element]]:
    """Equal neighbours are stored once, and the last empty row may stand for a million."""
    span = range(0)
    for each in elements:
        span = range(span.stop, span.stop + _count(each, f"table:number-{unit}-repeated"))
        yield span, each


def _is_hidden(element: Element) -> bool:
    return _attribute(element, "table:visibility") in ("collapse", "filter")


def _count(element: Element, name: str) -> int:
    return int(_attribute(element, name) or 1)


def _attribute(element: Element, name: str) -> str:
    return element.get_attribute_string(name) or ""

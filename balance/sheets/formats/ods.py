"""Reading an OpenDocument spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from balance.sheets.formats.book import (
    Area,
    Book,
    ErrorValue,
    Formula,
    Layout,
    Place,
    Value,
    whole_if_so,
)
from balance.sheets.formats.cells import check_size
from balance.sheets.formats.number_formats import GENERAL, NumberFormat, with_decimal_comma
from balance.sheets.formats.ods_notation import excel_formula, excel_reference, format_code
from balance.sheets.formats.ods_xml import (
    attribute,
    cells,
    count,
    full,
    lines,
    local_name,
    parsed,
    tables,
    writing,
)

DAY_ZERO = datetime(1899, 12, 30)

_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")


def ods_book(content: bytes, styles: bytes | None) -> Book:
    root, book = parsed(content), Book()
    codes = _format_codes([parsed(styles), root] if styles else [root])
    hidden = {
        attribute(each.getparent(), "style:name")
        for each in root.iter(full("style:table-properties"))
        if attribute(each, "table:display") == "false"
    }
    for table in tables(root):
        name = attribute(table, "table:name")
        book.tabs[name] = Layout(attribute(table, "table:style-name") in hidden)
        _read_table(book, name, table, codes)
    book.names = dict(_names(root))
    _settle_formats(book)
    return book


def _read_table(book: Book, name: str, table: Any, codes: dict[str, str]) -> None:
    layout, columns, rows = book.tabs[name], lines(table, "column"), lines(table, "row")
    layout.hidden_columns, layout.hidden_rows = _hidden(columns), _hidden(rows)
    usual = "table:default-cell-style-name"
    size = 0
    for down, row in rows:
        for across, cell in cells(row):
            if local_name(cell) != "table-cell":
                continue
            text = "".join(piece for piece, _, _ in writing(cell))
            value, formula = _value(cell, text), attribute(cell, "table:formula")
            if value is None and not formula:
                continue
            area, merged = Area(name, down, across), _spanned(cell, "")
            filled = _spanned(cell, "matrix-")
            size += area.size * max(merged[0] * merged[1], filled[0] * filled[1])
            check_size(cells=size)
            style = attribute(cell, "table:style-name") or attribute(row, usual)
            for place in area.places():
                if formula:
                    is_array = bool(attribute(cell, "table:number-matrix-rows-spanned"))
                    fills = Area.at(place, *filled)
                    book.formulas[place] = Formula(excel_formula(formula), fills, is_array)
                if merged != (1, 1):
                    layout.merged.append(Area.at(place, *merged)[1:])
                inherited = (attribute(c, usual) for span, c in columns if place.column in span)
                _put(book, place, cell, value, text, codes.get(style or next(inherited, "")))


def _put(
    book: Book, place: Place, cell: Any, value: Value | None, text: str, code: str | None
) -> None:
    kind = attribute(cell, "office:value-type")
    if value is not None:
        book.values[place] = value
    if isinstance(value, bool) or not isinstance(value, int | float):
        book.formats[place] = NumberFormat(code or GENERAL)
        return
    if kind in ("date", "time"):
        book.dates[place] = attribute(cell, "office:date-value") or text
    if code in (None, GENERAL) and kind == "percentage":  # a formula takes its operands' format
        places = re.search(r"[.,](\d+)\s*%", text)
        code = f"0.{'0' * len(places[1])}%" if places else "0%"
    example = (value, " ".join(text.split())) if text else None
    book.formats[place] = NumberFormat(code or GENERAL, example=example)


def _value(cell: Any, text: str) -> Value | None:
    kind = attribute(cell, "office:value-type")
    if attribute(cell, "calcext:value-type") == "error":
        return ErrorValue(text)
    if kind in ("float", "percentage", "currency"):
        return whole_if_so(float(attribute(cell, "office:value")))
    if kind == "boolean":
        return attribute(cell, "office:boolean-value") == "true"
    if kind == "date":
        moment = datetime.fromisoformat(attribute(cell, "office:date-value"))
        return whole_if_so((moment.replace(tzinfo=None) - DAY_ZERO) / timedelta(days=1))
    if kind == "time" and (time := _DURATION.fullmatch(attribute(cell, "office:time-value"))):
        return (int(time[1]) * 3600 + int(time[2]) * 60 + float(time[3])) / 86_400
    is_empty_result = attribute(cell, "table:formula") and len(cell)
    return text or attribute(cell, "office:string-value") or ("" if is_empty_result else None)


def _settle_formats(book: Book) -> None:
    """Only the numbers as shown tell which decimal mark the saving computer had."""
    examples = {(each.code, each.example) for each in book.formats.values() if each.example}
    has_comma = any(
        with_decimal_comma(plain := NumberFormat(code).shown(number)) == text != plain
        for code, (number, text) in examples
        if "," in text
    )
    book.formats = {
        place: replace(each, has_decimal_comma=has_comma)
        for place, each in book.formats.items()
        if each.code not in (GENERAL, "@") or has_comma or place in book.dates or _is_dressed(each)
    }


def _is_dressed(number_format: NumberFormat) -> bool:
    """Whether the file shows more than the number, as with a currency that a formula inherits."""
    return bool(number_format.example and re.search(r"[^-\d.E+]", number_format.example[1]))


def _format_codes(roots: Sequence[Any]) -> dict[str, str]:
    """The number format of each cell style, which may be its parent's."""
    found = [each for root in roots for each in root.iterfind("*/*")]
    data = {attribute(e, "style:name"): e for e in found if local_name(e).endswith("-style")}
    styles = {
        attribute(each, "style:name"): each
        for each in found
        if attribute(each, "style:family") == "table-cell"
    }
    codes = {}
    for name, style in styles.items():
        for _ in styles:
            parent = attribute(style, "style:parent-style-name")
            if attribute(style, "style:data-style-name") or not parent or parent not in styles:
                break
            style = styles[parent]
        codes[name] = format_code(attribute(style, "style:data-style-name"), data)
    return codes


def _names(root: Any) -> Iterator[tuple[tuple[str, str], str]]:
    for each in root.iter("{*}named-range", "{*}named-expression", "{*}database-range"):
        scope = attribute(each.getparent().getparent(), "table:name")
        key = scope, attribute(each, "table:name").lower()
        if expression := attribute(each, "table:expression"):
            yield key, excel_formula(expression).removeprefix("=")
        elif address := attribute(each, "table:target-range-address"):
            yield key, excel_reference(re.sub(r"\.([A-Z]+)(\d+)(?=:|$)", r".$\1$\2", address))
        else:
            yield key, excel_reference(attribute(each, "table:cell-range-address"))


def _hidden(spans: Sequence[tuple[range, Any]]) -> list[range]:
    """Neighbours are joined, so that the answer does not depend on which were stored as one."""
    hidden: list[range] = []
    for span, each in spans:
        if attribute(each, "table:visibility") in ("collapse", "filter"):
            follows = hidden and hidden[-1].stop == span.start
            hidden.append(range(hidden.pop().start, span.stop) if follows else span)
    return hidden


def _spanned(cell: Any, kind: str) -> tuple[int, int]:
    name = f"table:number-{kind}{{}}-spanned"
    return count(cell, name.format("rows")), count(cell, name.format("columns"))

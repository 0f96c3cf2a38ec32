"""JSON as the sheet that says the same, with a header row."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.cells import Cell, Sheet, check_size, sheet_of, tidy

WRAPPERS = ("cards", "types", "chart", "deck", "beats", "counts")

Record = tuple[str, Mapping[str, Any]]  # where it stands, and its fields


def json_sheet(text: str) -> Sheet:
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON: {error.msg}", place) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("not valid JSON: a number is too long or a list too deep") from None
    records = list(_records(_unwrapped(document)))
    keys = list(dict.fromkeys(key for _, fields in records for key in fields))
    check_size(cells=len(records) * len(keys), rows=len(records), columns=len(keys))
    header = [Cell(tidy(key), 0, column, f"key {shown(key)}") for column, key in enumerate(keys)]
    body = (
        [_cell(fields.get(key), row, column, path) for column, key in enumerate(keys)]
        for row, (path, fields) in enumerate(records, 1)
    )
    return sheet_of([header, *body])


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"the key {shown(key)} is given twice")
        table[key] = value
    return table


def _unwrapped(document: Any) -> Any:
    if isinstance(document, dict):
        for key in WRAPPERS:
            inner = document.get(key)
            if isinstance(inner, dict) or (isinstance(inner, list) and _all_tables(inner)):
                return inner
    return document


def _all_tables(values: Sequence[Any]) -> bool:
    return bool(values) and all(isinstance(each, dict) for each in values)


def _records(document: Any) -> Iterator[Record]:
    if isinstance(document, list) and _all_tables(document):
        yield from ((f"entry {number}", each) for number, each in enumerate(document, 1))
    elif not isinstance(document, dict):
        raise InputError("JSON must be an object with a key for each type, or a list of objects")
    elif not _all_tables(list(document.values())):
        for name, value in document.items():
            heading = "qty" if isinstance(value, int | float) else "beats"
            yield f"entry {shown(name)}", {"name": name, heading: value}
    elif any(isinstance(value, list) for each in document.values() for value in each.values()):
        yield from ((f"entry {shown(n)}", {**each, "name": n}) for n, each in document.items())
    else:
        for name, factors in document.items():
            for other, factor in (factors or {name: None}).items():
                fields = {"attacker": name, "defender": other, "multiplier": factor}
                yield f"entry {shown(name)}, {shown(other)}", fields


def _cell(value: Any, row: int, column: int, path: str) -> Cell:
    if isinstance(value, list) and all(isinstance(each, str | int) for each in value):
        items = tuple(tidy(str(each)) for each in value)
        return Cell(", ".join(items), row, column, path, items)
    if isinstance(value, list | dict):
        return Cell("…", row, column, path, fault="expected a name, a number or a list of names")
    stored = "" if value is None else str(value)
    return Cell(tidy(stored), row, column, path, stored=stored)

"""JSON and YAML as the sheets that say the same, each with a header row."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import yaml

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.formats.cells import (
    MOST_COLUMNS,
    MOST_ROWS,
    Cell,
    Sheet,
    check_size,
    sheet_of,
    tidy,
)
from balance.sheets.formats.entries import is_blank, is_entry
from balance.sheets.formats.roles import QUANTITY_HEADINGS, attacks, is_stat_or_quantity

MOST_YAML = 400_000  # letters, since its parser is slow
# Keys that say nothing of what they hold.
WRAPPERS = ("cards", "types", "chart", "deck", "data", "matchups", "elements")
ABOUT = ("title", "name", "version", "description", "author", "comment", "$schema")
NESTED = 'this holds objects, where a list of names is needed, as in {"Fire": ["Grass"]}.'

Record = tuple[str, Mapping[str, Any]]  # where it stands, and its fields


class _Loader(yaml.BaseLoader):
    """The usual loaders read a type called No as false, and keep the last of two equal keys."""

    def construct_scalar(self, node: Any) -> Any:
        if not node.style and node.value in ("~", "null", "Null", "NULL"):
            return None
        if not node.style and re.fullmatch(r"[1-9]\d*(\.0)?|0", node.value, re.ASCII):
            return json.loads(node.value)
        return node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        pairs = ((key.value, self.construct_object(value, deep)) for key, value in node.value)
        table, merged = _without_repeats(pairs), dict[Any, Any]()
        bases = table.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise InputError("<< takes the name of a table, as in <<: *unit")
            merged = base | merged
        return merged | table


def document_sheets(text: str, is_yaml: bool) -> list[Sheet]:
    if is_yaml and len(text) > MOST_YAML:
        raise InputError(f"too large: YAML has at most {MOST_YAML:,} letters. Save it as JSON.")
    try:
        if is_yaml:
            document = yaml.load(text.replace("\xa0", " "), _Loader)
        else:
            document = json.loads(text, object_pairs_hook=_without_repeats)
        return [_sheet(table, key) for key, table in _tables(document).items()]
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON: {error.msg}", place) from None
    except yaml.YAMLError as error:
        line = re.findall(r"line \d+", str(error))[:1]
        raise InputError(f"not valid YAML: {getattr(error, 'problem', error)}", *line) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("a number is too long or a list too deep") from None


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str) or key in table:
            raise InputError(f"the key {shown(key)} is given twice, or is no name")
        table[key] = value
    return table


def _tables(document: Any) -> dict[str, Any]:
    """By the keys that wrap them, or else the whole document."""
    if not isinstance(document, dict):
        return {"": document}
    if any(isinstance(value, list | dict) for value in document.values()):
        document = {
            k: v for k, v in document.items() if k not in ABOUT or isinstance(v, list | dict)
        }
    tables = {key: v for key, v in document.items() if isinstance(v, dict) or _all_objects(v)}
    if {"format", "design", "cards"} <= document.keys():  # our own export
        return {"": document["cards"]}
    is_wrapper = any(
        key in (*WRAPPERS, "beats", "counts")
        or _all_objects(table if isinstance(table, list) else list(table.values()))
        or table.keys() & {each for value in table.values() for each in _words(value)}
        for key, table in tables.items()
        if isinstance(table, list) or not table.keys() & document.keys()
    )
    if is_wrapper and len(document) == 1 and isinstance(inner := next(iter(tables.values())), dict):
        return _tables(inner) if inner.keys() & WRAPPERS else tables
    return tables if is_wrapper else {"": document}


def _all_objects(values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, dict) for v in values)


def _sheet(table: Any, name: str) -> Sheet:
    records = list(islice(_records(table, "" if name in WRAPPERS else name), MOST_ROWS + 1))
    records = _by_pair(records) or records
    keys = list(dict.fromkeys(key for _, fields in records for key in fields))
    check_size(cells=len(records) * len(keys), rows=len(records), columns=len(keys))
    header = [Cell(tidy(key), 0, column, f"key {shown(key)}") for column, key in enumerate(keys)]
    body = (
        [_cell(fields.get(key), row, column, path) for column, key in enumerate(keys)]
        for row, (path, fields) in enumerate(records, 1)
    )
    return Sheet(sheet_of([header, *body]).rows, name)


def _records(table: Any, heading: str) -> Iterator[Record]:
    """`heading` is the key around the table, which may say what its values mean."""
    if _all_objects(table):
        yield from ((f"entry {number}", each) for number, each in enumerate(table, 1))
    elif not isinstance(table, dict):
        raise InputError("this must be an object with a key for each type, or a list of objects")
    elif not _all_objects(objects := [each for each in table.values() if each]):
        for name, value in table.items():
            usual = "qty" if isinstance(value, int | float) else "beats"
            yield f"entry {shown(name)}", {"name": name, heading or usual: value}
    elif any(table.keys() & each.keys() for each in objects) or _are_factors(objects[0]):
        sides = {True: ("attacker", "defender"), False: ("defender", "attacker")}
        side = attacks(_cell(heading or "attacker", 0, 0, ""))
        outer, inner = ("name", heading) if side is None else sides[side]
        for name, factors in table.items():
            for other, factor in (factors or {name: None}).items():
                fields = {outer: name, inner: other, "multiplier": factor}
                yield f"entry {shown(name)}, {shown(other)}", fields
    else:
        yield from ((f"entry {shown(n)}", {**(each or {}), "name": n}) for n, each in table.items())


def _by_pair(records: Sequence[Record]) -> list[Record]:
    """A record for each pair, if all that the records say of each other is one table of factors."""
    names = {str(fields.get("name")).casefold() for _, fields in records}
    telling = {
        key
        for _, fields in records
        for key, value in fields.items()
        if key != "name"
        and (key in QUANTITY_HEADINGS or names & set(map(str.casefold, _words(value))))
    }
    if len(telling) != 1:
        return []
    (key,) = telling
    tables = [fields.get(key) or {} for _, fields in records]
    if not all(isinstance(each, dict) and _are_factors(each) for each in tables):
        return []
    pairs: list[Record] = [
        (f"{path}, {shown(other)}", {"name": fields.get("name"), key: other, "multiplier": factor})
        for (path, fields), table in zip(records, tables, strict=True)
        for other, factor in (table or {fields.get("name"): None}).items()
    ]
    return pairs[: MOST_ROWS + 1]


def _are_factors(fields: Mapping[str, Any]) -> bool:
    keys, values = ([_cell(each, 0, 0, "") for each in part] for part in (fields, fields.values()))
    is_headed = any(map(is_stat_or_quantity, keys))
    return not is_headed and all(v.items is None and (is_entry(v) or is_blank(v)) for v in values)


def _cell(value: Any, row: int, column: int, path: str) -> Cell:
    if not isinstance(value, list | dict):
        stored = "" if value is None else str(value)
        return Cell(tidy(stored), row, column, path, stored=stored)
    check_size(columns=len(value))
    items = tuple(filter(None, map(tidy, _words(value))))
    if value and (isinstance(value, dict) or any(isinstance(v, list | dict) for v in value)):
        return Cell("…", row, column, path, items, NESTED)
    return Cell(", ".join(items), row, column, path, items)


def _words(value: Any) -> Iterator[str]:
    """The first keys and values in it, at any depth. YAML's aliases can make that endless."""
    yield "" if value is None or isinstance(value, list | dict) else str(value)
    if isinstance(value, list | dict):
        inside = [*value, *value.values()] if isinstance(value, dict) else value
        yield from islice((word for each in inside for word in _words(each)), MOST_COLUMNS)

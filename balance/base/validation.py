"""Checking a table against a model, with the first fault told in plain words."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from balance.base.errors import InputError, unknown

LONGEST_VALUE_SHOWN = 60

# Control characters, lone surrogates, and line and paragraph breaks.
UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")

Model = TypeVar("Model", bound=BaseModel)
Member = TypeVar("Member")

# A member of a string enum, given by its value. Strict validation would want the member itself.
Choice = Annotated[Member, Field(strict=False)]

_KINDS = {
    "bool_type": "true or false",
    "dict_type": "a table",
    "finite_number": "a finite number",
    "float_type": "a number",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "a table",
    "string_type": "text",
    "tuple_type": "a list",
}
_BOUNDS = {
    "greater_than": "must be more than {gt:,.15g}",
    "greater_than_equal": "must be at least {ge:,.15g}",
    "less_than": "must be less than {lt:,.15g}",
    "less_than_equal": "must be at most {le:,.15g}",
}
_LENGTHS = {
    "too_short": "must list at least {min_length:,}, not {actual_length}",
    "too_long": "must list at most {max_length:,}, not {actual_length}",
}


class Strict(BaseModel):
    """A table that takes no unknown key and converts nothing: 2.0 and "2" are not whole numbers."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


def validated(model: type[Model], table: object, key: str) -> Model:
    """The table as a model. `key` is where the table stands in its file, or "" for the top."""
    try:
        return model.model_validate(dict(table) if isinstance(table, Mapping) else table)
    except ValidationError as error:
        faults = [(_path(fault, table), fault) for fault in error.errors()]
    # A misspelt key explains a missing one, and in a union the branch that got furthest was meant.
    path, fault = max(
        faults,
        key=lambda each: (
            each[1]["type"] == "extra_forbidden",
            len(each[0]),
            each[1]["type"] not in _KINDS,
        ),
    )
    if fault["type"] == "extra_forbidden":
        raise unknown("key", str(path[-1]), _keys(model, path[:-1]), _dotted(key, path))
    kinds = [_KINDS[each["type"]] for at, each in faults if at == path and each["type"] in _KINDS]
    raise _explained(fault, list(dict.fromkeys(kinds)), _dotted(key, path))


def check_name(name: str, kind: str, key: str) -> None:
    if not name.strip():
        raise InputError(f"a {kind} needs a name", key)
    if any(unicodedata.category(letter) in UNPRINTABLE for letter in name):
        raise InputError(f"the name {shown(name)} holds a control character", key)


def shown(value: object) -> str:
    """A user's value, about as they wrote it, short enough for a message."""
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, int) and abs(value) >= 10**LONGEST_VALUE_SHOWN:
        return "a huge number"
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)
    return text if len(text) <= LONGEST_VALUE_SHOWN else text[:LONGEST_VALUE_SHOWN] + "…"


def _explained(fault: ErrorDetails, kinds: Sequence[str], key: str) -> InputError:
    kind, value, context = fault["type"], fault["input"], fault.get("ctx", {})
    if kind in ("enum", "literal_error"):
        choices = re.findall(r"'([^']*)'", context["expected"])
        if choices and isinstance(value, str):
            return unknown("choice", value, choices, key)
        expected = context["expected"].replace("'", '"')
        return InputError(f"must be {' or '.join([*kinds, expected])}, not {shown(value)}", key)
    if kind in _KINDS:
        return InputError(f"must be {' or '.join(kinds)}, not {shown(value)}", key)
    if kind in _BOUNDS:
        return InputError(f"{_BOUNDS[kind].format(**context)}, not {shown(value)}", key)
    if kind in _LENGTHS:
        return InputError(_LENGTHS[kind].format(**context), key)
    if kind == "missing":
        return InputError("is missing", key)
    return InputError(str(context.get("error", fault["msg"])), key)


def _path(fault: ErrorDetails, table: Any) -> tuple[str | int, ...]:
    """Where the fault lies, without the steps that pydantic adds for the branches of a union."""
    path: list[str | int] = []
    for step in fault["loc"]:
        in_list = isinstance(table, list) and isinstance(step, int) and step < len(table)
        if in_list or (isinstance(table, Mapping) and step in table):
            path.append(step)
            table = table[step]
    if fault["type"] == "missing":
        path.append(fault["loc"][-1])
    return tuple(path)


def _dotted(key: str, path: Sequence[str | int]) -> str:
    # Entries of a list are counted from 1, like seats.
    steps = (str(step + 1) if isinstance(step, int) else step for step in path)
    return ".".join(step for step in (key, *steps) if step)


def _keys(model: type[BaseModel], path: Sequence[str | int]) -> list[str]:
    """The valid keys of the table that `path` leads to."""
    for step in path:
        if step in model.model_fields:
            model = next(_models_in(model.model_fields[str(step)].annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)

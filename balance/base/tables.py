"""Tables as TOML has them: flattened, compared, and written as a designer would."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit

TomlTable = Mapping[str, Any]  # as read from TOML, or about to be written


def flattened(
    table: TomlTable, is_group: Callable[[str, TomlTable], bool] = lambda *_: True
) -> TomlTable:
    """A table with dotted keys, since TOML reads an unquoted `counts.Fire = 2` as nested.

    `is_group` tells such a table, by its key and its entries, from one that is a value.
    """
    flat: dict[str, Any] = {}
    for key, entry in table.items():
        if isinstance(entry, Mapping) and is_group(key, entry):
            members = {f"{key}.{name}": inner for name, inner in entry.items()}
            flat |= flattened(members, is_group)
        else:
            flat[key] = entry
    return flat


def differences(first: TomlTable, second: TomlTable) -> dict[str, tuple[Any, Any]]:
    """Both values of each dotted key that differs. None stands for a missing entry.

    Order can be a rule, as in a ladder of ranks. So an inner table whose shared keys are in
    another order differs too, and its values are the two lists of keys.
    """
    found: dict[str, tuple[Any, Any]] = {}
    for key in {**first, **second}:
        a, b = first.get(key), second.get(key)
        if isinstance(a, Mapping) and isinstance(b, Mapping):
            found |= {f"{key}.{name}": pair for name, pair in differences(a, b).items()}
            if [name for name in a if name in b] != [name for name in b if name in a]:
                found[key] = (list(a), list(b))
        elif a != b:
            found[key] = (a, b)
    return found


def written(value: object) -> str:
    """A setting, as it would be typed."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def written_briefly(value: object) -> str:
    """A setting as a sentence gives it, where 5.0 is 5."""
    return written(value).removesuffix(".0") if isinstance(value, float) else written(value)


def toml_lines(table: TomlTable) -> str:
    return "".join(f"{toml_key(key)} = {toml_value(value)}\n" for key, value in table.items())


def toml_key(key: str) -> str:
    return tomlkit.key(key).as_string()


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        entries = ", ".join(f"{toml_key(key)} = {toml_value(each)}" for key, each in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return str(tomlkit.item(value).as_string())

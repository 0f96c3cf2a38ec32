"""A design of a designer's game, and its `[design]` table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable, flattened
from balance.model.game import Design
from balance.space.knobs import Value
from balance.space.settings import Setting

Settings = Mapping[str, Setting]


@dataclass(frozen=True)
class OwnDesign(Design):
    entries: tuple[tuple[str, Value], ...]  # every setting, in the order declared

    def __getitem__(self, key: str) -> Any:
        return self._by_key[key]

    @cached_property
    def _by_key(self) -> dict[str, Value]:
        return dict(self.entries)

    def changed(self, values: Mapping[str, Value]) -> "OwnDesign":
        return replace(self, entries=tuple({**dict(self.entries), **values}.items()))


def parse(table: TomlTable, settings: Settings) -> OwnDesign:
    given = {}
    groups = {group for setting in settings.values() for group in setting.groups}
    for key, value in flattened(table, lambda key, _: key in groups).items():
        is_column = key in groups and ".*." in key
        if key in groups and not is_column:
            raise InputError("must be a table", f"design.{key}")
        if key not in settings and not is_column:
            raise unknown("key", key, settings, f"design.{key}")
        names = [name for name in settings if key in settings[name].groups] if is_column else [key]
        for name in names:
            given[name] = settings[name].checked(value, f"design.{key}")
    return OwnDesign(tuple((key, given.get(key, each.current)) for key, each in settings.items()))


def dump(design: OwnDesign) -> TomlTable:
    table: dict[str, Any] = {}
    for key, value in design.entries:
        group, dot, member = key.partition(".")
        if dot:
            table.setdefault(group, {})[member] = value
        else:
            table[key] = value
    return table


def amend(table: TomlTable, key: str, value: object) -> TomlTable:
    group, dot, member = key.partition(".")
    if dot and isinstance(table.get(group), Mapping):
        return {**table, group: {**table[group], member: value}}
    return {**table, key: value}

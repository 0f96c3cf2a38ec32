"""A design of a designer's game, and its `[design]` table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.games.custom.settings import Declared
from balance.space.knobs import Setting

Settings = Mapping[str, Declared]


@dataclass(frozen=True)
class CustomDesign:
    entries: tuple[tuple[str, Setting], ...]  # every setting, in the order declared

    def __getitem__(self, key: str) -> Any:
        return dict(self.entries)[key]

    def changed(self, values: Mapping[str, Setting]) -> "CustomDesign":
        return CustomDesign(tuple({**dict(self.entries), **values}.items()))


def parse(table: Table, settings: Settings) -> CustomDesign:
    given = {}
    for key, value in _by_member(table, settings).items():
        if key in groups(settings):
            raise InputError("must be a table", f"design.{key}")
        if key not in settings:
            raise unknown("key", key, settings, f"design.{key}")
        given[key] = settings[key].checked(value, f"design.{key}")
    return CustomDesign(
        tuple((key, given.get(key, each.default)) for key, each in settings.items())
    )


def dump(design: CustomDesign) -> Table:
    table: dict[str, Any] = {}
    for key, value in design.entries:
        group, dot, member = key.partition(".")
        if dot:
            table.setdefault(group, {})[member] = value
        else:
            table[key] = value
    return table


def amend(table: Table, key: str, value: object) -> Table:
    group, dot, member = key.partition(".")
    if dot and isinstance(table.get(group), Mapping):
        return {**table, group: {**table[group], member: value}}
    return {**table, key: value}


def groups(settings: Settings) -> set[str]:
    return {key.partition(".")[0] for key in settings if "." in key}


def _by_member(table: Table, settings: Settings) -> Table:
    flat = {}
    for key, value in table.items():
        if key in groups(settings) and isinstance(value, Mapping):
            flat.update({f"{key}.{member}": inner for member, inner in value.items()})
        else:
            flat[key] = value
    return flat

"""The designs of a designer's game that a search may try."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from balance.base.tables import written_briefly
from balance.base.words import listed
from balance.games.own.file.design import OwnDesign, Settings
from balance.games.own.file.settings import default_limit
from balance.space.knobs import Change, FixKind, Knob, Point
from balance.space.limits import SearchTables
from balance.space.space import LooserLimit, Space


class OwnSpace(Space[OwnDesign]):
    def __init__(self, start: OwnDesign, declared: Settings, tables: SearchTables) -> None:
        settings = {key: replace(declared[key], current=value) for key, value in start.entries}
        super().__init__(start, settings, tables)

    def under(self, tables: SearchTables) -> Self:
        return type(self)(self.start, self.settings, tables)

    def design(self, point: Point) -> OwnDesign:
        return self.start.changed(self.values_at(point))

    def may_change_metrics(self, knob: Knob) -> bool:
        return knob.name in ("players", "lineup")

    def changes(self, design: OwnDesign) -> Sequence[Change]:
        return [
            Change(key, self._change_in_words(key, written_briefly(old), written_briefly(new)))
            for key, new in design.entries
            if new != (old := self.settings[key].current)
        ]

    def value_in(self, design: OwnDesign, key: str) -> Any:
        return design[key]

    def limits(self) -> Sequence[str]:
        return [f"{_in_words(knob.name)}: {allowed_in_words(knob)}" for knob in self.knobs]

    def fix_kinds(self) -> Sequence[FixKind]:
        if len(self.knobs) < 2:
            return []
        unchanged = {which: knob.home for which, knob in enumerate(self.knobs)}
        return [FixKind("fewest settings changed", FixKind.cheapest(self.knobs).allowed, unchanged)]

    def looser_limits(self) -> Sequence[LooserLimit]:
        """The settings whose declared range is wider than this search's."""
        limits = {
            key: limit for key in self.settings if (limit := default_limit(self.settings[key]))
        }
        return [
            LooserLimit(
                key, f"Allow {_in_words(key)} to be {allowed_in_words(widest)}", {key: limits[key]}
            )
            for key, widest in self.with_tables(limits=limits).searched.items()
            if key not in self.tables.held and set(widest.values) - set(self.allowed(key))
        ]

    def _change_in_words(self, key: str, old: str, new: str) -> str:
        return f"Change {_in_words(key)} from {old} to {new}"


def _in_words(key: str) -> str:
    group, dot, member = key.partition(".")
    return (f"{member} in the " if dot else "") + group.replace("_", " ")


def allowed_in_words(knob: Knob) -> str:
    values = knob.values
    if not knob.ordered or len(values) < 3:
        return listed([written_briefly(each) for each in values], "or")
    return f"{written_briefly(values[0])} to {written_briefly(values[-1])}, {len(values):,} values"

"""A row of a designer's sheet, as the rules and the players meet it."""

from collections.abc import Mapping
from typing import Any, NoReturn, Self, SupportsIndex

from balance.base.errors import RulesError
from balance.sheets.cards.sheet import Stat


class Row(str):
    """A card or a faction. It is its name, and has an attribute for each column."""

    __slots__ = ("__dict__", "_refusals")
    _refusals: Mapping[str, str]  # why a column must not be read

    def __new__(
        cls, name: str, stats: Mapping[str, Stat], refusals: Mapping[str, str] | None = None
    ) -> Self:
        row = super().__new__(cls, name)
        object.__setattr__(row, "_refusals", refusals or {})
        vars(row).update({k: s for k, s in stats.items() if k not in row._refusals}, name=name)
        return row

    def __getattr__(self, attribute: str) -> NoReturn:
        if attribute in self._refusals:
            raise RulesError(self._refusals[attribute])
        columns = ", ".join(vars(self))
        raise AttributeError(f"the row {self} has no column {attribute}. It has: {columns}")

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        if isinstance(key, str):
            columns = ", ".join(f"row.{name}" for name in vars(self))
            raise RulesError(f"a row's columns are attributes, not keys: {columns}")
        return super().__getitem__(key)

    def __setattr__(self, attribute: str, value: object) -> NoReturn:
        raise RulesError(
            f"a row cannot be changed, since every game shares it. Keep {self}'s {attribute} in a "
            "variable of your own"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Row, (str(self), vars(self), self._refusals)


def numbers_of(row: Row) -> dict[str, int | float]:
    return {name: stat for name, stat in vars(row).items() if isinstance(stat, int | float)}

"""One setting of a designer's game: its default, the values that it may take, and its price."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.base.validation import Strict, check_name, shown, validated
from balance.space.knobs import Setting
from balance.space.limits import MOST_PRICE, STEP_PRICE

LARGEST = 2**53  # beyond it, JSON and the study lose whole numbers

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class _Entry(Strict):
    default: bool | int | float | str
    min: int | float | None = None
    max: int | float | None = None
    step: int | float | None = Field(None, gt=0)
    choices: list[bool | int | float | str] | None = Field(None, min_length=1)
    price: float = Field(STEP_PRICE, ge=0, le=MOST_PRICE)


@dataclass(frozen=True)
class Declared:
    default: Setting
    kind: type[Any]
    low: float
    high: float
    choices: tuple[Setting, ...]  # empty where any value of its kind will do
    price: float  # of a step, or of another choice
    limit: Table | list[Setting] | None  # its entry in `[search]`, if it is searched by default

    @property
    def is_number(self) -> bool:
        return self.kind in (int, float) and not self.choices

    def checked(self, value: object, key: str) -> Any:
        """The value, as this setting's kind."""
        if self.kind is str and isinstance(value, int | float) and shown(value) in self.choices:
            return shown(value)  # on the command line, the choice "6" needs no quotes
        if type(value) is not self.kind and not (self.kind is float and type(value) is int):
            raise InputError(f"must be {_KINDS[self.kind]}, not {shown(value)}", key)
        if self.choices and value not in self.choices:
            raise unknown("choice", str(value), map(str, self.choices), key)
        if isinstance(value, int | float) and not self.low <= value <= self.high:
            problem = f"must be from {self.low:,.15g} to {self.high:,.15g}, not {shown(value)}"
            raise InputError(problem, key)
        if isinstance(value, str) and value:
            check_name(value, "choice", key)
        return self.kind(value)

    def bounded(self, kind: type[Any], low: float, high: float, key: str) -> "Declared":
        """For the settings that `balance` itself reads."""
        narrower = replace(self, kind=kind, low=max(self.low, low), high=min(self.high, high))
        ends = [self.limit["min"], self.limit["max"]] if isinstance(self.limit, dict) else []
        for value in (*ends, *self.choices):
            narrower.checked(value, key)
        return replace(narrower, default=narrower.checked(self.default, key))


def declared(entry: object, key: str) -> Declared:
    """A bare value is fixed unless an experiment says otherwise."""
    if not isinstance(entry, dict | bool | int | float | str):
        problem = "must be a number, text, True, False or a dict. Keep other data in a constant."
        raise InputError(problem, key)
    table: dict[str, Any] = dict(entry) if isinstance(entry, dict) else {"default": entry}
    if isinstance(table.get("choices"), tuple):
        table["choices"] = list(table["choices"])
    given = validated(_Entry, table, key)
    span = given.model_dump(include={"min", "max", "step"}, exclude_none=True)
    choices = tuple(dict.fromkeys(given.choices or ()))
    kinds = {type(value) for value in (given.default, *span.values(), *choices)}
    kind = float if kinds == {int, float} else type(given.default)
    if span and (choices or kind not in (int, float)):
        raise InputError("min, max and step are for numbers that have no choices", key)
    if span and (given.min is None or given.max is None or given.min > given.max):
        raise InputError("needs a min and a max, in that order", key)
    low, high = span.get("min", -LARGEST), span.get("max", LARGEST)
    limit = span or list(choices) or None
    setting = Declared(
        given.default, kind, max(low, -LARGEST), min(high, LARGEST), choices, given.price, limit
    )
    for choice in choices:
        setting.checked(choice, f"{key}.choices")
    return replace(setting, default=setting.checked(given.default, f"{key}.default"))

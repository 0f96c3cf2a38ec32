"""A setting: one entry of a design, the values that it can have, and the price of changing it."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from balance.base.errors import InputError, unknown
from balance.base.validation import check_name, shown
from balance.space.knobs import Value

LARGEST = 2**53  # beyond it, JSON and the study lose whole numbers
STEP_PRICE = 2
MOST_PRICE = 1_000_000

End: TypeAlias = float | Literal["current"] | None

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Span:
    """A range of numbers as written: any part may be left out, and an end may be "current"."""

    min: End = None
    max: End = None
    step: float | None = None

    def within(self, wider: "Limit | None") -> "Span":
        """This span, with whatever it leaves out taken from a more general one."""
        if not isinstance(wider, Span):
            return self
        return Span(
            wider.min if self.min is None else self.min,
            wider.max if self.max is None else self.max,
            self.step or wider.step,
        )


Limit: TypeAlias = Span | tuple[Value, ...]


@dataclass(frozen=True)
class Setting:
    current: Any
    kind: type[Any]
    low: float = -LARGEST
    high: float = LARGEST
    choices: tuple[Value, ...] = ()  # empty where any value of its kind will do
    usual: Span | None = None  # what `true` means in `[search]`, and what a range leaves out
    price: float = STEP_PRICE  # of a step, or of another choice
    priced_by_the_card: bool = False  # however many cards a step is
    groups: tuple[str, ...] = ()  # the keys that cover it and others, the widest first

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

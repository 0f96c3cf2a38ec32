"""From entries of `[search]` and `[change_cost]` to knobs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.base.validation import Strict, shown, validated
from balance.space.knobs import Knob, Point

STEP_PRICE = 2
MOST_PRICE = 1_000_000


class _Span(Strict):
    min: int | Literal["current"] | None = None
    max: int | Literal["current"] | None = None
    step: Annotated[int, Field(ge=1)] | None = None


class _Price(Strict):
    price: Annotated[float, Field(ge=0, le=MOST_PRICE)]


@dataclass(frozen=True)
class Span:
    """A range of whole numbers as written: an end may be left out, or be the current value."""

    min: int | Literal["current"] | None = None
    max: int | Literal["current"] | None = None
    step: int | None = None

    @classmethod
    def read(cls, table: object, key: str, possible: range) -> "Span":
        span = validated(_Span, table, key)
        for name, end in (("min", span.min), ("max", span.max)):
            if isinstance(end, int) and end not in possible:
                problem = f"must be from {possible[0]:,} to {possible[-1]:,}, not {shown(end)}"
                raise InputError(problem, f"{key}.{name}")
        if isinstance(span.min, int) and isinstance(span.max, int) and span.min > span.max:
            raise InputError(f"is upside down: min {span.min} is above max {span.max}", key)
        return cls(span.min, span.max, span.step)

    def within(self, wider: "Span") -> "Span":
        """This span, with whatever it leaves out taken from a more general one."""
        return Span(
            wider.min if self.min is None else self.min,
            wider.max if self.max is None else self.max,
            self.step or wider.step,
        )

    def values(self, current: int) -> range:
        """Steps run from min, or through the current value where an end is the current value."""
        low, high = (end if isinstance(end, int) else current for end in (self.min, self.max))
        step = self.step or 1
        if self.max == "current" and low <= high:
            low = high - (high - low) // step * step
        return range(low, high + 1, step)


def number_knob(name: str, values: range, current: int, price: float, per: int = 1) -> Knob:
    """A number that costs `price` for each `per` that it moves, or part of that."""
    distances = [abs(value - current) for value in values]
    costs = [price * -(-distance // per) for distance in distances]
    return Knob(name, values, costs, distances.index(min(distances)))


def choice_knob(name: str, choices: Sequence[str], current: str, price: float) -> Knob:
    costs = [0 if choice == current else price for choice in choices]
    home = choices.index(current) if current in choices else 0
    return Knob(name, choices, costs, home, ordered=False)


def check_not_empty(ranges: Mapping[str, range]) -> None:
    for key, values in ranges.items():
        if not values:
            problem = f"no value is at least {values.start} and at most {values.stop - 1}"
            raise InputError(f"the limits allow no design: {problem}", f"search.{key}")


def cost_of(knobs: Sequence[Knob], point: Point) -> float:
    cost = sum(knob.costs[index] for knob, index in zip(knobs, point, strict=True))
    return round(cost, 9)  # so that prices such as 0.1 add up evenly


def read_choices(listed: object, key: str, possible: Collection[str]) -> list[str]:
    """A list of choices, or `true` for all of them."""
    if listed is True:
        return list(possible)
    if not isinstance(listed, list) or not listed:
        example = ", ".join(f'"{choice}"' for choice in list(possible)[:2])
        raise InputError(f"must list one or more choices, such as [{example}]", key)
    for choice in listed:
        if not isinstance(choice, str) or choice not in possible:
            raise unknown("choice", str(choice), possible, key)
    return list(dict.fromkeys(listed))


def read_prices(
    table: Table, defaults: Mapping[str, float], others: Collection[str] = ()
) -> dict[str, float]:
    """The defaults, overridden by the table, which may also price the `others`."""
    prices = dict(defaults)
    for key, price in _flattened(table).items():
        if key not in defaults and key not in others:
            raise unknown("key", key, [*defaults, *others], f"change_cost.{key}")
        try:
            validated(_Price, {"price": price}, "")
        except InputError as error:
            raise InputError(error.problem, f"change_cost.{key}") from None
        prices[key] = price
    return prices


def _flattened(table: Table) -> Table:
    """TOML reads an unquoted `counts.Fire = 2` as a table within a table."""
    flat = {}
    for key, entry in table.items():
        if isinstance(entry, Mapping):
            flat.update({f"{key}.{name}": inner for name, inner in entry.items()})
        else:
            flat[key] = entry
    return flat


def span_in_words(values: range) -> str:
    if len(values) == 1:
        return f"exactly {values[0]}"
    steps = f", in steps of {values.step}" if values.step > 1 else ""
    return f"{values[0]} to {values[-1]}{steps}"

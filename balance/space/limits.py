"""The one reader of `[search]` and `[change_cost]`, from their entries to knobs."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from fractions import Fraction
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable, flattened
from balance.base.validation import Strict, shown, validated
from balance.space.budget import Budget
from balance.space.knobs import Knob, Value
from balance.space.settings import LARGEST, MOST_PRICE, Limit, Setting, Span

MOST_VALUES = 100_000
STEPS_IN_A_RANGE = 20  # of fractional numbers, where no step is given
SPAN_PARTS = ("min", "max", "step")


class Grid(Flag):
    """How a stepped range treats the current value."""

    STEPS_FROM_CURRENT = auto()  # where max is "current"
    KEEPS_CURRENT = auto()  # where it lies between two steps
    USUAL = STEPS_FROM_CURRENT | KEEPS_CURRENT


@dataclass(frozen=True)
class SearchTables:
    """What an experiment file says about its search, in the form in which it is stored again."""

    limits: TomlTable = field(default_factory=dict)
    prices: TomlTable = field(default_factory=dict)
    fixed: tuple[str, ...] = ()  # design keys that the search must leave alone
    grid: Grid = Grid.USUAL
    budget: Budget = field(default_factory=Budget)
    held: Mapping[str, Value] = field(default_factory=dict)  # the one value that each may take
    vary: tuple[str, ...] = ()  # design keys that are searched separately under each condition


class _Price(Strict):
    price: float = Field(ge=0, le=MOST_PRICE)


def read_limits(
    table: TomlTable, settings: Mapping[str, Setting], others: Collection[str] = ()
) -> dict[str, Limit]:
    """The limit of each searched setting. The game itself reads the table's `others`.

    A group's entry is for all its members, and a member's own entry narrows it.
    """
    entries, limits = _entries(table, settings, others), {}
    for key, setting in settings.items():
        limit: Limit | None = None
        for written in (each for each in (*setting.groups, key) if each in entries):
            limit = _limit(entries[written], setting, limit, f"search.{written}")
        if limit is not None:
            limits[key] = limit
    return limits


def read_prices(
    table: TomlTable, defaults: Mapping[str, float], others: Collection[str] = ()
) -> dict[str, float]:
    """The defaults, overridden by the table, which may also price the `others`."""
    given = flattened(table)
    for key, price in given.items():
        if key not in defaults and key not in others:
            raise unknown("key", key, [*defaults, *others], f"change_cost.{key}")
        try:
            validated(_Price, {"price": price}, "")
        except InputError as error:
            raise InputError(error.problem, f"change_cost.{key}") from None
    return {**defaults, **given}


def knob_of(
    key: str, setting: Setting, limit: Limit, price: float, grid: Grid = Grid.USUAL
) -> Knob:
    """A setting's knob. It has no values if the limit allows none, which only a search minds."""
    current = setting.current
    if isinstance(limit, Span):
        values, step = _steps(limit.within(setting.usual), setting, grid, f"search.{key}")
        return number_knob(key, values, current, price, 1 if setting.priced_by_the_card else step)
    if setting.priced_by_the_card:
        return number_knob(key, sorted(limit), current, price)
    return choice_knob(key, limit, current, price)


def number_knob(
    name: str, values: Sequence[Any], current: float, price: float, per: Fraction | int = 1
) -> Knob:
    """A number that costs `price` for each `per` that it moves, or part of that."""
    distances: list[Any] = [abs(_exact(value) - _exact(current)) for value in values]
    costs = [price * -(-distance // per) for distance in distances]
    home = distances.index(min(distances)) if values else 0
    return Knob(name, values, costs, home, forced=0 not in distances)


def choice_knob(name: str, choices: Sequence[Value], current: Value, price: float) -> Knob:
    costs = [0 if choice == current else price for choice in choices]
    home = choices.index(current) if current in choices else 0
    return Knob(name, choices, costs, home, ordered=False, forced=current not in choices)


def numbers_in_words(values: Sequence[Any]) -> str:
    if len(values) == 1:
        return f"exactly {values[0]}"
    if not isinstance(values, range):
        return ", ".join(map(str, values))
    steps = f", in steps of {values.step}" if values.step > 1 else ""
    return f"{values[0]} to {values[-1]}{steps}"


def _entries(
    table: TomlTable, settings: Mapping[str, Setting], others: Collection[str]
) -> dict[str, Any]:
    """The table's entries by the key of a setting or a group, however it nests them."""
    groups = dict.fromkeys(group for setting in settings.values() for group in setting.groups)
    holders = {group.rpartition(".")[0] for group in groups} | groups.keys()
    entries: dict[str, Any] = {}
    for key, entry in flattened(table, lambda key, inner: key in holders and bool(inner)).items():
        group, _, part = key.rpartition(".")
        if group in groups and part in SPAN_PARTS and type(entry) in (int, float, str):
            entries.setdefault(group, {})[part] = entry
        elif key in settings or key in groups:
            entries[key] = entry
        elif key not in others:
            # A key with no dot is most likely meant for a whole group, or for a plain setting.
            alike = (each for each in (*groups, *settings, *others) if ("." in each) == bool(group))
            raise unknown("key", key, [*alike] or [*settings, *others], f"search.{key}")
    return entries


def _limit(entry: object, setting: Setting, wider: Limit | None, key: str) -> Limit | None:
    if entry is False:
        return None
    if entry is True and (setting.choices or setting.kind is bool):
        return setting.choices or (False, True)
    if isinstance(entry, list) and entry:
        return tuple(dict.fromkeys(setting.checked(choice, key) for choice in entry))
    if setting.is_number and entry is True:
        return Span()
    if setting.is_number and isinstance(entry, Mapping):
        return _span(entry, setting, key).within(wider)
    a_range = "a range such as { min = 1, max = 9 }, or " if setting.is_number else ""
    raise InputError(f"must be {a_range}a list of choices, not {shown(entry)}", key)


def _span(entry: TomlTable, setting: Setting, key: str) -> Span:
    for part, value in entry.items():
        if part not in SPAN_PARTS:
            raise unknown("key", part, SPAN_PARTS, f"{key}.{part}")
        if part != "step" and value != "current":
            setting.checked(value, f"{key}.{part}")
        if part == "step" and not (type(value) in (int, setting.kind) and 0 < value < math.inf):
            whole = "whole " if setting.kind is int else ""
            raise InputError(f"must be a {whole}number above 0, not {shown(value)}", f"{key}.step")
    span = Span(**entry)
    low, high = span.min, span.max
    if isinstance(low, int | float) and isinstance(high, int | float) and low > high:
        raise InputError(f"is upside down: min {low:g} is above max {high:g}", key)
    return span


def _steps(
    span: Span, setting: Setting, grid: Grid, key: str
) -> tuple[Sequence[Any], Fraction | int]:
    """Steps run from min, or down from the current value where that is the max."""
    if span.min is None and setting.low > -LARGEST:
        span = span.within(Span(min=setting.low))
    if span.min is None or span.max is None:
        raise InputError("needs a min and a max", key)
    current = _exact(setting.current)
    low, high = (current if isinstance(end, str) else _exact(end) for end in (span.min, span.max))
    fine = Fraction(high - low, STEPS_IN_A_RANGE) if setting.kind is float and high > low else 1
    step = _exact(span.step) if span.step else fine
    steps = (high - low) // step
    if steps >= MOST_VALUES:
        raise InputError(f"has more than {MOST_VALUES:,} values: give a larger step", key)
    if span.max == "current" and Grid.STEPS_FROM_CURRENT in grid and low <= high:
        low = high - steps * step
    between = Grid.KEEPS_CURRENT in grid and low <= current <= high and (current - low) % step
    if setting.kind is int and not between:
        return range(int(low), int(high) + 1, int(step)), step
    values = [low + step * index for index in range(steps + 1)]
    if between:
        values.append(current)
    return [setting.kind(value) for value in sorted(values)], step


def _exact(number: float) -> Fraction | int:
    """The decimal that the designer wrote, so that three steps of 0.1 are 0.3."""
    return number if isinstance(number, int) else Fraction(str(number))

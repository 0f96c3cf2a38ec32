"""The designs of a designer's game that a search may try."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.base.validation import Strict, shown, validated
from balance.games.custom.design import CustomDesign, Settings, groups
from balance.games.custom.settings import Declared
from balance.model.guide import LooserLimit
from balance.space.knobs import Change, FixKind, Knob, Point, Setting
from balance.space.limits import cost_of, read_prices

MOST_VALUES = 100_000
STEPS_IN_A_RANGE = 20  # of fractional numbers, where no step is given
ENDS = ("min", "max", "step")


class _Range(Strict):
    min: Any = None
    max: Any = None
    step: Any = None


class CustomSpace:
    def __init__(
        self,
        start: CustomDesign,
        settings: Settings,
        limits: Table,
        prices: Table,
        fixed: Collection[str],
    ) -> None:
        self._start = start
        self._free = {
            key: each for key, each in settings.items() if not {key, _group(key)} & set(fixed)
        }
        given = read_prices(prices, {}, [*settings, *groups(settings)])
        self.prices = {
            key: given.get(key, given.get(_group(key), each.price))
            for key, each in settings.items()
        }
        entries = _entries(limits, settings)
        knobs = [self._knob(key, settings[key], entry) for key, entry in entries.items()]
        self.knobs = [knob for knob in knobs if knob.name in self._free]

    def design(self, point: Point) -> CustomDesign:
        pairs = zip(self.knobs, point, strict=True)
        return self._start.changed({knob.name: knob.values[index] for knob, index in pairs})

    def cost(self, point: Point) -> float:
        return cost_of(self.knobs, point)

    def breaches(self, point: Point) -> int:
        """No limit spans settings."""
        return 0

    def changes(self, design: CustomDesign) -> Sequence[Change]:
        return [
            Change(
                key, f"Change {_in_words(key)} from {_written(self._start[key])} to {_written(new)}"
            )
            for key, new in design.entries
            if new != self._start[key]
        ]

    def limits(self) -> Sequence[str]:
        return [f"{_in_words(knob.name)}: {_allowed(knob)}" for knob in self.knobs]

    def fix_kinds(self) -> Sequence[FixKind]:
        if len(self.knobs) < 2:
            return []
        unchanged = {which: knob.home for which, knob in enumerate(self.knobs)}
        return [FixKind("fewest settings changed", FixKind.cheapest(self.knobs).allowed, unchanged)]

    def looser_limits(self) -> Sequence[LooserLimit]:
        return list(self._as_declared())

    def check_feasible(self) -> None:
        """A range with no value in it is refused when it is read."""

    def _as_declared(self) -> Iterator[LooserLimit]:
        """The settings whose declared range is wider than this search's."""
        searched = {knob.name: knob.values for knob in self.knobs}
        for key, setting in self._free.items():
            if setting.limit is not None:
                widest = self._knob(key, setting, setting.limit)
                if set(widest.values) - set(searched.get(key, [self._start[key]])):
                    text = f"Allow {_in_words(key)} to be {_allowed(widest)}"
                    yield LooserLimit(key, text, {key: setting.limit})

    def _knob(self, key: str, setting: Declared, entry: object) -> Knob:
        current, price, at = self._start[key], self.prices[key], f"search.{key}"
        if entry is True:
            entry = setting.limit or ([False, True] if setting.kind is bool else {})
        if isinstance(entry, list) and entry:
            choices = list(dict.fromkeys(setting.checked(choice, at) for choice in entry))
            costs = [price * (choice != current) for choice in choices]
            home = choices.index(current) if current in choices else 0
            return Knob(key, choices, costs, home, ordered=False)
        if not setting.is_number or not isinstance(entry, Mapping):
            wanted = (
                "a range such as { min = 1, max = 9 }" if setting.is_number else "a list of choices"
            )
            raise InputError(f"must be {wanted}", at)
        values, step = _steps(setting, entry, current, at)
        steps = [math.ceil(abs(_exact(value) - _exact(current)) / step) for value in values]
        home = min(range(len(values)), key=lambda index: abs(values[index] - current))
        return Knob(key, values, [price * each for each in steps], home)


def _entries(limits: Table, settings: Settings) -> dict[str, Any]:
    """A group's entry is for all its members, and a member's own entry narrows it."""
    entries: dict[str, Any] = {}
    for key in sorted(limits, key=lambda key: key in settings):
        entry, members = limits[key], [each for each in settings if _group(each) == key]
        if not members and key not in settings:
            raise unknown("key", key, [*settings, *groups(settings)], f"search.{key}")
        if key not in settings and isinstance(entry, Mapping) and not entry.keys() & set(ENDS):
            # TOML reads an unquoted `counts.Fire = {…}` as a table within `counts`.
            entries |= _entries({f"{key}.{name}": inner for name, inner in entry.items()}, settings)
            continue
        for member in members or [key]:
            wider = entries.get(member)
            both = isinstance(wider, Mapping) and isinstance(entry, Mapping)
            entries[member] = {**entries[member], **entry} if both else entry
    return {key: entries[key] for key in settings if entries.get(key, False) is not False}


def _steps(
    setting: Declared, entry: Table, current: Any, at: str
) -> tuple[Sequence[Any], Fraction]:
    """What the entry leaves out is as declared. The current value is kept if it is in range."""
    declared = setting.limit if isinstance(setting.limit, Mapping) else {}
    given = {**declared, **validated(_Range, entry, at).model_dump(exclude_none=True)}
    if "min" not in given or "max" not in given:
        raise InputError("needs a min and a max", at)
    low, high = (
        _exact(current if given[end] == "current" else setting.checked(given[end], f"{at}.{end}"))
        for end in ("min", "max")
    )
    if low > high:
        raise InputError(f"is upside down: min {float(low):g} is above max {float(high):g}", at)
    usual = (high - low) / STEPS_IN_A_RANGE if setting.kind is float and high > low else 1
    step = given.get("step", usual)
    if type(step) not in (int, Fraction, setting.kind) or not 0 < step < math.inf:
        whole = "whole " if setting.kind is int else ""
        raise InputError(f"must be a {whole}number above 0, not {shown(step)}", f"{at}.step")
    step = _exact(step)
    if (high - low) / step >= MOST_VALUES:
        raise InputError(f"has more than {MOST_VALUES:,} values: give a larger step", at)
    grid = [low + step * index for index in range((high - low) // step + 1)]
    kept = {*grid, _exact(current)} if low <= _exact(current) <= high else set(grid)
    if setting.kind is int and len(kept) == len(grid):
        return range(int(low), int(high) + 1, int(step)), step
    return [setting.kind(value) for value in sorted(kept)], step


def _exact(number: float | Fraction) -> Fraction:
    """The decimal that the designer wrote, so that three steps of 0.1 are 0.3."""
    return Fraction(str(number))


def _group(key: str) -> str:
    return key.partition(".")[0]


def _in_words(key: str) -> str:
    group, dot, member = key.partition(".")
    return (f"{member} in the " if dot else "") + group.replace("_", " ")


def _written(value: Setting) -> str:
    return (
        str(value).lower()
        if isinstance(value, bool)
        else str(value).removesuffix(".0" * isinstance(value, float))
    )


def _allowed(knob: Knob) -> str:
    values = knob.values
    if not knob.ordered or len(values) < 3:
        return " or ".join(map(_written, values))
    return f"{_written(values[0])} to {_written(values[-1])}, {len(values):,} values"

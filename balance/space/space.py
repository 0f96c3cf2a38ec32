"""The designs that an experiment allows: a knob for each setting that is searched."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from balance.base.errors import InputError
from balance.base.tables import TomlTable, written
from balance.base.validation import shown
from balance.base.words import counted
from balance.space.knobs import Change, FixKind, Knob, Point, Value
from balance.space.limits import SearchTables, knob_of, read_limits, read_prices
from balance.space.settings import Limit, Setting
from balance.stats.metrics import MetricName

D = TypeVar("D")

Breach = tuple[int, str, str]  # how far out a design is, the cause, and the key to blame


@dataclass(frozen=True)
class LooserLimit:
    key: str  # in `[search]`
    text: str  # "Allow reversing a matchup"
    entries: TomlTable  # to put into `[search]`; None takes an entry out


@dataclass(frozen=True)
class Influence:
    """What a game knows of the knobs that move one figure."""

    knobs: tuple[int, ...]  # the likely ones
    others: int  # how many of the rest are worth looking for


class Space(ABC, Generic[D]):
    """A game names its settings and words its changes. It may also tie knobs together."""

    own_keys: Collection[str] = ()  # of `[search]`: those that the game reads itself
    knobs_add_up = True  # each knob is one change, and their costs sum to the design's

    def __init__(self, start: D, settings: Mapping[str, Setting], tables: SearchTables) -> None:
        self.start, self.settings = start, settings
        self.prices = self._read_prices(tables.prices)
        self.tables = replace(tables, prices=self.prices)
        read = read_limits(tables.limits, settings, self.own_keys)
        knobs = [self._with_hold(self._knob(key, limit)) for key, limit in read.items()]
        self.searched = {knob.name: knob for knob in knobs if not self.is_fixed(knob.name)}
        self.knobs = [knob for knob in self.searched.values() if knob.values]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Space) and (self.start, self.tables) == (other.start, other.tables)

    @abstractmethod
    def design(self, point: Point) -> D: ...

    @abstractmethod
    def changes(self, design: D) -> Sequence[Change]:
        """How the design differs from the starting one, in a designer's words."""

    @abstractmethod
    def value_in(self, design: D, key: str) -> Value:
        """A design's value for a knob, or for what a change's key names."""

    @abstractmethod
    def limits(self) -> Sequence[str]:
        """What may change, a line each, in a designer's words."""

    @abstractmethod
    def fix_kinds(self) -> Sequence[FixKind]:
        """The kinds of fix worth offering beside the cheapest."""

    @abstractmethod
    def looser_limits(self) -> Sequence[LooserLimit]:
        """What to try when there is no fix. What the designer fixed stays fixed."""

    @abstractmethod
    def under(self, tables: SearchTables) -> Self:
        """The space around the same design, under other limits."""

    def every_limit(self) -> Sequence[str]:
        """The game's own lines, then those that any game can have."""
        held = (f"Held: {key} = {written(value)}" for key, value in self.tables.held.items())
        return [*self.limits(), *held, *self.tables.budget.in_words()]

    def other_keys(self) -> Collection[str]:
        """The keys of changes that are no setting, such as a matchup."""
        return ()

    @property
    def size(self) -> int:
        """The number of points, whether or not they keep the limits that span knobs."""
        return math.prod(len(knob.indices) for knob in self.knobs)

    def values_at(self, point: Point) -> dict[str, Any]:
        return {knob.name: knob.values[at] for knob, at in zip(self.knobs, point, strict=True)}

    def allowed(self, key: str) -> Sequence[Any]:
        """The values that a setting may take, searched or not."""
        knob = self.searched.get(key)
        if knob and knob.held:
            return [knob.values[knob.home]]
        return knob.values if knob and knob.values else [self.settings[key].current]

    def is_fixed(self, key: str) -> bool:
        return any(each in self.tables.fixed for each in (key, *self.settings[key].groups))

    def cost(self, point: Point) -> float:
        cost = sum(knob.costs[at] for knob, at in zip(self.knobs, point, strict=True))
        return round(cost, 9)  # so that prices such as 0.1 add up evenly

    def count_changes(self, point: Point) -> int:
        if not self.knobs_add_up:
            return len(self.changes(self.design(point)))
        return sum(map(Knob.is_change, self.knobs, point))

    def overspends(self, point: Point) -> bool:
        return any(self._budget_breaches(point))

    def may_change_metrics(self, knob: Knob) -> bool:
        """Whether designs that differ in it can have other metrics, such as another seat's."""
        return True

    def influence_on(self, metric: MetricName) -> Influence | None:
        """The knobs that move a metric, or None if any is as likely as another."""
        return None

    def breaches(self, point: Point) -> int:
        """How far the point is from obeying the limits that span knobs; 0 when it obeys them."""
        return sum(amount for amount, *_ in self._breaches(point))

    def with_tables(self, **changes: Any) -> Self:
        """The space with other parts in its `SearchTables`."""
        return self.under(replace(self.tables, **changes))

    def check_feasible(self) -> None:
        """Raise InputError, naming the cause, if the limits allow no design."""
        self._check_knobs()
        if breach := next(self._breaches(tuple(knob.home for knob in self.knobs)), None):
            _, cause, key = breach
            raise no_design(cause, key)

    def _check_knobs(self) -> None:
        for key, knob in self.searched.items():
            if not knob.values:
                raise no_design(
                    f"its range is empty, and it is {self.allowed(key)[0]} now", f"search.{key}"
                )
        knobs = {knob.name: knob for knob in self.knobs}
        for key, value in self.tables.held.items():
            if not (knobs[key].held if key in knobs else self._can_be(key, value)):
                raise no_design(f"[search] does not allow {shown(value)}", f"held.{key}")

    def _can_be(self, key: str, value: Value) -> bool:
        """Whether something that has no knob can have this value."""
        return self.value_in(self.start, key) == value

    def _breaches(self, point: Point) -> Iterator[Breach]:
        for knob, at in zip(self.knobs, point, strict=True) if self.tables.held else ():
            if at not in knob.indices:
                yield 1, "it would have to move", f"held.{knob.name}"
        yield from self._budget_breaches(point)

    def _budget_breaches(self, point: Point) -> Iterator[Breach]:
        if budget := self.tables.budget:
            changes, cost = self.count_changes(point), self.cost(point)
            changes_left, cost_left = budget.left_after(changes, cost)
            if changes_left < 0:
                cause = f"the other limits take {counted(changes, 'change')}"
                yield int(-changes_left), cause, "max_changes"
            if cost_left < 0:
                cause = f"the other limits take changes that cost {cost:,.10g}"
                yield math.ceil(-cost_left / self._least_price), cause, "max_cost"

    @cached_property
    def _least_price(self) -> float:
        return min((cost for knob in self.knobs for cost in knob.costs if cost), default=1)

    def _with_hold(self, knob: Knob) -> Knob:
        value = self.tables.held.get(knob.name)
        return knob.held_at(value) if value is not None and value in knob.values else knob

    def _read_prices(self, table: TomlTable) -> dict[str, float]:
        """The `[change_cost]` table in full, defaults included."""
        groups = dict.fromkeys(group for each in self.settings.values() for group in each.groups)
        given = read_prices(table, {}, {**self.settings, **groups})
        return {key: self._price(key, given) for key in self.settings}

    def _price(self, key: str, prices: Mapping[str, float]) -> float:
        setting = self.settings[key]
        keys = (key, *reversed(setting.groups))
        return next((prices[each] for each in keys if each in prices), setting.price)

    def _knob(self, key: str, limit: Limit) -> Knob:
        price = self._price(key, self.prices)
        return knob_of(key, self.settings[key], limit, price, self.tables.grid)


def no_design(cause: str, key: str) -> InputError:
    return InputError(f"the limits allow no design: {cause}", key)

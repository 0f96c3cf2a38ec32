"""The words of a search: knobs, points, changes, and kinds of fix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

Value = int | float | str | bool
Point = tuple[int, ...]  # for each knob, an index into its values


@dataclass(frozen=True)
class Knob:
    """One thing that may change. Its name is also its parameter's name in the Optuna study."""

    name: str
    values: Sequence[Value]
    costs: Sequence[float]  # of each value, counted from the starting design
    home: int  # the starting design's value, or the nearest that the limits allow
    ordered: bool = True  # neighbouring values make similar games
    forced: bool = False  # `home` is itself a change
    held: bool = False  # it stays at `home`. Its other values are there for earlier runs' trials

    @property
    def indices(self) -> range:
        """The indices of the values that a search may try."""
        return range(self.home, self.home + 1) if self.held else range(len(self.values))

    def is_change(self, index: int) -> bool:
        return self.forced or index != self.home

    def held_at(self, value: Value) -> "Knob":
        index = self.values.index(value)
        return replace(self, home=index, forced=self.is_change(index), held=True)


class ChangeKind(StrEnum):
    TAKE_OUT = "take-out"
    PUT_IN = "put-in"
    MATCHUP = "matchup"
    RULE = "rule"


@dataclass(frozen=True)
class Change:
    """One difference between two designs."""

    key: str  # "counts.Fire"
    text: str  # "Take out 6 Fire"
    kind: ChangeKind = ChangeKind.RULE
    result: str = ""  # "leaves 7"


@dataclass(frozen=True)
class FixKind:
    """A way of fixing a game that a designer may prefer, such as only taking cards out."""

    name: str
    allowed: Sequence[range]  # for each knob, the indices that it may take
    sparing: Mapping[int, int]  # knobs to leave at these indices where possible, whatever the cost

    @classmethod
    def cheapest(cls, knobs: Sequence[Knob]) -> "FixKind":
        return cls("cheapest", [knob.indices for knob in knobs], {})

    def admits(self, point: Point) -> bool:
        return all(map(range.__contains__, self.allowed, point))

    def unspared(self, point: Point) -> int:
        return sum(point[knob] != index for knob, index in self.sparing.items())

    def nearest(self, point: Point) -> Point:
        pairs = zip(point, self.allowed, strict=True)
        return tuple(min(max(index, allowed[0]), allowed[-1]) for index, allowed in pairs)

    def holding(self, point: Point, knobs: Collection[int]) -> "FixKind":
        """With those knobs held where that point has them."""
        pairs = enumerate(zip(point, self.allowed, strict=True))
        allowed = [range(at, at + 1) if knob in knobs else every for knob, (at, every) in pairs]
        return replace(self, allowed=allowed)

    @cached_property
    def free(self) -> Sequence[int]:
        """The knobs that have a choice."""
        return [knob for knob, allowed in enumerate(self.allowed) if len(allowed) > 1]

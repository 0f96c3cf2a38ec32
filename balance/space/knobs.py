"""What a search may change: knobs, the limits that tie them together, and what changes cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Protocol, TypeVar

D = TypeVar("D")

Setting = int | float | str | bool
Point = tuple[int, ...]  # for each knob, an index into its values


@dataclass(frozen=True)
class Knob:
    """One thing that may change. Its name is also its parameter's name in the Optuna study."""

    name: str
    values: Sequence[Setting]
    costs: Sequence[float]  # of each value, counted from the starting design
    home: int  # the starting design's value, or the nearest that the limits allow
    ordered: bool = True  # neighbouring values make similar games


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
        return cls("cheapest", [range(len(knob.values)) for knob in knobs], {})

    def admits(self, point: Point) -> bool:
        return all(map(range.__contains__, self.allowed, point))

    def unspared(self, point: Point) -> int:
        return sum(point[knob] != index for knob, index in self.sparing.items())

    def nearest(self, point: Point) -> Point:
        pairs = zip(point, self.allowed, strict=True)
        return tuple(min(max(index, allowed[0]), allowed[-1]) for index, allowed in pairs)

    @cached_property
    def free(self) -> Sequence[int]:
        """The knobs that have a choice."""
        return [knob for knob, allowed in enumerate(self.allowed) if len(allowed) > 1]


class Space(Protocol[D]):
    """The designs that an experiment's `[search]` allows."""

    @property
    def knobs(self) -> Sequence[Knob]: ...

    @property
    def prices(self) -> Mapping[str, float]:
        """The `[change_cost]` table in full, defaults included."""

    def design(self, point: Point) -> D: ...

    def cost(self, point: Point) -> float: ...

    def breaches(self, point: Point) -> int:
        """How far the point is from obeying the limits that span knobs; 0 when it obeys them."""

    def changes(self, design: D) -> Sequence[Change]:
        """How the design differs from the starting one, in a designer's words."""

    def limits(self) -> Sequence[str]:
        """What may change, a line each, in a designer's words."""

    def fix_kinds(self) -> Sequence[FixKind]:
        """The kinds of fix worth offering beside the cheapest."""

    def check_feasible(self) -> None:
        """Raise InputError, naming the cause, if the limits allow no design."""

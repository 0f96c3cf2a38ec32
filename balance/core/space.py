"""What a search may change: knobs, the limits that tie them together, and what changes cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
    ordered: bool = True  # neighbouring values make similar games

    @property
    def cheapest(self) -> int:
        return min(range(len(self.values)), key=self.costs.__getitem__)


@dataclass(frozen=True)
class Change:
    """One difference between two designs."""

    key: str  # "counts.Fire"
    text: str  # "Take out 6 Fire"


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

    def check_feasible(self) -> None:
        """Raise InputError, naming the cause, if the limits plainly allow no design."""

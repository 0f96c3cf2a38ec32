"""The ability to propose designs from a cheap model of the game."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Protocol, runtime_checkable

from balance.core.intervals import Estimate
from balance.core.space import FixKind, Point
from balance.core.targets import Target


class Guide(Protocol):
    """The model proposes; simulation decides."""

    def learn(self, point: Point, estimates: Mapping[str, Estimate]) -> None:
        """Take in a trial's targeted metrics. Its point is not to be proposed again."""

    def propose(self, kind: FixKind, leaders: Sequence[Point], rng: Random) -> Point | None:
        """An untried point of this kind that obeys the limits, if one turns up.

        The leaders are the best trials of the kind so far, best first. The answer depends only
        on the arguments and on what was learnt.
        """


@runtime_checkable
class Guided(Protocol):
    def guide(self, space: Any, targets: Sequence[Target]) -> Guide | None:
        """A guide to the game's own space, unless its model has nothing to say there."""

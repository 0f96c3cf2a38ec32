"""How a game can help a search: with proposals, and with the causes of a failure."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Protocol, runtime_checkable

from balance.base.tables import Table
from balance.space.knobs import FixKind, Point
from balance.stats.intervals import Estimate
from balance.stats.tally import Tally
from balance.stats.targets import Target

Sample = Callable[[Any, int], Tally]  # plays so many batches of a design, from the search's games


class Guide(Protocol):
    """The model proposes; simulation decides."""

    @property
    def unmodelled(self) -> Sequence[int]:
        """The knobs whose effects its model lacks. The search learns those."""

    def get_ready(self) -> None:
        """Start on another core whatever the first proposal would have to wait for."""

    def learn(self, point: Point, estimates: Mapping[str, Estimate]) -> None:
        """Take in a trial's targeted metrics. Its point is not to be proposed again."""

    def propose(self, kind: FixKind, leaders: Sequence[Point], rng: Random) -> Point | None:
        """An untried point of this kind that obeys the limits, if one turns up.

        The leaders are the best trials of the kind so far, best first. The answer depends only
        on the arguments and on what was learnt.
        """


@runtime_checkable
class Guided(Protocol):
    def guide(
        self, space: Any, targets: Sequence[Target], conditions: Mapping[str, Table] | None = None
    ) -> Guide | None:
        """A guide to the game's own space, unless its model has nothing to say there.

        `conditions` has the settings behind each condition that a target names.
        """


class Proof(str):
    """An obstacle that proves the targets impossible within the limits."""

    __slots__ = ()


@runtime_checkable
class Explains(Protocol):
    def obstacles(
        self,
        space: Any,
        targets: Sequence[Target],
        nearest: Mapping[str, Estimate],
        sample: Sample,
    ) -> Sequence[str]:
        """Why the targets cannot be met, a sentence each, where the game can tell.

        `nearest` holds the figures of the nearest design.
        """

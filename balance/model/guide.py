"""How a game can help a search: with proposals, and with the causes of a failure."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Protocol

from balance.space.knobs import FixKind, Point
from balance.stats.intervals import Estimate
from balance.stats.tally import Tally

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


class Proof(str):
    """An obstacle that proves the targets impossible within the limits."""

    __slots__ = ()

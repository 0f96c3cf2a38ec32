"""The trials so far, and the best few of each kind of fix."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.search.racing import Trial
from balance.space.knobs import FixKind, Knob, Point

LEADERS = 3  # more than one, since a leader may yet fail on fresh games

Rank = tuple[float, int, float, int]  # lower is better


def rank(kind: FixKind, knobs: Sequence[Knob], point: Point, cost: float, miss: float) -> Rank:
    """Break ties by the number of free changes."""
    moves = (knob.costs[at] for knob, at in zip(knobs, point, strict=True) if at != knob.home)
    return miss, kind.unspared(point), cost, sum(not price for price in moves)


@dataclass(frozen=True)
class Lessons:
    """An earlier search's trials, to teach the models. They may break this one's limits."""

    trials: Sequence[Trial] = ()
    first: Sequence[Point] = ()  # to try before anything else


class Leaderboard:
    """The trials and each kind's leaders. The first kind, the cheapest, admits every point."""

    def __init__(
        self, kinds: Sequence[FixKind], knobs: Sequence[Knob], lessons: Lessons | None = None
    ) -> None:
        self.kinds, self._knobs, self.lessons = kinds, knobs, lessons or Lessons()
        self.trials: list[Trial] = []
        self.tried: set[Point] = set()
        self._leaders: dict[str, list[tuple[Rank, int]]] = {kind.name: [] for kind in kinds}

    def add(self, trial: Trial) -> None:
        """Add a trial under the next number."""
        trial = replace(trial, number=len(self.trials))
        self.trials.append(trial)
        self.tried.add(trial.point)
        for kind in self.kinds:
            if kind.admits(trial.point):
                leaders = self._leaders[kind.name]
                place = rank(kind, self._knobs, trial.point, trial.cost, trial.observed.miss)
                insort(leaders, (place, trial.number))
                del leaders[LEADERS:]

    def leaders(self, kind: FixKind) -> list[Trial]:
        return [self.trials[number] for _, number in self._leaders[kind.name]]

    def would_lead(self, point: Point, cost: float, miss: float) -> bool:
        """A design that misses matters only as the nearest of all, so only to the first kind."""
        for kind in self.kinds[:1] if miss else self.kinds:
            leaders = self._leaders[kind.name]
            place = rank(kind, self._knobs, point, cost, miss)
            if kind.admits(point) and (len(leaders) < LEADERS or place < leaders[-1][0]):
                return True
        return False

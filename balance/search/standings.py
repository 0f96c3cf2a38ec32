"""The trials so far, and the best few of each kind of fix."""

from bisect import insort
from collections.abc import Sequence

from balance.core.space import FixKind, Point
from balance.search.racing import Trial

LEADERS = 3  # more than one, since a leader may yet fail on fresh games

Rank = tuple[float, int, float]  # lower is better


def rank(kind: FixKind, point: Point, cost: float, miss: float) -> Rank:
    return miss, kind.unspared(point), cost


class Standings:
    """The first kind is the cheapest fix, which admits every point."""

    def __init__(self, kinds: Sequence[FixKind]) -> None:
        self.kinds = kinds
        self.trials: list[Trial] = []
        self.tried: set[Point] = set()
        self._leaders: dict[str, list[tuple[Rank, int]]] = {kind.name: [] for kind in kinds}

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self.tried.add(trial.point)
        for kind in self.kinds:
            if kind.admits(trial.point):
                leaders = self._leaders[kind.name]
                place = rank(kind, trial.point, trial.cost, trial.reading.miss)
                insort(leaders, (place, trial.number))
                del leaders[LEADERS:]

    def leaders(self, kind: FixKind) -> list[Trial]:
        return [self.trials[number] for _, number in self._leaders[kind.name]]

    def would_lead(self, point: Point, cost: float, miss: float) -> bool:
        """A design that misses matters only as the nearest of all, so only to the first kind."""
        for kind in self.kinds[:1] if miss else self.kinds:
            leaders = self._leaders[kind.name]
            ahead = len(leaders) < LEADERS or rank(kind, point, cost, miss) < leaders[-1][0]
            if ahead and kind.admits(point):
                return True
        return False

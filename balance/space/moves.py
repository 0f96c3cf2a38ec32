"""Ways to move about a space without breaking its limits."""

import heapq
import math
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice, takewhile
from random import Random
from typing import Any

from balance.space.knobs import FixKind, Knob, Point, Value
from balance.space.space import Space

# A repair that has not ended after this many moves a knob is taken to be stuck.
REPAIR_MOVES_PER_KNOB = 60
MOST_REPAIR_MOVES = 20_000
UPHILL_CHANCE = 0.01
MOST_POINTS_SCANNED = 20_000


def home(knobs: Sequence[Knob]) -> Point:
    return tuple(knob.home for knob in knobs)


def moved(point: Point, knob: int, index: int) -> Point:
    return (*point[:knob], index, *point[knob + 1 :])


def carried(values: Mapping[str, Value], knobs: Sequence[Knob]) -> Point | None:
    """The point with these values, by name, if the knobs have them. The other knobs are at home."""
    try:
        return tuple(
            knob.values.index(values[knob.name]) if knob.name in values else knob.home
            for knob in knobs
        )
    except ValueError:
        return None


def nudged(point: Point, knobs: Sequence[Knob], kind: FixKind, rng: Random) -> Point:
    """The point with one knob changed: mostly by a step or two, now and then by a leap."""
    which = rng.choice(kind.free)
    allowed, index = kind.allowed[which], point[which]
    if not knobs[which].ordered:
        return moved(point, which, rng.choice([other for other in allowed if other != index]))
    reach = int(len(allowed) ** (rng.random() ** 2))  # from 1 to the whole range
    direction = rng.choice([way for way in (-1, 1) if index + way in allowed])
    return moved(point, which, min(max(index + direction * reach, allowed[0]), allowed[-1]))


def repaired(
    space: Space[Any], point: Point, kind: FixKind, rng: Random, taken: Container[Point] = ()
) -> Point:
    """A nearby point that obeys the limits and is not taken; failing that, the least bad seen.

    This is min-conflicts search: keep any move that lessens the breaches.
    """
    knobs, point = space.knobs, _trimmed(space, kind.nearest(point), kind, rng)
    breaches = space.breaches(point)
    least = (breaches, point)
    moves = min(REPAIR_MOVES_PER_KNOB * len(kind.free), MOST_REPAIR_MOVES)
    for move in range(moves):
        if not breaches and point not in taken:
            return point
        away = [which for which in kind.free if point[which] != knobs[which].home]
        if away and breaches and rng.random() < 0.5:
            which = rng.choice(away)
            candidate = kind.nearest(moved(point, which, knobs[which].home))
        else:
            candidate = nudged(point, knobs, kind, rng)
        after = space.breaches(candidate)
        # Sideways moves add needless changes, so they wait until plain descent has stalled.
        wandering = not breaches or move > moves // 4
        if after < breaches or (wandering and (after == breaches or rng.random() < UPHILL_CHANCE)):
            point, breaches = candidate, after
            least = min(least, (breaches, point))
    return least[1]


def _trimmed(space: Space[Any], point: Point, kind: FixKind, rng: Random) -> Point:
    """Take changes back at random until the point is within the budget."""
    away = [which for which in kind.free if point[which] != space.knobs[which].home]
    while away and space.overspends(point):
        which = away.pop(rng.randrange(len(away)))
        point = kind.nearest(moved(point, which, space.knobs[which].home))
    return point


def affordable(space: Space[Any]) -> Iterator[Point]:
    """Cheapest first: every point within the budget, and perhaps some others."""
    most_changes, most_cost = space.tables.budget.left_after(0, 0)
    points = cheapest_first(space.knobs, most_changes)
    if math.isinf(most_cost) or not space.knobs_add_up:
        return points
    return takewhile(lambda point: space.cost(point) <= most_cost, points)


def cheapest_first(knobs: Sequence[Knob], most_moved: float = math.inf) -> Iterator[Point]:
    """Every point once, by rising sum of its knobs' costs, limits or no.

    The knobs are sorted by the price of their first move. Each point then has at most three
    successors, none cheaper than itself: its last moved knob moves on; the next knob moves too;
    or, after a first move, the next knob moves instead.
    """
    ladders = [
        sorted(knob.indices, key=lambda i: (knob.costs[i], abs(i - knob.home), i)) for knob in knobs
    ]

    def price(which: int, rung: int) -> float:
        costs, ladder = knobs[which].costs, ladders[which]
        return costs[ladder[rung]] - costs[ladder[0]]

    order = [which for which, ladder in enumerate(ladders) if len(ladder) > 1]
    order.sort(key=lambda which: price(which, 1))
    queue: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0, ())]
    while queue:
        _, moves = heapq.heappop(queue)  # each move is a place in `order` and a rung
        point = [ladder[0] for ladder in ladders]
        for place, rung in moves:
            point[order[place]] = ladders[order[place]][rung]
        yield tuple(point)

        place, rung = moves[-1] if moves else (-1, 0)
        successors = []
        if moves and rung + 1 < len(ladders[order[place]]):
            successors.append((*moves[:-1], (place, rung + 1)))
        if place + 1 < len(order):
            if len(moves) < most_moved:
                successors.append((*moves, (place + 1, 1)))
            if rung == 1:
                successors.append((*moves[:-1], (place + 1, 1)))
        for successor in successors:
            cost = sum(price(order[place], rung) for place, rung in successor)
            heapq.heappush(queue, (cost, successor))


def first_allowed(space: Space[Any]) -> Point:
    """The starting design if the limits allow it, else one nearby, else the least bad found."""
    kind, start = FixKind.cheapest(space.knobs), home(space.knobs)
    attempts = []
    for attempt in range(3):
        attempts.append(repaired(space, start, kind, Random(attempt)))
        if not space.breaches(attempts[-1]):
            return attempts[-1]
    if space.tables.budget:  # which can wall a repair in
        attempts += islice(affordable(space), MOST_POINTS_SCANNED)
    return min(attempts, key=space.breaches)

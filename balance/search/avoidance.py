"""Keeping proposals away from the designs that proved unplayable.

Such a trial has no figures, so a model would learn nothing from it and propose its like for ever.
Instead one of its settings is blamed, and the next proposal may not go as far in that setting.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from balance.search.racing import Trial
from balance.space.knobs import FixKind, Knob, Point

HEEDLESS = 0.1  # the share of proposals that go anywhere, since the blame can be wrong


def avoiding_errors(
    kind: FixKind, knobs: Sequence[Knob], trials: Sequence[Trial], rng: Random
) -> FixKind:
    """The kind, narrowed until it admits none of the unplayable trials."""
    failed = [each.point for each in trials if each.observed.error]
    played = [each.point for each in trials if each.observed.games]
    if not failed or not played or rng.random() < HEEDLESS:
        return kind
    seen = [set(indices) for indices in zip(*played, strict=True)]
    for point in failed:
        if kind.admits(point):
            near = min(played, key=lambda each: _distance(knobs, each, point))
            differing = [at for at, index in enumerate(near) if index != point[at]]
            untried = [at for at in differing if _is_beyond(knobs[at], point[at], seen[at])]
            which = rng.choice(untried or differing)
            kind = _short_of(kind, which, point[which], near[which])
    return kind


def _distance(knobs: Sequence[Knob], first: Point, second: Point) -> float:
    return sum(
        abs(one - other) / len(knob.values) if knob.ordered else one != other
        for knob, one, other in zip(knobs, first, second, strict=True)
    )


def _is_beyond(knob: Knob, index: int, seen: set[int]) -> bool:
    return not min(seen) <= index <= max(seen) if knob.ordered else index not in seen


def _short_of(kind: FixKind, which: int, failed: int, played: int) -> FixKind:
    allowed = list(kind.allowed)
    was = allowed[which]
    left = range(was.start, failed) if played < failed else range(failed + 1, was.stop)
    allowed[which] = left or was
    return replace(kind, allowed=allowed)

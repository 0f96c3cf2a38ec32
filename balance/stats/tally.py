"""What is kept of many games: a few sums that can be added, whatever the number of games."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Count:
    """How many of `games` were hits."""

    hits: int
    games: int

    def __add__(self, other: Self) -> "Count":
        return Count(self.hits + other.hits, self.games + other.games)


@dataclass(frozen=True)
class Ratio:
    """Sums over games for Σx ÷ Σy and its variance. A mean is a ratio with y = 1."""

    games: int
    x: float
    y: float
    xx: float
    xy: float
    yy: float
    least: float = field(default=math.inf, compare=False)  # of one game, for a mean
    most: float = field(default=-math.inf, compare=False)

    @classmethod
    def of(cls, x: NDArray[Any], y: NDArray[Any] | None = None) -> "Ratio":
        """Sum one entry a game. Batches merge in a fixed order, so float sums are repeatable."""
        top = x.astype(np.float64)
        total, squares = float(top.sum()), _dot(top, top)
        if y is None:
            extremes = float(top.min(initial=math.inf)), float(top.max(initial=-math.inf))
            return cls(len(x), total, len(x), squares, total, len(x), *extremes)
        bottom = y.astype(np.float64)
        return cls(
            len(x), total, float(bottom.sum()), squares, _dot(top, bottom), _dot(bottom, bottom)
        )

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[float, float]]) -> "Ratio":
        """Sum a few games' x and y. A game whose y is 0 is no evidence, so it is not counted."""
        games, x, y, xx, xy, yy = 0, 0.0, 0.0, 0.0, 0.0, 0.0
        for top, bottom in pairs:
            games, x, y = games + (bottom != 0), x + top, y + bottom
            xx, xy, yy = xx + top * top, xy + top * bottom, yy + bottom * bottom
        return cls(games, x, y, xx, xy, yy)

    def __add__(self, other: Self) -> "Ratio":
        return Ratio(
            self.games + other.games,
            self.x + other.x,
            self.y + other.y,
            self.xx + other.xx,
            self.xy + other.xy,
            self.yy + other.yy,
            min(self.least, other.least),
            max(self.most, other.most),
        )


def _dot(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    # Not `a @ b`: BLAS splits long sums over threads, and rounds by how many there are.
    return float((a * b).sum())


@dataclass(frozen=True, eq=False)
class Histogram:
    """How often each value came up, in rising order. `beyond` games count as larger than any."""

    values: NDArray[Any]
    counts: NDArray[np.int64]
    beyond: int = 0

    @classmethod
    def of(cls, values: NDArray[Any], beyond: int = 0) -> "Histogram":
        distinct, counts = np.unique(values, return_counts=True)
        return cls(distinct, counts, beyond)

    @property
    def games(self) -> int:
        return int(self.counts.sum()) + self.beyond

    def __add__(self, other: Self) -> "Histogram":
        values, where = np.unique(np.concatenate([self.values, other.values]), return_inverse=True)
        counts = np.zeros(len(values), np.int64)
        np.add.at(counts, where, np.concatenate([self.counts, other.counts]))
        return Histogram(values, counts, self.beyond + other.beyond)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Histogram)
            and self.beyond == other.beyond
            and np.array_equal(self.values, other.values)
            and np.array_equal(self.counts, other.counts)
        )


@dataclass(frozen=True)
class Record:
    """The largest value seen and the index of the first game to reach it, if there was any."""

    value: int | None = None
    index: int | None = None

    def __add__(self, later: Self) -> "Record":
        if later.value is None or (self.value is not None and self.value >= later.value):
            return self
        return later


PartT = TypeVar("PartT")


_EMPTY: Mapping[type, Any] = {Ratio: Ratio(0, 0, 0, 0, 0, 0), Counter: Counter()}


@dataclass(frozen=True)
class Tally:
    """Named parts over `games` games. A game may add kinds of part; each needs only `+`."""

    games: int = 0
    parts: Mapping[str, Any] = field(default_factory=dict)

    def part(self, name: str, kind: type[PartT]) -> PartT:
        """A ratio or a counter that is missing is about something that these games never met."""
        found = self.parts[name] if name in self.parts else _EMPTY[kind]
        if not isinstance(found, kind):
            raise TypeError(f"{name} is a {type(found).__name__}, not a {kind.__name__}")
        return found

    def __add__(self, later: Self) -> "Tally":
        if not self.games or not later.games:
            return self if self.games else later
        both = {
            name: at + later.parts[name] for name, at in self.parts.items() if name in later.parts
        }
        return Tally(self.games + later.games, {**self.parts, **later.parts, **both})

"""The data behind charts. A game says what there is to see, and the report draws it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName, Unit
from balance.stats.tally import Histogram


@dataclass(frozen=True)
class Figure:
    """An estimate that JSON can hold. None is infinite if `unbounded`, and otherwise undefined."""

    value: float | None
    low: float | None
    high: float | None
    unbounded: bool = False
    index: int | None = None  # set when the figure is one game's

    @classmethod
    def of(cls, estimate: Estimate) -> "Figure":
        numbers = (estimate.value, estimate.low, estimate.high)
        value, low, high = (float(each) if math.isfinite(each) else None for each in numbers)
        return cls(value, low, high, any(map(math.isinf, numbers)), estimate.index)


class Topic(StrEnum):
    """Where a view belongs on a page, in the order of the page's sections."""

    MATCHUPS = "matchups"
    WINNERS = "winners"
    LENGTH = "length"
    SAMPLES = "samples"
    OTHER = "other"
    AUDIT = "audit"


@dataclass(frozen=True, kw_only=True)
class _Titled:
    key: str  # the same for every design, so that two designs can share a chart
    title: str
    caption: str  # how to read it
    axis: str  # what is measured
    unit: Unit
    topic: Topic = Topic.OTHER
    condition: str = ""  # of `[across]`, if it is for one alone


@dataclass(frozen=True, kw_only=True)
class Distribution(_Titled):
    """How many games had each value. The report chooses the bins."""

    kind: Literal["distribution"] = "distribution"
    counts: tuple[tuple[int, int], ...]  # (steps, games), rising
    step: float  # the value of one step, such as the minutes in a turn
    unfinished: int = 0  # games with no value

    def __post_init__(self) -> None:
        if self.step <= 0 or self.unfinished < 0:
            raise ValueError("a distribution needs a positive step and no negative count")
        if any(steps < 0 or games < 1 for steps, games in self.counts):
            raise ValueError("a distribution lists only values that came up, from 0 upward")


@dataclass(frozen=True, kw_only=True)
class Categories(_Titled):
    """A figure and its interval for each of some named things."""

    kind: Literal["categories"] = "categories"
    category: str  # what the things are: "Type"
    figures: tuple[tuple[str, Figure], ...]
    reference: float | None = None  # where all would lie in a fair game


@dataclass(frozen=True)
class Line:
    name: str
    points: tuple[tuple[float, Figure], ...]  # (x, y), rising in x


@dataclass(frozen=True, kw_only=True)
class Curves(_Titled):
    """Figures and their intervals, as some setting or count goes up."""

    kind: Literal["curves"] = "curves"
    across: str  # what x is
    lines: tuple[Line, ...]
    choices: tuple[str, ...] = ()  # names for x = 0, 1, …, where x is not a number
    reference: float | None = None  # where all would lie in a fair game


@dataclass(frozen=True, kw_only=True)
class Timeline(_Titled):
    """How something went up and down in the course of a game."""

    kind: Literal["timeline"] = "timeline"
    across: str  # what time is counted in
    courses: tuple[tuple[str, tuple[tuple[int, float], ...]], ...]  # a name, and (time, value)


@dataclass(frozen=True)
class Fit:
    """A least-squares line. R² is undefined where y never varies."""

    slope: float
    intercept: float
    r_squared: float | None


@dataclass(frozen=True, kw_only=True)
class Scatter(_Titled):
    """A point for each of some games, and the line through all games."""

    kind: Literal["scatter"] = "scatter"
    across: str
    points: tuple[tuple[float, float], ...]
    fit: Fit | None


@dataclass(frozen=True)
class NamedPoint:
    name: str
    x: Figure
    y: Figure
    note: str = ""  # what is wrong with it


@dataclass(frozen=True, kw_only=True)
class NamedPoints(_Titled):
    """Two figures, in one unit, for each of some named things."""

    kind: Literal["named_points"] = "named_points"
    category: str
    across: str
    points: tuple[NamedPoint, ...]


@dataclass(frozen=True, kw_only=True)
class Graph(_Titled):
    """Named things with arrows between them. `axis` is what an arrow says: "Beats"."""

    kind: Literal["graph"] = "graph"
    category: str
    nodes: tuple[str, ...]
    arrows: tuple[tuple[int, ...], ...]  # for each node, the nodes that it points at

    def __post_init__(self) -> None:
        known = range(len(self.nodes))
        if len(self.arrows) != len(known) or any(n not in known for to in self.arrows for n in to):
            raise ValueError("a graph's arrows must join its nodes")


@dataclass(frozen=True, kw_only=True)
class Pairings(_Titled):
    """How each of some named things fares against each other one."""

    kind: Literal["pairings"] = "pairings"
    names: tuple[str, ...]
    figures: tuple[tuple[Figure | None, ...], ...]  # a row against a column; None against itself

    def __post_init__(self) -> None:
        if {len(self.figures), *map(len, self.figures)} != {len(self.names)}:
            raise ValueError("pairings need a row and a column for each name")


@dataclass(frozen=True, kw_only=True)
class Trials(_Titled):
    """How a search went. Points are (trial, value), and a lower value is better."""

    kind: Literal["trials"] = "trials"
    count: int
    on_target: tuple[tuple[int, float], ...]  # no target was shown to be missed
    off_target: tuple[tuple[int, float], ...]
    records: tuple[tuple[int, float], ...]  # each trial that was the best so far


@dataclass(frozen=True)
class Stair:
    cost: float
    figure: Figure
    changes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Staircase(_Titled):
    """The best figure at each change cost, cheapest first."""

    kind: Literal["staircase"] = "staircase"
    stairs: tuple[Stair, ...]
    start: Figure | None  # of the unchanged design, where that is not the first step
    edges: tuple[float, ...]  # of its target


View: TypeAlias = (
    Distribution
    | Categories
    | Curves
    | Timeline
    | Scatter
    | NamedPoints
    | Graph
    | Pairings
    | Trials
    | Staircase
)


def game_lengths(steps: Histogram, seconds_per_step: float) -> Distribution:
    return Distribution(
        key="length",
        title="How long a game lasts",
        caption="The share of games that end in each stretch of time.",
        axis="Minutes at the table",
        unit=Unit.MINUTES,
        topic=Topic.LENGTH,
        counts=tuple(zip(steps.values.tolist(), steps.counts.tolist(), strict=True)),
        step=seconds_per_step / 60,
        unfinished=steps.beyond,
    )


def seat_win_rates(players: int, estimates: Mapping[str, Estimate]) -> Categories:
    return Categories(
        key="seat_win_rate",
        title="Win rate by seat",
        caption="Each seat’s share of the games that have a winner.",
        axis="Games won",
        unit=Unit.RATE,
        topic=Topic.WINNERS,
        category="Seat",
        figures=tuple(
            (f"Seat {seat}", Figure.of(estimates[f"seat_win_rate.{seat}"]))
            for seat in range(1, players + 1)
        ),
        reference=1 / players,
    )


def member_rates(
    estimates: Mapping[str, Estimate], family: str, category: str, title: str, axis: str
) -> Categories:
    members = (name for name in map(MetricName, estimates) if name.family == family)
    return Categories(
        key=family,
        title=title,
        caption="Bars are 95% intervals.",
        axis=axis,
        unit=Unit.RATE,
        topic=Topic.WINNERS,
        category=category,
        figures=tuple((name.member, Figure.of(estimates[name])) for name in members),
    )


DesignViews = Mapping[str, Sequence[View]]  # by the design's name; one on its own needs none

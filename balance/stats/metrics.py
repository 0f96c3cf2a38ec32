"""A metric is a named way to turn a tally into an estimate. Games build theirs from these."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from balance.stats import intervals
from balance.stats.intervals import Estimate
from balance.stats.tally import Count, Histogram, Ratio, Record, Tally

MEDIAN = Fraction(1, 2)
P90 = Fraction(9, 10)
_CONDITION = re.compile(r" when (\w+(?:\.[^=]+)?=.*)")
ANY_RATE = (0.0, 1.0)


class Unit(StrEnum):
    RATE = "rate"  # a fraction in files, a percentage on screen
    MINUTES = "minutes"
    NUMBER = "number"


class MetricName(str):
    """A family, and perhaps a member and a condition: `seat_win_rate.2 when players=4`.

    As text it is the name that users see.
    """

    __slots__ = ()

    @classmethod
    def of(cls, family: str, *member: object) -> "MetricName":
        return cls(".".join([family, *map(str, member)]))

    @property
    def family(self) -> str:
        return self.under("").partition(".")[0]

    @property
    def member(self) -> str:
        return self.under("").partition(".")[2]

    @property
    def condition(self) -> str:
        found = _CONDITION.search(self)
        return found[1] if found else ""

    def is_meant_by(self, name: str) -> bool:
        """A name with no condition means the figure under each."""
        return name in (self, self.under(""))

    def under(self, condition: str) -> "MetricName":
        """The same figure under another condition, or under none."""
        plain = _CONDITION.sub("", self)
        return MetricName(f"{plain} when {condition}" if condition else plain)


def covers(pattern: str, name: str) -> bool:
    """A pattern is a metric's name, or a family's, as in `seat_win_rate.*`."""
    return name.startswith(pattern[:-1]) if pattern.endswith(".*") else name == pattern


@dataclass(frozen=True)
class Tail:
    """Marks a mean to which one game could add any amount, so that rare games can decide it."""

    part: str  # its Ratio
    signed: bool  # one game could also take any amount away
    factor: float = 1  # from the part's unit to the metric's
    within: str | None = None  # the part that is the tally of its condition
    share: float = 1  # that condition's, of the chance of error

    def sums(self, tally: Tally) -> Ratio:
        return (tally.part(self.within, Tally) if self.within else tally).part(self.part, Ratio)


@dataclass(frozen=True)
class Metric:
    name: MetricName
    unit: Unit
    meaning: str
    estimate: Callable[[Tally, float], Estimate]  # from a tally and alpha
    exact: bool = False  # needs no games
    targetable: bool = True
    occurs: Callable[[Tally], bool] | None = None  # whether some games have it, if not all do
    telling: bool = False  # a sweep shows it even with no target
    scales: str | None = None  # the metric that this one gives in another unit
    tail: Tail | None = None
    span: tuple[float, float] = (-math.inf, math.inf)  # the least and the most that it can be
    parts: Sequence["Metric"] = ()  # of a gap: the rates that it watches
    fair: float = 0  # and where they should be
    is_gap: bool = False  # a distance from what is fair, so the less the better
    culprits: Callable[[Tally], Sequence[str]] | None = None  # the metrics of the rows behind it

    @property
    def figure(self) -> str:
        """The same for metrics that differ only in their unit."""
        return self.scales or self.name

    def is_absent(self, tally: Tally) -> bool:
        return self.occurs is not None and not self.occurs(tally)


def exact_rate(name: str, meaning: str, fraction: Fraction, most: float = 1.0) -> Metric:
    def estimate(_: Tally, __: float) -> Estimate:
        return intervals.exactly(fraction)

    return Metric(MetricName(name), Unit.RATE, meaning, estimate, exact=True, span=(0.0, most))


def exact_gap(name: str, meaning: str, fraction: Fraction, most: float = 1.0) -> Metric:
    return replace(exact_rate(name, meaning, fraction, most), is_gap=True)


def rate(name: str, meaning: str) -> Metric:
    """A share of games, from the Count of the same name."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        return intervals.rate(tally.part(name, Count), alpha)

    return Metric(MetricName(name), Unit.RATE, meaning, estimate, span=ANY_RATE)


def share(name: str, meaning: str) -> Metric:
    """A share of cards, turns or rounds, from the Ratio of the same name."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        return intervals.share(tally.part(name, Ratio), alpha)

    return Metric(MetricName(name), Unit.RATE, meaning, estimate, span=ANY_RATE)


def mean(name: str, meaning: str, floor: float = 0.0, *, bounded: bool = True) -> Metric:
    """A mean that cannot be below `floor`, from the Ratio of the same name."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        return intervals.ratio(tally.part(name, Ratio), alpha, floor)

    tail = None if bounded else Tail(name, signed=floor == -math.inf)
    return Metric(
        MetricName(name), Unit.NUMBER, meaning, estimate, tail=tail, span=(floor, math.inf)
    )


def percentile(name: str, meaning: str, part: str, level: Fraction) -> Metric:
    """A percentile of the Histogram called `part`."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        return intervals.percentile(tally.part(part, Histogram), level, alpha)

    return Metric(MetricName(name), Unit.NUMBER, meaning, estimate, span=(0.0, math.inf))


def record(name: str, meaning: str) -> Metric:
    """One game's figure, from the Record of the same name. It has no interval."""

    def estimate(tally: Tally, _: float) -> Estimate:
        best = tally.part(name, Record)
        value = math.nan if best.value is None else best.value
        return Estimate(value, math.nan, math.nan, index=best.index)

    return Metric(MetricName(name), Unit.NUMBER, meaning, estimate, targetable=False)


def in_minutes(name: str, meaning: str, steps: Metric, seconds_per_step: float) -> Metric:
    """A length in turns or cycles, as time at the table."""
    factor = Fraction(str(seconds_per_step)) / 60

    def estimate(tally: Tally, alpha: float) -> Estimate:
        return intervals.scaled(steps.estimate(tally, alpha), factor)

    span = (steps.span[0] * factor, math.inf)
    tail = steps.tail and replace(steps.tail, factor=float(factor))
    return Metric(
        MetricName(name), Unit.MINUTES, meaning, estimate, scales=steps.name, tail=tail, span=span
    )


def gap(name: str, meaning: str, rates: Sequence[Metric], fair: float) -> Metric:
    """The largest distance of the rates from `fair`, with a Bonferroni interval."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        return intervals.gap([each.estimate(tally, alpha / len(rates)) for each in rates], fair)

    span = 0.0, max(fair, 1 - fair)
    return Metric(
        MetricName(name),
        Unit.RATE,
        meaning,
        estimate,
        span=span,
        parts=rates,
        fair=fair,
        is_gap=True,
    )


def turn_lengths(seconds_per_turn: float, *, bounded: bool = True) -> list[Metric]:
    """Metrics of length in minutes, then turns, from `turns`, `mean_turns` and `longest_turns`."""
    median = percentile("median_turns", "Turns that half of games end in", "turns", MEDIAN)
    p90 = percentile("p90_turns", "Turns that nine games in ten end in", "turns", P90)
    average = mean("mean_turns", "Turns in a finished game", bounded=bounded)
    return [
        in_minutes("median_minutes", "Time that half of games end in", median, seconds_per_turn),
        in_minutes("p90_minutes", "Time that nine games in ten end in", p90, seconds_per_turn),
        in_minutes("mean_minutes", "Time that a finished game takes", average, seconds_per_turn),
        median,
        p90,
        average,
        record("longest_turns", "Turns in the longest finished game"),
    ]


def seats(players: int) -> list[Metric]:
    """`seat_gap`, and the win rate of each seat."""
    rates = [
        rate(f"seat_win_rate.{seat}", f"Wins that go to seat {seat}")
        for seat in range(1, players + 1)
    ]
    # Of two seats, each rate is the other's mirror image, so one interval covers both.
    telling = rates[:1] if players == 2 else rates
    meaning = "Furthest that a seat's win rate is from an equal share"
    return [gap("seat_gap", meaning, telling, 1 / players), *rates]

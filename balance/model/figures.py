"""Figures in words and digits, the same in the terminal and on the page."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from balance.base.words import capitalised, counted, listed
from balance.model.views import Figure
from balance.stats.metrics import MetricName, Unit
from balance.stats.targets import Verdict

MOST_DECIMALS = 8

_SUFFIXES = {Unit.RATE: "%", Unit.MINUTES: " min", Unit.NUMBER: ""}


@dataclass(frozen=True)
class Shown:
    value: str
    interval: str = ""  # or what stands in its place, such as "exact"

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


@dataclass(frozen=True, kw_only=True)
class Marked(Shown):
    """A figure with its verdict, for a table that has no column of them."""

    verdict: Verdict
    was: str = ""  # before a search


def show(
    figure: Figure | None, unit: Unit, *, exact: bool = False, edges: Sequence[float] = ()
) -> Shown:
    """Write a figure with the digits its interval warrants, or more to tell it from `edges`."""
    if figure is None:
        return Shown("absent")
    decimals = _decimals(figure, unit, edges)

    def digits(number: float) -> str:
        text = f"{_scaled(number, unit):z,.{decimals}f}"
        return _trimmed(text) if number == 0 or figure.high in (None, figure.low) else text

    suffix = _SUFFIXES[unit]
    if figure.value is not None:
        value = digits(figure.value) + suffix
    else:
        value = "never ends" if figure.unbounded else "undefined"
    if figure.index is not None:
        return Shown(value, f"game {figure.index}")
    if exact:
        return Shown(value, "exact")
    if figure.low is None:
        return Shown(value, "" if figure.high is None else f"up to {digits(figure.high)}{suffix}")
    if figure.high is None:
        return Shown(value, f"{digits(figure.low)}{suffix} or more")
    if figure.low == figure.high:
        return Shown(value)
    return Shown(value, f"{digits(figure.low)} to {digits(figure.high)}{suffix}")


def band(low: float | None, high: float | None, unit: Unit) -> str:
    if low is not None and high is not None and low != high:
        return f"{plain(low, unit, suffix=False)} to {plain(high, unit)}"
    if low is not None:
        return f"{'at least' if high is None else 'exactly'} {plain(low, unit)}"
    return "any" if high is None else f"at most {plain(high, unit)}"


def plain(number: float, unit: Unit, *, suffix: bool = True) -> str:
    """A number that was chosen, not measured: a band's edge or a tick on an axis."""
    return f"{_scaled(number, unit):z,.10g}{_SUFFIXES[unit] if suffix else ''}"


def label(key: str, *, capital: bool = True) -> str:
    """A metric or a setting for a reader who never saw the file: "Holder win rate: Fire"."""
    name = MetricName(key)
    words = name.family.replace("_", " ")
    words = capitalised(words) if capital else words
    return (
        words
        + (f": {name.member}" if name.member else "")
        + (f", {with_conditions(name.condition)}" if name.condition else "")
    )


def with_conditions(*labels: str) -> str:
    """Conditions of `[across]`, by their labels: "with 2 players and pickup shuffled"."""

    def term_in_words(term: str) -> str:
        key, _, value = term.partition("=")
        return (
            counted(int(value), "player")
            if key == "players" and value.isdigit()
            else f"{key} {value}"
        )

    terms = (re.split(r" (?=[\w.]+=)", each) for each in labels)
    return f"with {listed([' and '.join(map(term_in_words, each)) for each in terms], 'or')}"


def _scaled(number: float, unit: Unit) -> float:
    return number * 100 if unit is Unit.RATE else number


def _trimmed(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _decimals(figure: Figure, unit: Unit, edges: Sequence[float]) -> int:
    known = [each for each in (figure.value, figure.low, figure.high) if each is not None]
    width = _scaled(max(known) - min(known), unit) if known else 0
    # The last digit is worth at most a third of the interval.
    decimals = max(0, math.ceil(-math.log10(width / 3))) if width / 3 > 0 else 2
    apart = [
        (_scaled(number, unit), _scaled(edge, unit))
        for number in known
        for edge in (*edges, 0)
        if number != edge
    ]

    def misleads(number: float, edge: float) -> bool:
        rounded = round(number, decimals)
        return math.isclose(rounded, edge) or (rounded < edge) != (number < edge)

    while decimals < MOST_DECIMALS and any(misleads(*pair) for pair in apart):
        decimals += 1
    return min(decimals, MOST_DECIMALS)

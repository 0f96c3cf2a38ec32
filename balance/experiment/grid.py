"""The designs of a sweep: every pairing of the values of one or two keys."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any, TypeAlias

from balance.base.errors import InputError, blaming
from balance.base.tables import written
from balance.base.validation import shown
from balance.experiment.model import Experiment
from balance.experiment.overrides import amended, read_settings, unquoted
from balance.experiment.set_ups import without_keys

MOST_KEYS = 2
MOST_CELLS = 400

# Either {"war_size": range(7)} or, as on the command line, ["war_size=0..6"].
Axes: TypeAlias = Mapping[str, Any] | Iterable[str]

_NUMBER = r"\s*(-?\d{1,15}(?:\.\d{1,15})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_LIST = r"\[([^\[\]]+)\]"
_LISTS = re.compile(rf"\s*{_LIST}(?:\s*,\s*{_LIST})*\s*")


@dataclass(frozen=True)
class SweepCell:
    settings: Mapping[str, Any]
    design: Any


def grid(experiment: Experiment, axes: Axes) -> list[SweepCell]:
    """Every design is validated here, so a sweep never stops halfway. The last key runs fastest."""
    values = read_axes(axes)
    if not 1 <= len(values) <= MOST_KEYS:
        raise InputError(f"a sweep takes one or two keys, such as war_size=0..6, not {len(values)}")
    if (cells := math.prod(map(len, values.values()))) > MOST_CELLS:
        raise InputError(f"a sweep has at most {MOST_CELLS} cells, not {cells:,}")
    pairings = (dict(zip(values, each, strict=True)) for each in product(*values.values()))
    return [_cell(experiment, settings) for settings in pairings]


def _cell(experiment: Experiment, settings: Mapping[str, Any]) -> SweepCell:
    with blaming(" ".join(f"{key}={written(value)}" for key, value in settings.items())):
        return SweepCell(
            settings, amended(experiment.game, without_keys(experiment.design, settings), settings)
        )


def read_axes(axes: Axes) -> dict[str, list[Any]]:
    if isinstance(axes, Mapping):
        pairs = list(axes.items())
    else:
        pairs = [_split(text) for text in ([axes] if isinstance(axes, str) else axes)]
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError("is given twice", key)
    return {key: _values(key, given) for key, given in pairs}


def _split(text: str) -> tuple[str, str]:
    # The name in a dotted key may itself hold an equals sign.
    dotted = "." in text.partition("=")[0]
    key, equals, values = text.rpartition("=") if dotted else text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"expected KEY=VALUES, such as war_size=0..6, not {shown(text)}")
    return unquoted(key), values


def _values(key: str, given: object) -> list[Any]:
    if isinstance(given, str):
        given = _typed_values(key, given)
    if not isinstance(given, Iterable):
        raise InputError(f"must be a list or a range of values, not {shown(given)}", key)
    # `item` turns numpy's numbers into Python's.
    first = islice(given, MOST_CELLS + 1)
    values = [each.item() if hasattr(each, "item") else each for each in first]
    if not values:
        raise InputError("needs at least one value", key)
    if len(values) > MOST_CELLS:
        raise InputError(
            f"has more than {MOST_CELLS} values, and a sweep has at most {MOST_CELLS} cells", key
        )
    return [value for at, value in enumerate(values) if value not in values[:at]]


def _typed_values(key: str, text: str) -> Iterator[Any]:
    """A list in TOML's own spelling, or else words, numbers, ranges or [lists] between commas."""
    whole = _value(f"[{text}]")
    if isinstance(whole, list):
        yield from whole
    elif _LISTS.fullmatch(text):
        yield from (list(map(_value, each.split(","))) for each in re.findall(_LIST, text))
    else:
        for word in text.split(","):
            yield from _range(key, word) if ".." in word else [_value(word)]


def _value(word: str) -> object:
    return read_settings([f"value={word}"])["value"]


def _range(key: str, text: str) -> Iterator[float]:
    found = _RANGE.fullmatch(text)
    if not found:
        raise InputError(f"expected LOW..HIGH or LOW..HIGH:STEP, not {shown(text)}", key)
    low, high, step = map(Fraction, found.groups("1"))
    if found[3] is None and (high - low) % 1:
        raise InputError(f"{shown(text)} needs a step, as in 0..0.5:0.1", key)
    if high < low or step <= 0:
        raise InputError(f"a range must rise, by a step above 0, and {shown(text)} does not", key)
    for steps in range((high - low) // step + 1):
        value = low + steps * step
        yield int(value) if value.denominator == 1 else float(value)

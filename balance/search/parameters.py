"""Points as Optuna's parameters, under names and with values that a designer can read."""

from collections.abc import Mapping, Sequence
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from balance.space.knobs import Knob, Point, Value


def distributions(knobs: Sequence[Knob]) -> dict[str, BaseDistribution]:
    return {knob.name: _distribution(knob) for knob in knobs}


def settings(knobs: Sequence[Knob], point: Point) -> dict[str, Value]:
    return {knob.name: knob.values[index] for knob, index in zip(knobs, point, strict=True)}


def point_of(knobs: Sequence[Knob], params: Mapping[str, Any]) -> Point:
    return tuple(_index(knob, params[knob.name]) for knob in knobs)


def _distribution(knob: Knob) -> BaseDistribution:
    values = knob.values
    if isinstance(values, range):
        return IntDistribution(values[0], values[-1], step=values.step)
    if knob.ordered:
        return FloatDistribution(float(values[0]), float(values[-1]))
    return CategoricalDistribution(values)


def _index(knob: Knob, value: Any) -> int:
    values = knob.values
    if isinstance(values, range) or not knob.ordered:
        return values.index(value)
    return min(range(len(values)), key=lambda index: abs(values[index] - value))

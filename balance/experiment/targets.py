"""The `[targets]` table: a band for each metric."""

from collections.abc import Mapping, Sequence
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import Table, flattened
from balance.base.validation import Strict, shown, validated
from balance.stats.metrics import Metric, Unit
from balance.stats.targets import Target


class Band(Strict):
    min: float | None = None
    max: float | None = None


def parse_targets(table: Table, metrics: Sequence[Metric]) -> tuple[Target, ...]:
    families = {metric.name.family for metric in metrics if metric.name.member}

    def is_family(name: str, inner: Table) -> bool:
        return name in families and {type(band) for band in inner.values()} == {dict}

    return tuple(_target(name, band, metrics) for name, band in flattened(table, is_family).items())


def retargeted(
    targets: Sequence[Target], bands: Mapping[str, Any], metrics: Sequence[Metric]
) -> tuple[Target, ...]:
    """Each band takes the place of the target on the same figure; None removes that target."""
    by_figure: dict[str, list[Target]] = {}
    for target in targets:
        by_figure.setdefault(_metric(target.metric, metrics).figure, []).append(target)
    for name in bands:
        by_figure[_metric(name, metrics).figure] = []
    for name, band in bands.items():
        if band is not None:
            by_figure[_metric(name, metrics).figure].append(_target(name, band, metrics))
    return tuple(target for group in by_figure.values() for target in group)


def dump_targets(targets: Sequence[Target]) -> Table:
    return {
        target.metric: {
            side: edge
            for side, edge in (("min", target.min), ("max", target.max))
            if edge is not None
        }
        for target in targets
    }


def _metric(name: str, metrics: Sequence[Metric]) -> Metric:
    key = f"targets.{name}"
    metric = next((each for each in metrics if each.name == name), None)
    if metric is None:
        raise unknown("metric", name, (each.name for each in metrics if each.targetable), key)
    if not metric.targetable:
        raise InputError("has no interval, so it cannot be a target", key)
    return metric


def _target(name: str, table: object, metrics: Sequence[Metric]) -> Target:
    metric, key = _metric(name, metrics), f"targets.{name}"
    if not isinstance(table, Mapping):
        raise InputError(f"must be a band such as {{ min = 0, max = 1 }}, not {shown(table)}", key)
    band = validated(Band, table, key)
    edges = [edge for edge in (band.min, band.max) if edge is not None]
    if not edges:
        raise InputError("needs a min, a max or both", key)
    if edges[0] > edges[-1]:
        raise InputError(
            f"the band is upside down: min {edges[0]:g} is above max {edges[1]:g}", key
        )
    largest = max(edges, key=abs)
    if metric.unit is Unit.RATE and abs(largest) > 1:
        raise InputError(f"a rate is a fraction: write {largest / 100:g} for {largest:g}%", key)
    return Target(metric.name, band.min, band.max)

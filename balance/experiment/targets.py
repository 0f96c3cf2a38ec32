"""The `[targets]` table: a band for a metric, or for every member of a family."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable, flattened
from balance.base.validation import Strict, shown, validated
from balance.model.game import Game
from balance.space.knobs import Point
from balance.space.moves import moved
from balance.space.space import Space
from balance.stats.metrics import Metric, Unit, covers
from balance.stats.targets import FEW_UNFINISHED, UNFINISHED, Target

OFF = "off"
PERCENTAGE = re.compile(r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*%\s*")


class Band(Strict):
    min: float | None = None
    max: float | None = None


# By metric, or by family as in "holder_win_rate.*". None excuses from a family's band.
Bands = Mapping[str, Band | None]


@dataclass(frozen=True)
class Catalogue:
    """The metrics that a band can be about: a design's own, and those that its search can add."""

    game: Game[Any]
    design: Any
    space: Space[Any] | None = None
    variants: Sequence[tuple[Game[Any], Any]] = ()  # under each condition; they take its place

    @cached_property
    def present(self) -> dict[str, Metric]:
        variants = self.variants or [(self.game, self.design)]
        return {each.name: each for game, design in variants for each in game.metrics(design)}

    @cached_property
    def reachable(self) -> dict[str, Metric]:
        """The metrics of any design of the search, each with its widest span."""
        found = dict(self.present)
        for metric in self._at_extremes():
            known = found.setdefault(metric.name, metric)
            if known.span != metric.span:
                ends = (*known.span, *metric.span)
                found[metric.name] = replace(known, span=(min(ends), max(ends)))
        return found

    def meant_by(self, name: str) -> list[Metric]:
        """One metric, the members of a family, or none."""
        if name in self.present:
            return [self.present[name]]
        members = (each for each in self.reachable.values() if covers(name, each.name))
        return [each for each in members if each.targetable]

    def is_family(self, name: str) -> bool:
        return name.endswith(".*") and name not in self.present

    def _at_extremes(self) -> Iterator[Metric]:
        """A point that breaks a limit counts too, since other knobs may make up for it."""
        if self.space:
            for point in extremes(self.space):
                with suppress(ValueError):  # no game at all, such as a deck of no cards
                    yield from self.game.metrics(self.space.design(point))


def read_targets(table: TomlTable, catalogue: Catalogue) -> Bands:
    def is_group(name: str, inner: TomlTable) -> bool:
        holds_bands = all(isinstance(band, Mapping) or band == OFF for band in inner.values())
        has_members = any(each.startswith(f"{name}.") for each in catalogue.present)
        return bool(inner) and holds_bands and has_members

    return {
        name: _band(name, None if band == OFF else band, catalogue)
        for name, band in flattened(table, is_group).items()
    }


def retargeted(bands: Bands, changes: Mapping[str, Any], catalogue: Catalogue) -> Bands:
    """Each change takes the place of the band on the same figure, and None switches that off.

    A family that is switched off takes its members' own bands with it.
    """

    def figure(name: str) -> str:
        return catalogue.present[name].figure if name in catalogue.present else name

    given = {
        name: None if band is None and name in bands else _band(name, band, catalogue)
        for name, band in changes.items()
    }
    dropped = [name for name, band in given.items() if not band and catalogue.is_family(name)]
    by_figure: dict[str, dict[str, Band | None]] = {}
    for name, band in bands.items():
        if not any(covers(family, name) for family in dropped):
            by_figure.setdefault(figure(name), {})[name] = band
    by_figure |= {figure(name): {} for name in given}
    for name, band in given.items():
        by_figure[figure(name)][name] = band
    return _without_idle({name: band for each in by_figure.values() for name, band in each.items()})


def targets_of(bands: Bands, catalogue: Catalogue) -> tuple[Target, ...]:
    """A target for each metric, from its own band or else that of its narrowest family."""

    def decider(metric: str) -> str:
        families = (name for name in bands if catalogue.is_family(name) and covers(name, metric))
        return metric if metric in bands else max(families, key=len)

    most = 1.0 if bands.get(UNFINISHED) else FEW_UNFINISHED
    return tuple(
        Target(metric.name, band.min, band.max, name if catalogue.is_family(name) else None, most)
        for name, band in bands.items()
        if band
        for metric in catalogue.meant_by(name)
        if decider(metric.name) == name
    )


def dump_targets(bands: Bands, catalogue: Catalogue) -> TomlTable:
    """A family stays a family. What excuses a member that has gone for good is left out."""
    return {
        name: band.model_dump(exclude_none=True) if band else OFF
        for name, band in bands.items()
        if band or catalogue.meant_by(name)
    }


def one_metric(name: str, catalogue: Catalogue) -> Metric:
    """A metric that the design has, and that could be a target."""
    metrics = {each.name: each for each in catalogue.present.values() if each.targetable}
    if (known := catalogue.present.get(name)) and known.targetable:
        return known
    if members := [each for each in metrics if covers(f"{name.removesuffix('.*')}.*", each)]:
        raise InputError(f"is a family: name one of its members, such as {members[0]}", name)
    if known:
        raise InputError("has no interval to go by", name)
    raise unknown("metric", name, metrics)


def _without_idle(bands: Bands) -> Bands:
    """The bands, less each "off" that no family covers and so says nothing."""
    live = [name for name, band in bands.items() if band]
    return {name: bands[name] for name in bands if any(covers(each, name) for each in live)}


def extremes(space: Space[Any]) -> list[Point]:
    """Each knob in turn at its ends, or at each choice, and all at one end."""
    knobs = space.knobs
    home = tuple(knob.home for knob in knobs)
    last = tuple(len(knob.values) - 1 for knob in knobs)
    points = [(0,) * len(home), last]
    for at, knob in enumerate(knobs):
        indices = (0, last[at]) if knob.ordered else range(len(knob.values))
        if space.may_change_metrics(knob):
            points += [moved(home, at, index) for index in indices]
    return list(dict.fromkeys(points))


def _metrics(name: str, catalogue: Catalogue) -> list[Metric]:
    key, metrics = f"targets.{name}", catalogue.meant_by(name)
    if catalogue.is_family(name) and not metrics:
        families = (
            f"{each.name.family}.*" for each in catalogue.present.values() if each.name.member
        )
        raise unknown("family", name, dict.fromkeys(families), key)
    if not metrics:
        if catalogue.meant_by(f"{name}.*"):
            raise InputError(f'is a family: for all of its members, write "{name}.*"', key)
        names = (each.name for each in catalogue.present.values() if each.targetable)
        raise unknown("metric", name, names, key)
    if not metrics[0].targetable:
        raise InputError("has no interval, so it cannot be a target", key)
    return metrics


def _band(name: str, table: object, catalogue: Catalogue) -> Band | None:
    metrics, key = _metrics(name, catalogue), f"targets.{name}"
    if table is None:
        return None
    if not isinstance(table, Mapping):
        raise InputError(f"must be a band such as {{ min = 0, max = 1 }}, not {shown(table)}", key)
    is_rate = all(each.unit is Unit.RATE for each in metrics)
    sides = {side: _edge(edge, is_rate, f"{key}.{side}") for side, edge in table.items()}
    band = validated(Band, sides, key)
    edges = [edge for edge in (band.min, band.max) if edge is not None]
    if not edges:
        raise InputError("needs a min, a max or both", key)
    if edges[0] > edges[-1]:
        raise InputError(
            f"the band is upside down: min {edges[0]:g} is above max {edges[1]:g}", key
        )
    largest = max(edges, key=abs)
    if is_rate and abs(largest) > 1:
        raise InputError(f"a rate is a fraction: write {largest / 100:g} for {largest:g}%", key)
    return band


def _edge(edge: object, is_rate: bool, key: str) -> object:
    """A percentage as a fraction, and anything else as it is."""
    if not isinstance(edge, str) or "%" not in edge:
        return edge
    if not is_rate:
        raise InputError(f"this metric is not a rate, so give a number, not {shown(edge)}", key)
    match = PERCENTAGE.fullmatch(edge)
    if not match or abs(Decimal(match[1])) > 100:
        problem = f'must be a percentage such as "2.5%", up to "100%", not {shown(edge)}'
        raise InputError(problem, key)
    return float(Decimal(match[1]) / 100)  # in floats, 1.1 / 100 is not 0.011

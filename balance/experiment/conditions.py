"""`[across]`: the conditions under each of which one design must meet its targets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, product
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable, differences, flattened, written
from balance.base.validation import shown
from balance.base.words import listed
from balance.experiment.overrides import amended
from balance.experiment.set_ups import SetUps, under, with_set_ups
from balance.experiment.targets import Bands, Catalogue, read_targets, retargeted, targets_of
from balance.model.game import Game
from balance.space.space import Space
from balance.stats.targets import Target

MOST_CONDITIONS = 12


@dataclass(frozen=True)
class Condition:
    settings: TomlTable
    terms: tuple[str, ...]  # "players=4", for each key

    @property
    def label(self) -> str:
        return " ".join(self.terms)

    def is_meant_by(self, selector: str) -> bool:
        """A selector has some of the terms, in any order, between spaces or commas."""
        rest = f" {selector} "
        for term in self.terms:
            for before, after in product(" ,", repeat=2):
                rest = rest.replace(f"{before}{term}{after}", "  ", 1)
        return not rest.strip(" ,")


@dataclass(frozen=True)
class Across:
    axes: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # the values of each key
    conditions: tuple[Condition, ...] = ()
    bands: Mapping[str, Bands] = field(default_factory=dict)  # by selector, as in "players=4"
    # By condition, for a game that has been surveyed under each.
    games: tuple[Game[Any], ...] = field(default=(), compare=False)

    def designs(self, game: Game[Any], design: Any) -> list[Any]:
        """The design under each condition, or as it is if there are none."""
        return [under(game, design, at.label, at.settings) for at in self.conditions] or [design]

    def variants(self, game: Game[Any], design: Any) -> list[tuple[Game[Any], Any]]:
        games = self.games or [game] * len(self.conditions)
        return list(zip(games, self.designs(game, design), strict=True)) if games else []

    def targets(self, bands: Bands, catalogue: Catalogue) -> tuple[Target, ...]:
        if not self.conditions:
            return targets_of(bands, catalogue)
        found: list[Target] = []
        for condition, variant in zip(self.conditions, catalogue.variants, strict=True):
            own = Catalogue(*variant, catalogue.space)
            targets = targets_of(self.bands_under(condition, bands, own), own)
            found += (each.under(condition.label) for each in targets)
        return tuple(found)

    def bands_under(self, condition: Condition | None, bands: Bands, own: Catalogue) -> Bands:
        """The bands on the metrics that a design has, amended by those of its condition."""
        found: Bands = {name: band for name, band in bands.items() if _has(own, name)}
        for selector, changes in self.bands.items():
            if condition and condition.is_meant_by(selector):
                given = {
                    name: band and band.model_dump(exclude_none=True)
                    for name, band in changes.items()
                    if _has(own, name)
                }
                found = retargeted(found, given, own)
        return found

    def condition_of(self, game: Game[Any], design: Any) -> Condition | None:
        """The one that a design is written with, if any."""
        for condition in self.conditions:
            with suppress(InputError):
                if amended(game, design, condition.settings) == design:
                    return condition
        return None

    def as_played(self, game: Game[Any], design: Any) -> Any:
        """A design as it is written, with the set-up of its own condition."""
        condition = self.condition_of(game, design) if design.set_ups else None
        return (
            under(game, design, condition.label if condition else "", {})
            if design.set_ups
            else design
        )

    def check_not_searched(self, game: Game[Any], space: Space[Any]) -> None:
        for key, values in self.axes.items():
            named = (knob.name for knob in space.knobs if f"{knob.name}.".startswith(f"{key}."))
            if name := next(chain(named, _overwritten(game, space, key, values)), None):
                problem = f"is a condition, so the search cannot also change {name}"
                raise InputError(
                    f"{problem}. Take it out of [across] or out of [search]", f"across.{key}"
                )


def _overwritten(
    game: Game[Any], space: Space[Any], key: str, values: Sequence[Any]
) -> Iterator[str]:
    """The entries whose changes a key would undo, as `copies` does those of `counts`."""
    point = tuple((knob.home + 1) % len(knob.values) for knob in space.knobs)
    with suppress(ValueError):  # to move everything at once may leave no game
        design = space.design(point)
        moved = differences(game.dump(space.start), game.dump(design))
        for value in values:
            dumps = (game.dump(amended(game, each, {key: value})) for each in (space.start, design))
            still_moved = differences(*dumps)
            yield from (name for name in moved if name not in still_moved)


def in_words(some: Sequence[Condition], every: Sequence[Condition]) -> str:
    """Name conditions by what sets them apart: "2 or 3 players", or "pickup shuffled"."""

    def values(conditions: Sequence[Condition]) -> dict[str, list[str]]:
        found: dict[str, dict[str, None]] = {}
        for each in conditions:
            for key, term in zip(each.settings, each.terms, strict=True):
                found.setdefault(key, {})[term.removeprefix(f"{key}=")] = None
        return {key: list(texts) for key, texts in found.items()}

    own, possible = values(some), values(every)
    if math.prod(map(len, own.values())) > len({each.label for each in some}):
        return ", or ".join(dict.fromkeys(in_words([each], every) for each in some))
    apart = {key: listed(own[key], "or") for key in own if len(own[key]) < len(possible[key])}
    seats = "player" if apart.get("players") == "1" else "players"
    return listed([f"{apart[k]} {seats}" if k == "players" else f"{k} {apart[k]}" for k in apart])


def axes_of(table: TomlTable) -> dict[str, Sequence[Any]]:
    axes = dict(flattened(table))
    for key, values in axes.items():
        if not isinstance(values, list) or not values:
            problem = f"must list one or more values, such as [2, 3, 4], not {shown(values)}"
            raise InputError(problem, f"across.{key}")
        axes[key] = [value for at, value in enumerate(values) if value not in values[:at]]
    return axes


def across_of(game: Game[Any], design: Any, axes: Mapping[str, Sequence[Any]]) -> Across:
    """Every condition must make a design of this one."""
    if (count := math.prod(map(len, axes.values()))) > MOST_CONDITIONS:
        problem = f"has at most {MOST_CONDITIONS} combinations of values, not {count:,}"
        raise InputError(problem, "across")
    conditions: list[Condition] = []
    for values in product(*axes.values()) if axes else ():
        settings = dict(zip(axes, values, strict=True))
        named = game.portable(settings)
        condition = Condition(settings, tuple(f"{key}={_text(named[key])}" for key in axes))
        try:
            amended(game, design, settings)
        except InputError as error:
            key = (error.key or "").removeprefix("design.")
            is_own = any(f"{key}.".startswith(f"{each}.") for each in axes)
            blamed = f"across.{key}" if is_own else error.key or "across"
            raise InputError(_under(condition.label, error), blamed, error.source) from None
        if any(each.label == condition.label for each in conditions):
            raise InputError(f"two conditions are both {condition.label}", "across")
        conditions.append(condition)
    return Across(axes, tuple(conditions))


def split_targets(table: TomlTable) -> tuple[TomlTable, Mapping[str, TomlTable]]:
    """The bands for every condition, and by selector those for some. Only those hold bands."""

    def is_selector(name: str, entry: object) -> bool:
        return "=" in name and isinstance(entry, Mapping) and not entry.keys() & {"min", "max"}

    selected = {name: entry for name, entry in table.items() if is_selector(name, entry)}
    return {name: band for name, band in table.items() if name not in selected}, selected


def read_selected(
    tables: Mapping[str, TomlTable], across: Across, catalogue: Catalogue, as_written: Across
) -> dict[str, Bands]:
    found = {}
    for selector, table in tables.items():
        pairs = zip(across.conditions, catalogue.variants, strict=True)
        if meant := [variant for condition, variant in pairs if condition.is_meant_by(selector)]:
            try:
                found[selector] = read_targets(table, Catalogue(*meant[0], catalogue.space, meant))
            except InputError as error:
                raise InputError(_under(selector, error), error.key) from None
        else:
            _check_replaced(selector, across, as_written, f"targets.{selector}")
    return found


def with_selected(
    game: Game[Any], design: Any, tables: SetUps, across: Across, as_written: Across
) -> Any:
    """The design with each condition's set-up. A later table wins over an earlier one."""
    set_ups: dict[str, dict[str, Any]] = {each.label: {} for each in across.conditions}
    for selector, table in tables.items():
        key = f"design.{selector}"
        meant = [each for each in across.conditions if each.is_meant_by(selector)]
        if not meant:
            _check_replaced(selector, across, as_written, key)
        if both := table.keys() & across.axes.keys():
            raise InputError("is a condition, so a set-up cannot change it", f"{key}.{min(both)}")
        for condition in meant:
            set_ups[condition.label] |= table
            try:
                amended(game, design, {**condition.settings, **set_ups[condition.label]})
            except InputError as error:
                raise InputError(_under(selector, error), error.key) from None
    return with_set_ups(design, set_ups)


def _check_replaced(selector: str, across: Across, as_written: Across, key: str) -> None:
    """A selector that means no condition is an error, unless an option has replaced those."""
    if any(each.is_meant_by(selector) for each in as_written.conditions):
        return
    if not across.conditions:
        raise InputError("is for a condition, and there is no [across]", key)
    terms = dict.fromkeys(term for each in across.conditions for term in each.terms)
    raise unknown("condition", selector, terms, key)


def _under(label: str, error: InputError) -> str:
    return f"under {label}, {error.problem}"


def _has(catalogue: Catalogue, name: str) -> bool:
    return name in catalogue.present or (
        catalogue.is_family(name) and bool(catalogue.meant_by(name))
    )


def _text(value: object) -> str:
    return ",".join(map(written, value)) if isinstance(value, list) else written(value)

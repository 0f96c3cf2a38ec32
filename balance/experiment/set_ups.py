"""A design's own settings under some conditions, as in `[design."players=2"]`."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from balance.base.tables import TomlTable, flattened
from balance.experiment.overrides import amended
from balance.model.game import Game

SetUps = Mapping[str, TomlTable]  # by a condition's label, with dotted keys


def set_ups_of(design: Any) -> SetUps:
    return {label: json.loads(settings) for label, settings in design.set_ups}


def with_set_ups(design: Any, set_ups: SetUps) -> Any:
    held = ((label, json.dumps(own, sort_keys=True)) for label, own in set_ups.items() if own)
    return replace(design, set_ups=tuple(held))


def without_keys(design: Any, keys: Collection[str]) -> Any:
    """The design with no condition's own value for these keys, or for their members."""

    def is_meant(name: str) -> bool:
        return any(f"{name}.".startswith(f"{key}.") for key in keys)

    set_ups = set_ups_of(design).items()
    return with_set_ups(
        design, {at: {k: v for k, v in own.items() if not is_meant(k)} for at, own in set_ups}
    )


def under(game: Game[Any], design: Any, label: str, settings: TomlTable) -> Any:
    """The plain design that is played under one condition."""
    own = set_ups_of(design).get(label, {})
    return amended(
        game, with_set_ups(design, {}) if design.set_ups else design, {**settings, **own}
    )


def split_design(table: TomlTable) -> tuple[TomlTable, SetUps]:
    """A `[design]` table's own entries, and by selector those for some conditions."""
    selected = {
        name: own for name, own in table.items() if "=" in name and isinstance(own, Mapping)
    }
    rest = {name: entry for name, entry in table.items() if name not in selected}
    return rest, {name: dict(flattened(own)) for name, own in selected.items()}


def whole_table(game: Game[Any], design: Any) -> TomlTable:
    return {**game.dump(design), **set_ups_of(design)}


def design_from(game: Game[Any], table: TomlTable) -> Any:
    """The design whose `whole_table` that is."""
    plain, set_ups = split_design(table)
    return with_set_ups(game.parse(plain), set_ups)

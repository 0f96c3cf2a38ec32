"""An experiment as TOML that leaves nothing to a default."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from balance.core.game import Table
from balance.experiment.model import FORMAT, Experiment
from balance.experiment.paths import Move, relocated
from balance.experiment.targets import dump_targets


def experiment_toml(experiment: Experiment, move: Move = str) -> str:
    """Loading the text gives an equal experiment. `move` suits its paths to where it will lie."""
    head: dict[str, Any] = {"format": FORMAT, "game": experiment.game.info.name}
    if experiment.fixed:
        head["fixed"] = list(experiment.fixed)
    design = relocated(experiment.game, experiment.game.dump(experiment.design), move)
    inner = {key: value for key, value in design.items() if isinstance(value, Mapping)}
    sections = {
        "design": {key: value for key, value in design.items() if key not in inner},
        **{f"design.{_key(key)}": table for key, table in inner.items()},
        "search": experiment.limits,
        "targets": dump_targets(experiment.targets),
        "change_cost": experiment.space().prices,
    }
    tables = (f"[{name}]\n{_lines(table)}" for name, table in sections.items())
    return "\n".join([_lines(head), *tables])


def _lines(table: Table) -> str:
    return "".join(f"{_key(key)} = {_value(value)}\n" for key, value in table.items())


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def _value(value: Any) -> str:
    """On one line, as a designer would write it."""
    if isinstance(value, Mapping):
        entries = ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return str(tomlkit.item(value).as_string())

"""An experiment as TOML that leaves nothing to a default."""

from collections.abc import Mapping
from typing import Any

from balance.base.tables import toml_key, toml_lines
from balance.experiment.model import FORMAT, Experiment
from balance.experiment.paths import Move, relocated_axes
from balance.experiment.set_ups import set_ups_of
from balance.experiment.targets import dump_targets


def experiment_toml(experiment: Experiment, move: Move = str) -> str:
    """Loading the text gives an equal experiment. `move` suits its paths to where it will lie."""
    info = experiment.game.info
    head: dict[str, Any] = {"format": FORMAT, "game": move(info.path) if info.path else info.name}
    tables, across, catalogue = experiment.space.tables, experiment.across, experiment.catalogue
    if tables.fixed:
        head["fixed"] = list(tables.fixed)
    if tables.vary:
        head["vary"] = list(tables.vary)
    head |= tables.budget.entries
    design = experiment.game.relocated(experiment.game.dump(experiment.design), move)
    inner = {key: value for key, value in design.items() if isinstance(value, Mapping)}
    sections = {
        "design": {key: value for key, value in design.items() if key not in inner},
        **{f"design.{toml_key(key)}": table for key, table in inner.items()},
        **{f"design.{toml_key(at)}": own for at, own in set_ups_of(experiment.design).items()},
        "search": tables.limits,
        **({"held": tables.held} if tables.held else {}),
        **({"across": relocated_axes(experiment.game, across.axes, move)} if across.axes else {}),
        "targets": dump_targets(experiment.bands, catalogue),
        **{
            f"targets.{toml_key(at)}": dump_targets(across.bands[at], catalogue)
            for at in across.bands
        },
        "change_cost": tables.prices,
    }
    texts = (f"[{name}]\n{toml_lines(table)}" for name, table in sections.items())
    return "\n".join([toml_lines(head), *texts])

"""The Python files that an experiment names.

In a file a path is relative to that file. Once loaded it is relative to the working folder.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from balance.base.tables import TomlTable
from balance.experiment.model import Experiment
from balance.experiment.set_ups import whole_table
from balance.model.game import Game
from balance.workers.scripts import Script

Move = Callable[[str], str]


def out_of(folder: Path) -> Move:
    """Turn paths written in a file in `folder` into paths from the working folder."""
    return lambda path: str(folder / path)


def into(folder: Path) -> Move:
    """Turn paths from the working folder into those to write in a file in `folder`."""

    def move(path: str) -> str:
        full = os.path.realpath(path)
        try:
            return Path(os.path.relpath(full, folder.resolve())).as_posix()
        except ValueError:  # no relative path leads to another of Windows' drives
            return Path(full).as_posix()

    return move


def relocated_axes(game: Game[Any], axes: Mapping[str, Sequence[Any]], move: Move) -> TomlTable:
    return {key: [game.relocated({key: each}, move)[key] for each in axes[key]] for key in axes}


def portable_design(game: Game[Any], design: Any) -> TomlTable:
    return game.portable(whole_table(game, design))


def copies(experiment: Experiment) -> dict[str, tuple[str, Script]]:
    """Where a run keeps each script, by path. A second of one name gets a folder of its own."""
    game = experiment.game
    places: dict[Script, str] = {}
    designs = [experiment.design, *experiment.across.designs(game, experiment.design)]
    scripts = [each for design in designs for each in game.scripts(design)]
    for script in scripts:
        namesakes = sum(other.name == script.name for other in places)
        places.setdefault(script, f"{namesakes + 1}/{script.name}" if namesakes else script.name)
    return {script.path: (places[script], script) for script in scripts}

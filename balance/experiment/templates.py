"""The files that `init` writes when it is given no spreadsheets."""

from pathlib import Path
from typing import Any

from balance.base.tables import toml_value
from balance.experiment.loading import load_experiment
from balance.experiment.paths import into
from balance.games.custom.game import starter_source
from balance.games.registry import own_game
from balance.model.game import Game
from balance.workers.scripts import Script


def preset_at(game: Game[Any], folder: Path) -> str:
    """The game's preset, for a file in `folder`."""
    path = game.info.path
    if path is None:
        return game.preset()
    load_experiment(path)  # refuses faulty defaults now, and not when the file is used
    return game.preset().replace(toml_value(path), toml_value(into(folder)(path)), 1)


def starter_files(experiment: Path) -> dict[Path, str]:
    """A working game to start one's own from, and its experiment."""
    python = experiment.with_suffix(".py")
    game = own_game(Script(python.name, starter_source(), python.name))
    return {python: starter_source(), experiment: game.preset()}

"""The files that `init` writes for a preset, and for a game of one's own."""

from pathlib import Path
from typing import Any

from balance.base.errors import blaming
from balance.base.files import read_bytes
from balance.base.tables import toml_value
from balance.experiment.loading import load_experiment
from balance.experiment.paths import into
from balance.games.custom.starters import duel_starter, sheet_starter
from balance.games.registry import own_game
from balance.model.game import Game
from balance.sheets.card_reading import read_card_sheet
from balance.sheets.files import file_and_tab
from balance.workers.scripts import Script


def preset_at(game: Game[Any], folder: Path) -> str:
    """The game's preset, for a file in `folder`."""
    path = game.info.path
    if path is None:
        return game.preset()
    load_experiment(path)  # refuses faulty defaults now, and not when the file is used
    return game.preset().replace(toml_value(path), toml_value(into(folder)(path)), 1)


def starter_files(experiment: Path, deck: Path | None) -> dict[Path, bytes]:
    """A working game to start one's own from, and its experiment.

    A game's files lie in its own folder, so a sheet from elsewhere is copied there.
    """
    python, source, sheets, copies = experiment.with_suffix(".py"), duel_starter(), {}, {}
    if deck is not None:
        file, tab = file_and_tab(str(deck))
        deck = Path(file)
        folder, place = experiment.parent.resolve(), deck.resolve()
        is_inside = place.is_relative_to(folder)
        name = place.relative_to(folder).as_posix() if is_inside else deck.name
        with blaming(str(deck)):
            data = read_bytes(deck, "a sheet of cards")
            sheet = read_card_sheet(data, name, name_column=None, tab=tab, tuned=[])
        source, sheets = sheet_starter(sheet), {name: data}
        copies = {} if is_inside else {experiment.parent / name: data}
    game = own_game(Script(python.name, source, python.name, files=sheets))
    return {python: source.encode(), experiment: game.preset().encode(), **copies}

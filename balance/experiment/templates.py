"""The files that `init` writes for a preset, and for a game of one's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from balance.base.errors import InputError, blaming
from balance.base.files import read_bytes
from balance.experiment.loading import load_experiment
from balance.experiment.paths import into
from balance.games.own.file.starter_sheets import DeckFile, starter_sheets
from balance.games.own.file.starters import duel_starter, sheet_starter
from balance.games.registry import own_game
from balance.model.game import Game
from balance.sheets.formats.files import file_and_tab
from balance.workers.scripts import Script


def preset_at(game: Game[Any], folder: Path) -> str:
    """The game's preset, for a file in `folder`."""
    path = game.info.path
    if path is None:
        return game.preset()
    load_experiment(path)  # refuses faulty defaults now, and not when the file is used
    file = tomlkit.parse(game.preset())
    file["game"] = into(folder)(path)
    return tomlkit.dumps(file)


def starter_files(
    experiment: Path, decks: Sequence[str] = (), columns: Sequence[str] = ()
) -> tuple[dict[Path, bytes], list[str]]:
    """A working game to start one's own from, its experiment, and what was made of the `decks`.

    A game's files lie in its own folder, so a sheet from elsewhere is copied there.
    """
    python, folder = experiment.with_suffix(".py"), experiment.parent.resolve()
    given, data, copies = [], dict[str, bytes](), dict[Path, bytes]()
    for file, tab in map(file_and_tab, decks):
        place = Path(file).resolve()
        is_inside = place.is_relative_to(folder)
        name = place.relative_to(folder).as_posix() if is_inside else Path(file).name
        with blaming(file):
            read = read_bytes(Path(file), "a sheet of cards")
            if data.setdefault(name, read) != read:
                raise InputError("another sheet has this file's name. Rename one.")
        given.append(DeckFile(file, name, read, tab))
        copies |= {} if is_inside else {experiment.parent / name: read}
    sheets, understood = starter_sheets(given, columns) if given else ([], [])
    source = sheet_starter(sheets) if sheets else duel_starter()
    game = own_game(Script(python.name, source, python.name, files=data))
    return {python: source.encode(), experiment: game.preset().encode(), **copies}, understood

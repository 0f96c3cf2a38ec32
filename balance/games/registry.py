"""The built-in games. Each is imported only when it is asked for."""

from pkgutil import resolve_name
from typing import Any

from balance.base.errors import InputError, unknown
from balance.model.game import Game
from balance.workers.scripts import Script

GAMES = {
    "elemental": "balance.games.war.game:ELEMENTAL",
    "pit": "balance.games.pit.game:PIT",
    "war": "balance.games.war.game:WAR",
}
CUSTOM = "custom"  # not a game: `init` writes a starter for it


def is_own_game(name: str) -> bool:
    return name.lower().endswith(".py")


def own_game(script: Script) -> Game[Any]:
    from balance.games.own.adapter import SimulatorGame
    from balance.games.own.file.declaration import read_declaration
    from balance.games.own.game import OwnGame

    script, declaration = read_declaration(script)
    return (OwnGame if declaration.has_rules else SimulatorGame)(script, declaration)


def find_game(name: str, key: str | None = None) -> Game[Any]:
    """A built-in game by its name, or a designer's own by its path."""
    if is_own_game(name):
        return own_game(Script.read(name, key))
    if name == CUSTOM:
        raise InputError('name your game\'s Python file, such as "mine.py"', key)
    if name not in GAMES:
        raise unknown("game", name, GAMES, key)
    game: Game[Any] = resolve_name(GAMES[name])
    return game

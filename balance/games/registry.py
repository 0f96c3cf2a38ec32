"""The built-in games. Each is imported only when it is asked for."""

from pkgutil import resolve_name
from typing import Any

from balance.core.errors import unknown
from balance.core.game import Game

GAMES = {
    "elemental": "balance.games.war.game:ELEMENTAL",
    "pit": "balance.games.pit.game:PIT",
    "war": "balance.games.war.game:WAR",
}


def find_game(name: str, key: str | None = None) -> Game[Any]:
    if name not in GAMES:
        raise unknown("game", name, GAMES, key)
    game: Game[Any] = resolve_name(GAMES[name])
    return game

"""`balance init`."""

from typing import Annotated

from typer import Argument

from balance.cli.options import Force, OutFile
from balance.cli.streams import deliver


def init(
    game: Annotated[str, Argument(metavar="GAME", help="A built-in game, such as elemental.")],
    out: OutFile = None,
    force: Force = False,
) -> None:
    """Write a commented experiment file to start from."""
    from balance.games.registry import find_game

    deliver(find_game(game).preset(), out, force=force)

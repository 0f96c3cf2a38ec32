"""Finding the files that scripts open, before a run stores them or a cluster needs them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from balance.base.errors import RunError
from balance.model.game import Game
from balance.workers.belongings import Belongings, collecting_all
from balance.workers.lookout import Lookout
from balance.workers.pool import in_workers


@contextmanager
def belongings_of(game: Game[Any], design: Any, deadline: float | None) -> Iterator[Belongings]:
    """Those that one game shows. Any that later games open are added until the block ends."""
    with collecting_all() as belongings:
        find_belongings(game, design, belongings, deadline)
        belongings.settled = time.time()
        yield belongings


def find_belongings(
    game: Game[Any], design: Any, belongings: Belongings, deadline: float | None
) -> None:
    """Play one game of any new script. Its faults are left for the real games to name."""
    scripts = [each for each in game.scripts(design) if each.location not in belongings.opened]
    if scripts:
        with suppress(RunError):
            list(in_workers(game.play_once, [(design,)], 1, lookout=Lookout(deadline)))
    for script in scripts:
        belongings.opened.setdefault(script.location, {})

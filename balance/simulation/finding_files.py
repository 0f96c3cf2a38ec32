"""Finding the files that scripts open, before a run stores them or a cluster needs them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from balance.base.errors import RunError
from balance.model.game import Game
from balance.workers.opened_files import OpenedFiles, collecting_all
from balance.workers.pool import in_workers
from balance.workers.watchdog import Watchdog


@contextmanager
def files_opened_by(game: Game[Any], design: Any, deadline: float | None) -> Iterator[OpenedFiles]:
    """Collect the files that one game opens, and those of later games until the block ends."""
    with collecting_all() as opened_files:
        find_opened_files(game, design, opened_files, deadline)
        opened_files.settled = time.time()
        yield opened_files


def find_opened_files(
    game: Game[Any], design: Any, opened_files: OpenedFiles, deadline: float | None
) -> None:
    """Play one game of any new script. Its faults are left for the real games to name."""
    scripts = [each for each in game.scripts(design) if each.location not in opened_files.opened]
    if scripts:
        with suppress(RunError):
            list(in_workers(game.play_once, [(design,)], 1, watchdog=Watchdog(deadline)))
    for script in scripts:
        opened_files.opened.setdefault(script.location, {})

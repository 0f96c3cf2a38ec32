"""Naming a game that seems never to end, to the user who is waiting for it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from balance.base.errors import TimeUp
from balance.workers.activity import SlowGame

SECONDS_OF_PATIENCE = 10.0
SECONDS_REMEMBERED = 1.5  # a game that is not seen again so soon has ended

log = logging.getLogger("balance")


class Watchdog:
    """Names the slow games of one piece of work. Nothing but `deadline` ends a game."""

    def __init__(self, deadline: float | None = None) -> None:
        self.deadline = deadline  # by `time.monotonic`
        self._patience = SECONDS_OF_PATIENCE
        self._named: set[str] = set()
        self._longest: tuple[SlowGame, float] | None = None

    @property
    def lingering(self) -> SlowGame | None:
        """The game that has gone on longest of those still going."""
        if self._longest and time.monotonic() - self._longest[1] < SECONDS_REMEMBERED:
            return self._longest[0]
        return None

    def see(self, slow_game: SlowGame) -> None:
        if not (other := self.lingering) or slow_game.seconds >= other.seconds:
            self._longest = slow_game, time.monotonic()
        for line in slow_game.printed:
            log.info("%s", line)
        if slow_game.seconds >= self._patience and slow_game.occasion not in self._named:
            self._named.add(slow_game.occasion)
            self._patience *= 2  # or a slow game would be named every time that it is played
            log.warning("%s", _sentence(slow_game, "may never end: it is still going"))

    def check_time(self) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            game = self.lingering
            if game:
                raise TimeUp(f"the time allowed is up. {_sentence(game, 'was still going')}")
            raise TimeUp

    @contextmanager
    def naming_what_is_stopped(self) -> Iterator[None]:
        """Log a stopped game, since Ctrl-C has no message and a search outlives its TimeUp."""
        try:
            yield
        except (KeyboardInterrupt, TimeUp):
            if game := self.lingering:
                log.warning("%s", _sentence(game, "was stopped"))
            raise


def _sentence(game: SlowGame, fate: str) -> str:
    seconds = f"{game.seconds:,.{0 if game.seconds >= 1 else 1}f} s"
    return f"{game.where}: one {game.what} {fate} after {seconds} ({game.occasion})"

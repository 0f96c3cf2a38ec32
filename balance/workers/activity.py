"""What a worker is doing, so that a game which never ends can be named.

The worker only notes each game as it starts. A thread of its own looks now and then, and tells the
parent of a game that is still going. No signal is needed, and a quick game costs one assignment.
"""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from balance.workers.scripts import own_line

SECONDS_BETWEEN_LOOKS = 0.25
SECONDS_BEFORE_STREAMING = 2.0  # the log of a quicker game can wait for its end
LONGEST_LOOK = 2.0  # any more, and the machine was probably asleep
MOST_LINES_A_LOOK = 5
LONGEST_LINE = 200


@dataclass(frozen=True)
class SlowGame:
    """A worker, caught in one game for a second time or more."""

    seconds: float  # spent in the user's own code
    where: str  # "mine.py, line 9, in play"
    what: str  # "game"
    occasion: str  # "to see it again: balance replay …"
    printed: Sequence[str] = ()  # the latest lines of its log, each reported once


_Activity = tuple[Callable[[], str], str, Sequence[str]]
_current: list[_Activity | None] = [None]


def now_playing(occasion: Callable[[], str], what: str = "game", log: Sequence[str] = ()) -> None:
    """Holds until the next, or until the worker's call returns.

    `occasion` says how to see it again, and is called only if that is needed, from another thread.
    `log` is a list that grows as the game goes on, for a user who is watching.
    """
    _current[0] = (occasion, what, log)


def watched(work: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return work(*arguments)
    finally:
        _current[0] = None


def keep_reporting(send: Callable[[SlowGame], None]) -> None:
    """Time in our own code does not count: compiling a kernel is no fault of the game."""
    watched_before, seconds, reported = None, 0.0, 0
    while True:
        asleep = time.monotonic()
        time.sleep(SECONDS_BETWEEN_LOOKS)
        activity, where = _current[0], _line_reached()
        if activity is not watched_before:
            watched_before, seconds, reported = activity, 0.0, 0
        elif activity and where:
            occasion, what, log = activity
            seconds += min(time.monotonic() - asleep, LONGEST_LOOK)
            new = range(reported, len(log) if seconds >= SECONDS_BEFORE_STREAMING else 0)
            printed = [
                f"Line {at + 1:,}  {log[at][:LONGEST_LINE]}" for at in new[-MOST_LINES_A_LOOK:]
            ]
            reported = new.stop
            with suppress(OSError):  # the parent has gone
                send(SlowGame(seconds, where, what, occasion(), printed))


def _line_reached() -> str | None:
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    return own_line(traceback.walk_stack(frame)) if frame else None

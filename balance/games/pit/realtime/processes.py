"""The players' processes. None outlives its game, however the game ends.

They are forked, and so start at once with the kernels already loaded. All join the process group
of a keeper, which holds one end of a pipe from the engine. When that pipe closes, as it does even
on `kill -9`, the keeper kills the group, and with it anything that a player has started.
"""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from balance.base.errors import InputError
from balance.games.pit.realtime.wire import Wire

STANDARD_STREAMS = 3


class Processes:
    def __enter__(self) -> Self:
        if not hasattr(os, "fork"):
            raise InputError("the real-time engine needs Linux or macOS.", "--realtime")
        watched, self._lifeline = os.pipe()
        self._keeper = _fork(lambda: _keep(watched), 0, watched)
        os.close(watched)
        self._running: dict[Wire, int] = {}
        return self

    def start(self, play: Callable[[Wire], None]) -> Wire:
        ours, theirs = socket.socketpair()
        with theirs:
            process = _fork(lambda: play(Wire(theirs)), self._keeper, theirs.fileno())
        ours.setblocking(False)
        wire = Wire(ours)
        self._running[wire] = process
        return wire

    def stop(self, wire: Wire) -> None:
        process = self._running.pop(wire)
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
        wire.end.close()

    def __exit__(self, *_: object) -> None:
        os.killpg(self._keeper, signal.SIGKILL)
        for wire in list(self._running):
            self.stop(wire)
        os.waitpid(self._keeper, 0)
        os.close(self._lifeline)


def _keep(watched: int) -> None:
    os.read(watched, 1)
    os.killpg(0, signal.SIGKILL)


def _fork(work: Callable[[], None], group: int, kept: int) -> int:
    """A child in `group` (0 is a new one), with no open file but the standard ones and `kept`."""
    sys.stderr.flush()
    if child := os.fork():
        # Both sides set the group, so that it is set whichever runs first.
        with suppress(OSError):
            os.setpgid(child, group)
        return child
    try:
        os.setpgid(0, group)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.closerange(STANDARD_STREAMS, kept)
        os.closerange(kept + 1, max(map(int, os.listdir("/dev/fd"))) + 1)  # noqa: PTH208
        work()
    finally:
        os._exit(0)

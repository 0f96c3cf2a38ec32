"""The processes of one table's players. None outlives the engine, however that ends.

A new process is slow to start, so one that leaves a game as it came waits for the next. A keeper
holds one end of a pipe from the engine. When that closes, as it does even if the engine is killed,
the keeper kills the players and all that they have started. They could not do it themselves: one
that is deep in a long sum hears nothing.
"""

import math
import os
import signal
import socket
import sys
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe, current_process
from multiprocessing.process import BaseProcess
from typing import Any

import psutil
from loky.backend import get_context

from balance.base.errors import RunError
from balance.games.pit.design import Entrant, ScriptedPlayer
from balance.games.pit.realtime.wire import Wire, WireError
from balance.workers.pool import settle_in_background

SECONDS_TO_WRITE = 20  # only a seating, with its players' files, is long enough to wait


@dataclass(eq=False)
class PlayerProcess:
    owner: ScriptedPlayer | None  # any built-in player may use one that has none
    process: BaseProcess
    wire: Wire
    threads: int = 0  # before its first game

    def is_as_it_started(self) -> bool:
        """Whether it is alive, and its player has left no thread or process running."""
        if not self.process.is_alive():
            return False
        with suppress(psutil.Error):
            seen = psutil.Process(self.process.pid)
            return not self.owner or (seen.num_threads() <= self.threads and not seen.children())
        return False


class Processes:
    def __init__(self) -> None:
        self._running: list[PlayerProcess] = []
        self._idle: list[PlayerProcess] = []
        watched, self._lifeline = Pipe(duplex=False)
        with watched:
            self._keeper = _spawn(_keep, watched)

    def take(self, entrants: Sequence[Entrant]) -> list[PlayerProcess]:
        """One for each, and every one of them ready, however long that takes."""
        owners = [None if isinstance(each, str) else each for each in entrants]
        taken = [self._idle_one(owner) or self._start(owner) for owner in owners]
        for each in taken:
            if not each.threads:
                _await_start(each)
        return taken

    def put_back(self, used: PlayerProcess) -> None:
        if used.is_as_it_started():
            self._idle.append(used)
        else:
            self.stop(used)

    def stop(self, running: PlayerProcess) -> None:
        _kill_families([running.process.pid])
        self._running.remove(running)
        self._tell_keeper()
        running.process.join()
        running.wire.end.close()

    def keep_only(self, entrants: Sequence[Entrant]) -> None:
        """Stop all but the idle ones that could serve these players or their stand-ins."""
        self._idle = [each for each in self._idle if each.owner in (None, *entrants)]
        for each in [each for each in self._running if each not in self._idle]:
            self.stop(each)

    def _idle_one(self, owner: ScriptedPlayer | None) -> PlayerProcess | None:
        for each in [each for each in self._idle if each.owner == owner]:
            self._idle.remove(each)
            if each.process.is_alive():
                return each
            self.stop(each)
        return None

    def _start(self, owner: ScriptedPlayer | None) -> PlayerProcess:
        ours, theirs = socket.socketpair()
        with theirs:
            process = _spawn(_play, theirs)
        self._running.append(PlayerProcess(owner, process, Wire(ours)))
        weakref.finalize(self._running[-1], ours.close)  # at exit, if it is still waiting then
        self._tell_keeper()
        return self._running[-1]

    def _tell_keeper(self) -> None:
        self._lifeline.send([each.process.pid for each in self._running])


def _await_start(new: PlayerProcess) -> None:
    try:
        new.wire.await_message()
    except WireError:
        raise RunError("a process for a player died as it started.") from None
    new.threads = psutil.Process(new.process.pid).num_threads()
    new.wire.end.settimeout(SECONDS_TO_WRITE)


def _spawn(work: Callable[..., None], *arguments: Any) -> BaseProcess:
    # As a daemon, it does not keep the engine's process from ending.
    process: BaseProcess = get_context("loky").Process(target=work, args=arguments, daemon=True)
    process.start()
    return process


def _play(end: socket.socket) -> None:
    _stand_apart()
    from balance.games.pit.realtime.seat import serve  # and numba, which the keeper does without

    current_process().daemon = False  # or the player could not use `multiprocessing`
    with suppress(WireError):
        serve(Wire(end, most_bytes=math.inf))
    _kill_families([os.getpid()])  # once it has gone, the keeper cannot trace what it started


def _keep(watched: Any) -> None:
    _stand_apart()
    players = []
    with suppress(EOFError, OSError):
        while True:
            players = watched.recv()
    _kill_families(players)


def _stand_apart() -> None:
    settle_in_background()
    if sys.platform != "win32":
        os.setpgid(0, 0)


def _kill_families(heads: Iterable[int | None]) -> None:
    for head in filter(None, heads):
        with suppress(psutil.Error):
            process = psutil.Process(head)
            for member in (*process.children(recursive=True), process):
                with suppress(psutil.Error):
                    member.kill()
        if sys.platform != "win32":  # its group also has the orphans of one that crashed
            with suppress(OSError):
                os.killpg(head, signal.SIGKILL)

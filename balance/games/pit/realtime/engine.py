"""One real-time game: it tells each player its news, and serves the answers as they arrive.

A player has one answer to each message. So nothing piles up, and the engine never waits to write.
"""

import ctypes
import selectors
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from balance.base.errors import BalanceError, RunError
from balance.games.pit.design import PitDesign
from balance.games.pit.python.loop import bout_of
from balance.games.pit.realtime.built_in import load_kernels
from balance.games.pit.realtime.floor import Floor
from balance.games.pit.realtime.processes import PlayerProcess, Processes
from balance.games.pit.realtime.seat import Seating
from balance.games.pit.realtime.wire import WireError
from balance.model.players import Bout
from balance.stats.streams import Stream

STAND_IN = "collector"  # plays the cards of a seat that has forfeited


@dataclass(frozen=True)
class Pace:
    """The time limits of real-time play, in seconds."""

    to_arrive: float = 20  # for a player's imports
    to_answer: float = 2
    to_accept: float = 0.25  # a binding offer
    between_turns: float = 0.0005  # so that nobody's clock races while another is thinking


@dataclass
class _Line:
    process: PlayerProcess
    since: float  # its last news or its last answer
    allowed: float | None  # the time that it has to answer, if an answer is due
    round: int = 0  # of its last news


def play_in_real_time(design: PitDesign, stream: Stream, index: int) -> Bout:
    """Play one game, in a worker only. The players' processes then wait for its next."""
    return play(Floor(design, stream, index), f"{stream.key}:{index}", Pace())


def play(floor: Floor, seed: str, pace: Pace) -> Bout:
    processes = _processes()
    try:
        with selectors.DefaultSelector() as selector, _fine_timer():
            _Engine(floor, seed, pace, processes, selector).run()
    finally:
        processes.keep_only(floor.design.lineup)
    return replace(bout_of(floor.score, floor.faults), forfeits=floor.forfeits)


@cache
def _processes() -> Processes:
    load_kernels()  # first, or on a first run every player would compile them
    return Processes()


@contextmanager
def _fine_timer() -> Iterator[None]:
    """Unless it is asked for better, Windows stretches every short wait to 16 ms."""
    if sys.platform == "win32":
        ctypes.windll.winmm.timeBeginPeriod(1)
    try:
        yield
    finally:
        if sys.platform == "win32":
            ctypes.windll.winmm.timeEndPeriod(1)


@dataclass
class _Engine:
    floor: Floor
    seed: str
    pace: Pace
    processes: Processes
    selector: selectors.BaseSelector

    def run(self) -> None:
        self._lines: dict[int, _Line] = {}
        self._seat(range(self.floor.design.players), self.floor.design)
        self._await_everyone()
        while self.floor.going:
            self._tell()
            self._serve()
        # Or a player that hung near the end would go unnoticed.
        self._await_everyone()
        for line in self._lines.values():
            self.processes.put_back(line.process)

    def _seat(self, seats: Sequence[int], design: PitDesign) -> None:
        """All clocks stand still while processes start."""
        paused = time.perf_counter()
        taken = self.processes.take([design.lineup[seat] for seat in seats])
        for line in self._lines.values():
            line.since += time.perf_counter() - paused
        for seat, process in zip(seats, taken, strict=True):
            self._lines[seat] = _Line(process, time.perf_counter(), self.pace.to_arrive)
            self.selector.register(process.wire.end, selectors.EVENT_READ, seat)
            self._send(seat, Seating(design, seat, self.seed))

    def _send(self, seat: int, message: object) -> None:
        try:
            self._lines[seat].process.wire.send(message)
        except WireError as error:
            self._forfeit(seat, str(error))

    def _await_everyone(self) -> None:
        while any(line.allowed for line in self._lines.values()):
            self._serve()

    def _tell(self) -> None:
        floor = self.floor
        for seat, line in list(self._lines.items()):
            if line.allowed:
                continue
            now = time.perf_counter()
            pause = self.pace.to_accept if floor.bound[seat] else self.pace.between_turns
            due = now >= line.since + pause
            if due or floor.concerns(seat):
                line.since, line.allowed, line.round = now, self.pace.to_answer, floor.round
                self._send(seat, floor.news(seat, overdue=due))

    def _serve(self) -> None:
        # Read before the queue is, so that an answer that was in time is never called late.
        now = time.perf_counter()
        for seat in self._queue():
            try:
                self._take(seat, self._lines[seat])
            except (WireError, RunError) as error:
                self._forfeit(seat, str(error), listening=isinstance(error, RunError))
        for seat, line in list(self._lines.items()):
            if line.allowed and now > line.since + line.allowed:
                self._forfeit(seat, f"it gave no answer in {line.allowed:g} seconds")

    def _queue(self) -> Iterator[int]:
        """The seats that have written, in the order that they did."""
        return (key.data for key, _ in self.selector.select(self.pace.between_turns))

    def _take(self, seat: int, line: _Line) -> None:
        answer = line.process.wire.receive()
        if answer is None:
            return
        if isinstance(answer, BalanceError):
            raise answer
        if not line.allowed:
            raise WireError("it flooded the queue")
        line.since, line.allowed = time.perf_counter(), None
        if line.round == self.floor.round and self.floor.going:
            try:
                self.floor.serve(seat, *answer)
            except (TypeError, ValueError, AttributeError, OverflowError):
                raise WireError("it sent nonsense") from None

    def _forfeit(self, seat: int, reason: str, *, listening: bool = False) -> None:
        """The process of a player that merely raised an exception is still `listening`."""
        design = self.floor.design
        if seat in self.floor.forfeits:
            raise RunError(f"the stand-in for {design.styles[seat]} failed too: {reason}")
        process = self._lines.pop(seat).process
        self.selector.unregister(process.wire.end)
        (self.processes.put_back if listening else self.processes.stop)(process)
        self.floor.forfeit(seat, reason)
        if self.floor.going:
            self._seat([seat], replace(design, lineup=(STAND_IN,) * design.players))

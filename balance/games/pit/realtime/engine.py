"""One real-time game: it tells each player its news, and serves the answers as they arrive.

A player has one answer to each message. So nothing piles up, and the engine never waits to write.
"""

import selectors
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from balance.base.errors import BalanceError, RunError
from balance.games.pit.design import PitDesign
from balance.games.pit.python.loop import bout_of
from balance.games.pit.python.scripted import seed_shared_generators
from balance.games.pit.python.seated_player import SeatedPlayer
from balance.games.pit.realtime.built_in import BuiltIn, load_kernels
from balance.games.pit.realtime.floor import Floor
from balance.games.pit.realtime.processes import Processes
from balance.games.pit.realtime.seat import sit
from balance.games.pit.realtime.wire import Wire, WireError
from balance.model.players import Bout
from balance.stats.streams import Stream

STAND_IN = "collector"  # plays the cards of a seat that has forfeited


@dataclass(frozen=True)
class Pace:
    """In seconds."""

    to_arrive: float = 20  # for a player's imports
    to_answer: float = 2
    to_accept: float = 0.25  # a binding offer
    between_turns: float = 0.0005  # so that nobody's clock races while another is thinking


@dataclass
class _Line:
    wire: Wire
    since: float  # its last news or its last answer
    allowed: float | None  # the time that it has to answer, if an answer is due
    round: int = 0  # of its last news


def play_in_real_time(design: PitDesign, stream: Stream, index: int) -> Bout:
    """Only a worker may call this: it forks, which is unsafe beside busy threads."""
    return play(Floor(design, stream, index), f"{stream.key}:{index}", Pace())


def play(floor: Floor, seed: str, pace: Pace) -> Bout:
    load_kernels(floor.design)
    with Processes() as processes, selectors.DefaultSelector() as selector:
        _Engine(floor, seed, pace, processes, selector).run()
    return replace(bout_of(floor.score, floor.faults), forfeits=floor.forfeits)


@dataclass
class _Engine:
    floor: Floor
    seed: str
    pace: Pace
    processes: Processes
    selector: selectors.BaseSelector

    def run(self) -> None:
        self._lines: dict[int, _Line] = {}
        for seat in range(self.floor.design.players):
            self._start(seat, self.floor.design)
        self._await_everyone()
        while self.floor.going:
            self._tell()
            self._serve()
        # Or a player that hung near the end would go unnoticed.
        self._await_everyone()

    def _start(self, seat: int, design: PitDesign) -> None:
        arrive = partial(_player, design, seat, self.seed)
        wire = self.processes.start(partial(sit, seat=seat, arrive=arrive))
        self._lines[seat] = _Line(wire, time.monotonic(), self.pace.to_arrive)
        self.selector.register(wire.end, selectors.EVENT_READ, seat)

    def _await_everyone(self) -> None:
        while any(line.allowed for line in self._lines.values()):
            self._serve()

    def _tell(self) -> None:
        now, floor = time.monotonic(), self.floor
        for seat, line in list(self._lines.items()):
            if line.allowed:
                continue
            pause = self.pace.to_accept if floor.bound[seat] else self.pace.between_turns
            due = now >= line.since + pause
            if due or floor.concerns(seat):
                line.since, line.allowed, line.round = now, self.pace.to_answer, floor.round
                try:
                    line.wire.send(floor.news(seat, overdue=due))
                except WireError as error:
                    self._forfeit(seat, str(error))

    def _serve(self) -> None:
        # Read before the queue is, so that an answer that was in time is never called late.
        now = time.monotonic()
        for seat in self._queue():
            try:
                self._take(seat, self._lines[seat])
            except (WireError, RunError) as error:
                self._forfeit(seat, str(error))
        for seat, line in list(self._lines.items()):
            if line.allowed and now > line.since + line.allowed:
                self._forfeit(seat, f"it gave no answer in {line.allowed:g} seconds")

    def _queue(self) -> Iterator[int]:
        """The seats that have written, in the order that they did."""
        return (key.data for key, _ in self.selector.select(self.pace.between_turns))

    def _take(self, seat: int, line: _Line) -> None:
        answer = line.wire.receive()
        if answer is None:
            return
        if isinstance(answer, BalanceError):
            raise answer
        if not line.allowed:
            raise WireError("it flooded the queue")
        line.since, line.allowed = time.monotonic(), None
        if line.round == self.floor.round and self.floor.going:
            try:
                self.floor.serve(seat, *answer)
            except (TypeError, ValueError, AttributeError, OverflowError):
                raise WireError("it sent nonsense") from None

    def _forfeit(self, seat: int, reason: str) -> None:
        design = self.floor.design
        if seat in self.floor.forfeits:
            raise RunError(f"the stand-in for {design.styles[seat]} failed too: {reason}")
        wire = self._lines.pop(seat).wire
        self.selector.unregister(wire.end)
        self.processes.stop(wire)
        self.floor.forfeit(seat, reason)
        if self.floor.going:
            self._start(seat, replace(design, lineup=(STAND_IN,) * design.players))


def _player(design: PitDesign, seat: int, seed: str) -> SeatedPlayer | BuiltIn:
    if isinstance(design.lineup[seat], str):
        return BuiltIn(design, seat, seed)
    seed_shared_generators(f"{seed}:{seat}")
    return SeatedPlayer(design, seat, seed, lambda: "")

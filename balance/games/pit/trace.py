"""One game of Pit, played a step at a time and written down."""

from dataclasses import dataclass, field
from itertools import islice

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.cards import kinds, unpacked
from balance.games.pit.kernel.pausing import DEALT, HAPPENED, SCORED
from balance.games.pit.kernel.state import (
    GOING,
    NOBODY,
    OFFERED,
    OUTCOMES,
    REFUSED,
    TRADED,
    PitState,
)
from balance.games.pit.python.loop import bout_of, started
from balance.model.players import Bout
from balance.stats.streams import Stream

NamedCards = dict[str, int]


@dataclass(frozen=True)
class TracedTrade:
    cycle: int
    responder: int
    caller: int
    given: NamedCards  # by the responder
    taken: NamedCards


@dataclass
class Round:
    dealer: int
    dealt: list[NamedCards]
    trades: list[TracedTrade] = field(default_factory=list)
    offers: int = 0
    refusals: int = 0
    cycles: int = 0
    winner: int | None = None
    hands: list[NamedCards] = field(default_factory=list)  # at the end
    points: list[int] = field(default_factory=list)  # in all, once it is scored


class PitTrace:
    """Whoever drives the game calls `dealt`, `happened` after each event, and `scored`."""

    def __init__(self, design: PitDesign) -> None:
        self._players, self._kinds = design.players, kinds(design)
        self.rounds: list[Round] = []
        self.outcome = ""
        self.bout = Bout(None)

    def dealt(self, state: PitState) -> None:
        self.rounds.append(Round(int(state.dealer), self._hands(state)))

    def happened(self, state: PitState) -> None:
        event, current = state.event, self.rounds[-1]
        kind = int(event.kind)
        current.offers += kind == OFFERED
        current.refusals += kind == REFUSED
        if kind == TRADED:
            given, taken = unpacked(event.given, self._kinds), unpacked(event.taken, self._kinds)
            trade = TracedTrade(int(state.cycle), int(event.seat), int(event.other), given, taken)
            current.trades.append(trade)

    def scored(self, state: PitState) -> None:
        current = self.rounds[-1]
        current.cycles, current.hands = int(state.cycle), self._hands(state)
        current.winner = None if state.round_winner == NOBODY else int(state.round_winner)
        current.points = state.score.points[: self._players].tolist()
        if state.score.outcome != GOING:
            self.outcome = OUTCOMES[state.score.outcome]

    def _hands(self, state: PitState) -> list[NamedCards]:
        return [unpacked(hand, self._kinds) for hand in state.hands[: self._players]]


def trace_game(
    design: PitDesign, stream: Stream, index: int, most_moments: int | None = None
) -> PitTrace:
    """Play and record one game. With a scripted player, only a worker may call this."""
    game, trace = started(design, stream, index), PitTrace(design)
    notes = {DEALT: trace.dealt, HAPPENED: trace.happened, SCORED: trace.scored}
    for moment in islice(game.moments(watched=True), most_moments):
        notes[moment](game.state)
    trace.bout = bout_of(game.state.score, game.faults)
    return trace

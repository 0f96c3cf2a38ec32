"""One game of Pit, played a step at a time and written down."""

from dataclasses import dataclass, field
from itertools import islice

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.cards import kinds, unpacked
from balance.games.pit.kernel.table import (
    GOING,
    NOBODY,
    OFFERED,
    OUTCOMES,
    REFUSED,
    TRADED,
    Table,
)
from balance.games.pit.python.loop import Moment, bout_of, moments, started
from balance.model.players import Bout
from balance.stats.streams import Stream

Cards = dict[str, int]


@dataclass(frozen=True)
class Trade:
    cycle: int
    responder: int
    caller: int
    given: Cards  # by the responder
    taken: Cards


@dataclass
class Round:
    dealer: int
    dealt: list[Cards]
    trades: list[Trade] = field(default_factory=list)
    offers: int = 0
    refusals: int = 0
    cycles: int = 0
    winner: int | None = None
    hands: list[Cards] = field(default_factory=list)  # at the end
    points: list[int] = field(default_factory=list)  # in all, once it is scored


class Trace:
    """Whoever drives the table calls `dealt`, `happened` after each event, and `scored`."""

    def __init__(self, design: PitDesign) -> None:
        self._players, self._kinds = design.players, kinds(design)
        self.rounds: list[Round] = []
        self.outcome = ""
        self.bout = Bout(None)

    def dealt(self, table: Table) -> None:
        self.rounds.append(Round(int(table.dealer), self._hands(table)))

    def happened(self, table: Table) -> None:
        event, current = table.event, self.rounds[-1]
        kind = int(event.kind)
        current.offers += kind == OFFERED
        current.refusals += kind == REFUSED
        if kind == TRADED:
            given, taken = unpacked(event.given, self._kinds), unpacked(event.taken, self._kinds)
            trade = Trade(int(table.cycle), int(event.seat), int(event.other), given, taken)
            current.trades.append(trade)

    def scored(self, table: Table) -> None:
        current = self.rounds[-1]
        current.cycles, current.hands = int(table.cycle), self._hands(table)
        current.winner = None if table.round_winner == NOBODY else int(table.round_winner)
        current.points = table.score.points[: self._players].tolist()
        if table.score.outcome != GOING:
            self.outcome = OUTCOMES[table.score.outcome]

    def _hands(self, table: Table) -> list[Cards]:
        return [unpacked(hand, self._kinds) for hand in table.hands[: self._players]]


def trace_game(
    design: PitDesign, stream: Stream, index: int, most_moments: int | None = None
) -> Trace:
    """With a scripted player this runs the user's Python, so only a worker may call it."""
    (table, scripted), trace = started(design, stream, index), Trace(design)
    notes = {Moment.DEALT: trace.dealt, Moment.EVENT: trace.happened, Moment.SCORED: trace.scored}
    for moment in islice(moments(table, scripted), most_moments):
        notes[moment](table)
    trace.bout = bout_of(table.score, scripted.faults)
    return trace

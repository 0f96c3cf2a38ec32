"""The real-time rules: calls, binding offers and the bell. Deals and scores are the kernel's."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.cards import kinds
from balance.games.pit.kernel.state import GOING, NOBODY, OFFER, RESPOND, RING, new_state
from balance.games.pit.python.moves import Action, in_words
from balance.stats.streams import Stream

MOST_OVERHEARD = 64  # of others' calls and trades; a player that lags further misses the oldest

Aim = tuple[int, int]  # another seat, and a number of cards
Heard = tuple[int, ...]  # caller and number; for a trade also responder, cards given, cards got


class News(NamedTuple):
    """All that one seat is told at once."""

    round: int
    scores: list[int]
    hand: int  # less its locked cards
    heard: list[Heard]
    asked: list[Aim]  # new binding offers aimed at it
    pending: bool  # whether it has binding offers out
    ignored: list[Aim]  # those of them that came to nothing


@dataclass
class _Inbox:
    overheard: deque[Heard] = field(default_factory=lambda: deque(maxlen=MOST_OVERHEARD))
    traded: list[Heard] = field(default_factory=list)
    asked: list[Aim] = field(default_factory=list)
    deciding: list[Aim] = field(default_factory=list)  # what it was last asked
    ignored: set[Aim] = field(default_factory=set)


class Floor:
    """The state's `hands` hold the cards that are free, and `bound` those that are locked."""

    def __init__(self, design: PitDesign, stream: Stream, index: int) -> None:
        self.design, self.state = design, new_state(design)
        self.score = self.state["score"]
        self.faults: dict[int, str] = {}
        self.forfeits: dict[int, str] = {}
        self.round = 0
        self._hands = self.state["hands"]
        stepwise.start_game(self.state, np.uint64(stream.key), index)
        self._deal()

    @property
    def going(self) -> bool:
        return bool(self.score["outcome"] == GOING) and len(self.forfeits) < self.design.players

    def concerns(self, seat: int) -> bool:
        """Whether the seat has news that someone is waiting on."""
        inbox = self._inbox[seat]
        return bool(inbox.traded or inbox.asked or inbox.ignored)

    def news(self, seat: int, *, overdue: bool = False) -> News:
        """What a seat has yet to be told. If `overdue`, its binding offers count as ignored."""
        inbox, bound = self._inbox[seat], self.bound[seat]
        asked = [(maker, n) for maker, n in inbox.asked if (seat, n) in self.bound[maker]]
        self._inbox[seat] = _Inbox(deciding=asked)
        return News(
            self.round,
            self._scores,
            int(self._hands[seat]),
            [*inbox.overheard, *inbox.traded],
            asked,
            bool(bound),
            [aim for aim in bound if overdue or aim in inbox.ignored],
        )

    def serve(self, seat: int, withdrawn: list[Aim], actions: list[Action]) -> None:
        """A seat's answer to its last news."""
        for aim in withdrawn:
            self._withdraw(seat, aim)
        for action in actions:
            if not self._is_legal(seat, action):
                continue
            if action.kind == OFFER:
                self._announce((seat, action.number), seat)
            elif action.kind == RESPOND:
                self._bind(seat, action.other, action.number, action.cards)
            elif action.kind == RING and stepwise.can_win(self._hands[seat]):
                self._end_round(seat)
                return
        for maker, number in self._inbox[seat].deciding:
            if (seat, number) in self.bound[maker]:
                self._inbox[maker].ignored.add((seat, number))
        self._turns[seat] += 1
        if min(self._turns) >= self.design.max_cycles:
            self._end_round(NOBODY)

    def forfeit(self, seat: int, reason: str) -> None:
        """Put a seat out. Its cards stay in play, or no commodity among them could be cornered."""
        self.forfeits[seat] = reason
        self._unlock(seat)

    def _is_legal(self, seat: int, action: Action) -> bool:
        self.state["submitted"] = 0
        legal = stepwise.submit(self.state, seat, *action[:4])
        if not legal and seat not in self.faults:
            self.faults[seat] = in_words(action, self._hands[seat], kinds(self.design))
        return legal

    def _bind(self, maker: int, taker: int, number: int, cards: int) -> None:
        self._withdraw(maker, (taker, number))
        self._hands[maker] -= cards
        if theirs := self.bound[taker].pop((maker, number), 0):
            self._hands[maker] += theirs
            self._hands[taker] += cards
            self._inbox[maker].traded.append((maker, number, taker, cards, theirs))
            self._inbox[taker].traded.append((maker, number, taker, theirs, cards))
            self._announce((maker, number, taker, 0, 0), maker, taker)
        else:
            self.bound[maker][taker, number] = cards
            self._inbox[taker].asked.append((maker, number))

    def _withdraw(self, seat: int, aim: Aim) -> None:
        self._hands[seat] += self.bound[seat].pop(aim, 0)

    def _unlock(self, seat: int) -> None:
        for aim in list(self.bound[seat]):
            self._withdraw(seat, aim)

    def _announce(self, heard: Heard, *but: int) -> None:
        for seat, inbox in enumerate(self._inbox):
            if seat not in but:
                inbox.overheard.append(heard)

    def _end_round(self, winner: int) -> None:
        for seat in range(self.design.players):
            self._unlock(seat)
        for seat in self.forfeits:
            # So far behind that no round can make it the winner.
            self.score["points"][seat] = -2 * self.design.commodities[0][1]
        self.state["round_winner"] = winner
        stepwise.end_round(self.state)
        if self.going:
            self._deal()

    def _deal(self) -> None:
        seats = range(self.design.players)
        stepwise.deal(self.state)
        self.round += 1
        self.bound: list[dict[Aim, int]] = [{} for _ in seats]
        self._inbox = [_Inbox() for _ in seats]
        self._turns = [0 for _ in seats]
        self._scores: list[int] = self.score["points"][: len(seats)].tolist()

"""The Python players of one synchronous game, between the kernel's steps."""

import random
from collections.abc import Callable

import numpy as np

from balance.games.pit.design import PitDesign, ScriptedPlayer
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.cards import kinds
from balance.games.pit.kernel.table import OFFERED, REFUSED, TRADED, Table
from balance.games.pit.python.moves import Action, in_words
from balance.games.pit.python.sitter import Sitter
from balance.stats.streams import Stream


def seed_shared_generators(seed: str) -> None:
    """For a player that reaches past `seat.random`."""
    random.seed(seed)
    np.random.seed(random.getrandbits(32))


class ScriptedSeats:
    """With any seat to fill, only a worker may make one."""

    def __init__(
        self,
        design: PitDesign,
        table: Table,
        stream: Stream,
        index: int,
        occasion: Callable[[], str],
    ) -> None:
        self.faults: dict[int, str] = {}  # each seat's first illegal move
        self._design, self._table = design, table
        self._hands, self._event = table["hands"], table["event"]
        seed = f"{stream.key}:{index}"
        if design.scripts:
            seed_shared_generators(seed)
        self._sitters = {
            seat: Sitter(design, seat, seed, occasion)
            for seat, entrant in enumerate(design.lineup)
            if isinstance(entrant, ScriptedPlayer)
        }

    def show_hands(self) -> None:
        score = self._table["score"]
        points = score["points"][: self._design.players].tolist()
        for seat, sitter in self._sitters.items():
            sitter.new_round(int(score["rounds"]) + 1, points, self._hands.item(seat))

    def ask(self, seats: int) -> None:
        cycle = int(self._table["cycle"])
        for seat, sitter in self._sitters.items():
            if seats >> seat & 1:
                action = sitter.act(self._hands.item(seat), cycle)
                if not stepwise.submit(self._table, seat, *action[:4]):
                    self._note(seat, action)

    def confirm(self) -> None:
        _, responder, caller, number, *_ = self._event.item()
        hand, cycle = self._hands.item(caller), int(self._table["cycle"])
        action = self._sitters[caller].confirm(hand, cycle, responder, number)
        if not stepwise.confirm(self._table, action.cards):
            self._note(caller, action)

    def hear(self) -> None:
        kind, actor, caller, number, given, taken, hearers = self._event.item()
        cycle = int(self._table["cycle"])
        for seat, sitter in self._sitters.items():
            if not hearers >> seat & 1:
                continue
            if kind == OFFERED:
                sitter.hear_offer(actor, number, cycle)
            elif kind == TRADED:
                seen = {actor: (given, taken), caller: (taken, given)}.get(seat, (0, 0))
                sitter.hear_trade(caller, actor, number, cycle, *seen)
            elif kind == REFUSED:
                sitter.hear_refusal(caller, number)

    def _note(self, seat: int, illegal: Action) -> None:
        if seat not in self.faults:
            self.faults[seat] = in_words(illegal, self._hands.item(seat), kinds(self._design))

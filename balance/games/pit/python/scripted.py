"""The Python players of one synchronous game, between the kernel's steps."""

import random
from collections.abc import Callable

import numpy as np

from balance.games.pit.design import PitDesign, ScriptedPlayer
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.cards import kinds
from balance.games.pit.kernel.state import OFFERED, REFUSED, TRADED, PitState
from balance.games.pit.python.moves import Action, in_words
from balance.games.pit.python.seated_player import SeatedPlayer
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
        state: PitState,
        stream: Stream,
        index: int,
        occasion: Callable[[], str],
    ) -> None:
        self.faults: dict[int, str] = {}  # each seat's first illegal move
        self._design, self._state = design, state
        self._hands, self._event = state["hands"], state["event"]
        seed = f"{stream.key}:{index}"
        if design.scripts:
            seed_shared_generators(seed)
        self._players = {
            seat: SeatedPlayer(design, seat, seed, occasion)
            for seat, entrant in enumerate(design.lineup)
            if isinstance(entrant, ScriptedPlayer)
        }

    def show_hands(self) -> None:
        score = self._state["score"]
        points = score["points"][: self._design.players].tolist()
        for seat, player in self._players.items():
            player.new_round(int(score["rounds"]) + 1, points, self._hands.item(seat))

    def ask(self, seats: int) -> None:
        cycle = int(self._state["cycle"])
        for seat, player in self._players.items():
            if seats >> seat & 1:
                action = player.act(self._hands.item(seat), cycle)
                if not stepwise.submit(self._state, seat, *action[:4]):
                    self._note(seat, action)

    def confirm(self) -> None:
        _, responder, caller, number, *_ = self._event.item()
        hand, cycle = self._hands.item(caller), int(self._state["cycle"])
        action = self._players[caller].confirm(hand, cycle, responder, number)
        if not stepwise.confirm(self._state, action.cards):
            self._note(caller, action)

    def hear(self) -> None:
        kind, actor, caller, number, given, taken, hearers = self._event.item()
        cycle = int(self._state["cycle"])
        for seat, player in self._players.items():
            if not hearers >> seat & 1:
                continue
            if kind == OFFERED:
                player.hear_offer(actor, number, cycle)
            elif kind == TRADED:
                seen = {actor: (given, taken), caller: (taken, given)}.get(seat, (0, 0))
                player.hear_trade(caller, actor, number, cycle, *seen)
            elif kind == REFUSED:
                player.hear_refusal(caller, number)

    def _note(self, seat: int, illegal: Action) -> None:
        if seat not in self.faults:
            self.faults[seat] = in_words(illegal, self._hands.item(seat), kinds(self._design))

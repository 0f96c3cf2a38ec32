"""A compiled player in real time.

It sits at a private table on which all that it hears is acted out by puppets, with made-up cards
wherever it could not see the real ones. So it is the same code as in the synchronous engine.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from balance.games.pit.design import BUILT_INS, FEWEST_PLAYERS, SET_SIZE, PitDesign
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.memory import shark_sits_down
from balance.games.pit.kernel.state import (
    NEVER,
    NOBODY,
    OFFER,
    RESPOND,
    SCRIPTED,
    TRADED,
    PitState,
    new_state,
)
from balance.games.pit.python.moves import PASSING, Action
from balance.games.pit.python.player import Offer


class BuiltIn:
    """A built-in player that answers to the same calls as a `SeatedPlayer`."""

    def __init__(self, design: PitDesign, seat: int, seed: str) -> None:
        self._seat, self._players = seat, design.players
        alike = replace(design, lineup=(design.lineup[seat],) * design.players)
        state = self._state = new_state(alike)
        self._styles = state["rules"]["styles"]
        self._style = self._styles[seat]
        self._styles[:] = SCRIPTED
        self._styles[seat] = self._style
        state["rules"]["sharks"] &= 1 << seat
        stepwise.start_game(state, np.uint64(Random(seed).getrandbits(64)), seat)

    def new_round(self, number: int, scores: Sequence[int], hand: int) -> None:
        stepwise.deal(self._state)
        self._state["hands"][self._seat] = hand
        self._state["score"]["points"][: self._players] = scores
        self._responses: dict[tuple[int, int], int] = {}
        shark_sits_down(self._state, self._seat)  # again, now that it has its real hand

    def hear_offer(self, offer: Offer) -> None:
        self._act_out(self._at(offer.cycle), offer.caller - 1, OFFER, offer.number, NOBODY, 0)

    def hear_trade(
        self, caller: int, responder: int, number: int, cycle: int, gave: int, got: int
    ) -> None:
        state = self._at(cycle)
        given, taken = (got, gave) if caller == self._seat else (gave, got)
        taken = taken or number
        self._lend(state, caller, taken)
        self._styles[self._seat] = SCRIPTED
        self._respond(state, responder, caller, number, given or number)
        stepwise.confirm(state, taken)
        self._styles[self._seat] = self._style

    def hear_refusal(self, caller: int, number: int) -> None:
        if cards := self._responses.pop((caller, number), 0):
            self._state["open_until"][caller, number] = NEVER
            self._act_out(self._state, self._seat, RESPOND, number, caller, cards)

    def act(self, hand: int, cycle: int, _: frozenset[int]) -> Action:
        state = self._at(cycle)
        state["hands"][self._seat] = hand
        state["submitted"], state["listening"] = 0, 1 << self._seat
        stepwise.ask_built_ins(state)
        if not state["submitted"]:
            return PASSING
        kind, _, number, caller, cards = state["actions"][0].item()
        self._responses[caller, number] = cards
        if kind == OFFER:
            self.hear_offer(Offer(self._seat + 1, number, cycle))
        return Action(kind, number, caller, cards)

    def confirm(
        self, hand: int, cycle: int, _: frozenset[int], responder: int, number: int
    ) -> Action:
        """Answer a responder on a copy of the state, as the trade may yet fall through."""
        trial = self._at(cycle).copy()
        trial["hands"][self._seat] = hand
        self._respond(trial, responder, self._seat, number, number)
        self._state["random"] = trial["random"]
        event = trial["event"]
        if event["kind"] != TRADED:
            return PASSING
        return Action(RESPOND, number, responder, int(event["taken"]))

    def _at(self, cycle: int) -> PitState:
        while self._state["cycle"] < cycle:
            stepwise.end_cycle(self._state)
        return self._state

    def _lend(self, state: PitState, seat: int, cards: int) -> None:
        """Give a puppet cards. A plain number is that many of the dearest commodity."""
        if seat != self._seat:
            state["hands"][seat] = cards

    def _respond(
        self, state: PitState, responder: int, caller: int, number: int, cards: int
    ) -> None:
        self._lend(state, responder, cards)
        state["open_until"][caller, number] = state["cycle"]
        self._act_out(state, responder, RESPOND, number, caller, cards)

    def _act_out(
        self, state: PitState, seat: int, kind: int, number: int, caller: int, cards: int
    ) -> None:
        state["submitted"] = state["carried_out"] = 0
        state["listening"] = 1 << self._seat  # in real time nobody is too busy to hear
        stepwise.submit(state, seat, kind, number, caller, cards)
        stepwise.shuffle_actions(state)
        stepwise.carry_out(state)


def load_kernels() -> None:
    """Call each once, so that nothing is loaded or compiled against the clock."""
    design = PitDesign(BUILT_INS[:FEWEST_PLAYERS], (("", 1),) * FEWEST_PLAYERS)
    player = BuiltIn(design, 0, "")
    player.new_round(1, [0] * design.players, SET_SIZE)
    player.hear_trade(1, 2, 1, 0, 0, 0)
    player.act(SET_SIZE, 1, frozenset())
    stepwise.can_win(SET_SIZE)
    stepwise.end_round(new_state(design))

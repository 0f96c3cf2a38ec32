"""Asking the built-in players. Each reads only what its seat could know."""

import numpy as np

from balance.games.pit.kernel.actions import begin_next, can_give, settle
from balance.games.pit.kernel.basic import basic_acts, basic_match
from balance.games.pit.kernel.bits import lowest_bit, roll
from balance.games.pit.kernel.cards import can_win
from balance.games.pit.kernel.collector import collector_acts, collector_match
from balance.games.pit.kernel.memory import shark_hears, shark_sits_down
from balance.games.pit.kernel.rounds import deal
from balance.games.pit.kernel.shark import shark_acts, shark_match
from balance.games.pit.kernel.state import AWAITING, BASIC, CARRIED_OUT, SCRIPTED, SHARK, PitState
from balance.kernels.compiling import step


@step
def start_round(state: PitState) -> None:
    deal(state)
    for seat in range(state.rules.players):
        if state.rules.styles[seat] == SHARK:
            shark_sits_down(state, seat)


@step
def ask_built_ins(state: PitState) -> int:
    """Take the actions of those who are not busy. The SCRIPTED seats among them are returned."""
    scripted, waiting = 0, state.listening
    while waiting:
        seat = lowest_bit(waiting)
        waiting &= waiting - 1
        style = state.rules.styles[seat]
        if style == BASIC:
            basic_acts(state, seat)
        elif style == SHARK:
            shark_acts(state, seat)
        elif style == SCRIPTED:
            scripted |= 1 << seat
        else:
            collector_acts(state, seat, style)
    return scripted


@step
def carry_out(state: PitState) -> int:
    """The next action, which is left AWAITING only if it responds to a SCRIPTED caller."""
    status = begin_next(state)
    if status == AWAITING and state.rules.styles[np.uint64(state.event.other)] != SCRIPTED:
        settle(state, _confirmation(state, state.event.other, state.event.number))
        status = CARRIED_OUT
    if status == CARRIED_OUT:
        _tell_sharks(state)
    return status


@step
def confirm(state: PitState, cards: int) -> bool:
    """The awaited caller's cards, or 0 to decline. Illegal cards decline, and are counted."""
    caller = state.event.other
    legal = not cards or can_give(state, caller, state.event.number, cards)
    state.score.illegal_moves[caller] += not legal
    settle(state, cards if legal else 0)
    _tell_sharks(state)
    return legal


@step
def _tell_sharks(state: PitState) -> None:
    sharks = state.rules.sharks & state.event.hearers
    while sharks:
        shark_hears(state, lowest_bit(sharks))
        sharks &= sharks - 1


@step
def _confirmation(state: PitState, caller: int, number: int) -> int:
    hand = state.hands[caller]
    if state.rules.styles[caller] == BASIC:
        return basic_match(hand, number, roll(state))
    if can_win(hand):
        return 0
    if state.rules.styles[caller] == SHARK:
        return shark_match(state, caller, state.event.seat, number)
    return collector_match(state, caller, number)

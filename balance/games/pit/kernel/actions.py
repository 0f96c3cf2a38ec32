"""One cycle's actions: submitted, shuffled, then carried out one at a time."""

import numpy as np

from balance.games.pit.design import MOST_PLAYERS, MOST_TRADED
from balance.games.pit.kernel.bits import roll
from balance.games.pit.kernel.cards import can_win, holds, is_tradable
from balance.games.pit.kernel.state import (
    AWAITING,
    CARRIED_OUT,
    CYCLE_OVER,
    NEVER,
    NOBODY,
    OFFER,
    OFFERED,
    PASS,
    RANG,
    RANG_IN_VAIN,
    RECENT,
    REFUSED,
    RESPOND,
    RING,
    TRADED,
    PitState,
)
from balance.kernels.compiling import step
from balance.kernels.splitmix import insert

# A set of seats, spread out to a byte for each.
SEAT_BYTES = np.array(
    [sum((seats >> seat & 1) << 8 * seat for seat in range(MOST_PLAYERS)) for seats in range(256)]
)
ORDER_BITS = 48  # plenty for the 8! orders of a cycle's actions


@step
def submit(state: PitState, seat: int, kind: int, number: int, caller: int, cards: int) -> bool:
    """Take an asked seat's one action of a cycle. An illegal one is a pass, and is counted."""
    if not _is_legal(state, seat, kind, number, caller, cards):
        state.score.illegal_moves[seat] += 1
        return False
    if kind != PASS:
        enter(state, seat, kind, number, caller, cards)
    return True


@step
def _is_legal(state: PitState, seat: int, kind: int, number: int, caller: int, cards: int) -> bool:
    """Responding to an offer that is not open is legal, and is refused when its turn comes."""
    if kind == OFFER:
        return 1 <= number <= MOST_TRADED
    if kind == RESPOND:
        to_another = 0 <= caller < state.rules.players and caller != seat
        return to_another and can_give(state, seat, number, cards)
    return kind in (PASS, RING)


@step
def can_give(state: PitState, seat: int, number: int, cards: int) -> bool:
    return is_tradable(cards, number) and holds(state.hands[seat], cards)


@step
def enter(state: PitState, seat: int, kind: int, number: int, caller: int, cards: int) -> None:
    """Take a legal action other than a pass."""
    action = state.actions[np.uint64(state.submitted)]
    action.kind, action.seat, action.number = kind, seat, number
    action.caller, action.cards = caller, cards
    state.submitted += 1


@step
def shuffle_actions(state: PitState) -> None:
    # One draw is enough: each place is the next digit of a random fraction.
    fraction = roll(state)
    for action in range(state.submitted):
        fraction = (fraction & (1 << ORDER_BITS) - 1) * (action + 1)
        insert(state.order, action, fraction >> ORDER_BITS, np.uint8(action))


@step
def begin_next(state: PitState) -> int:
    """Carry out the next action. When AWAITING, `settle` must follow with the caller's answer."""
    if state.carried_out == state.submitted:
        return CYCLE_OVER
    action = state.actions[state.order[np.uint64(state.carried_out)]]
    state.carried_out += 1
    event = state.event
    event.seat, event.other, event.number = action.seat, action.caller, action.number
    event.given, event.taken = action.cards, 0
    if action.kind == OFFER:
        _offer(state, action.seat, action.number)
    elif action.kind == RING:
        _ring(state, action.seat)
    elif is_open(state, action.caller, action.number) & holds(
        state.hands[np.uint64(action.seat)], action.cards
    ):
        return AWAITING
    else:
        _refuse(state)
    return CARRIED_OUT


@step
def is_open(state: PitState, caller: int, number: int) -> bool:
    still_open: bool = state.cycle <= state.open_until[np.uint64(caller), np.uint64(number)]
    return still_open


@step
def settle(state: PitState, cards: int) -> None:
    """The caller confirms with these cards, or declines with none."""
    if not cards:
        _refuse(state)
        return
    event = state.event
    responder, caller = np.uint64(event.seat), np.uint64(event.other)
    state.hands[responder] += cards - event.given
    state.hands[caller] += event.given - cards
    state.open_until[caller, np.uint64(event.number)] = NEVER
    state.traded_at[responder] = state.traded_at[caller] = state.cycle
    state.round_trades += 1
    event.kind, event.taken = TRADED, cards
    event.hearers = state.listening | 1 << event.seat | 1 << event.other
    _keep_busy(state, event.seat, state.rules.trade_duration)
    _keep_busy(state, event.other, state.rules.trade_duration)


@step
def _offer(state: PitState, caller: int, number: int) -> None:
    lifetime = state.rules.offer_lifetime
    state.open_until[np.uint64(caller), np.uint64(number)] = state.cycle + lifetime
    _keep_busy(state, caller, state.rules.offer_duration)
    slot = state.cycle & RECENT - 1
    state.calls[slot] |= 1 << 8 * (number - 1) + caller
    state.unanswered[slot] |= SEAT_BYTES[np.uint64(state.listening)] << caller
    state.event.kind, state.event.hearers = OFFERED, state.listening | 1 << caller


@step
def _refuse(state: PitState) -> None:
    event = state.event
    event.kind, event.hearers = REFUSED, 1 << event.seat
    _keep_busy(state, event.seat, state.rules.response_duration)


@step
def _ring(state: PitState, seat: int) -> None:
    event = state.event
    event.other = NOBODY
    if can_win(state.hands[seat]):
        event.kind, event.hearers = RANG, (1 << state.rules.players) - 1
        state.round_winner = seat
        state.carried_out = state.submitted
    else:
        event.kind, event.hearers = RANG_IN_VAIN, 1 << seat


@step
def _keep_busy(state: PitState, seat: int, duration: int) -> None:
    state.free_at[np.uint64(seat)] = max(state.free_at[np.uint64(seat)], state.cycle + duration)
    state.listening &= ~(1 << seat)

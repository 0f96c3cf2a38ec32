"""One cycle's actions: submitted, shuffled, then carried out one at a time."""

import numpy as np

from balance.games.compiling import step
from balance.games.pit.design import MOST_PLAYERS, MOST_TRADED
from balance.games.pit.kernel.bits import roll
from balance.games.pit.kernel.cards import can_win, holds, is_tradable
from balance.games.pit.kernel.table import (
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
    Table,
)
from balance.games.splitmix import insert

# A set of seats, spread out to a byte for each.
SEAT_BYTES = np.array(
    [sum((seats >> seat & 1) << 8 * seat for seat in range(MOST_PLAYERS)) for seats in range(256)]
)
ORDER_BITS = 48  # plenty for the 8! orders of a cycle's actions


@step
def is_legal(table: Table, seat: int, kind: int, number: int, caller: int, cards: int) -> bool:
    """Responding to an offer that is not open is legal, and is refused when its turn comes."""
    if kind == OFFER:
        return 1 <= number <= MOST_TRADED
    if kind == RESPOND:
        to_another = 0 <= caller < table.rules.players and caller != seat
        return to_another and can_give(table, seat, number, cards)
    return kind in (PASS, RING)


@step
def can_give(table: Table, seat: int, number: int, cards: int) -> bool:
    return is_tradable(cards, number) and holds(table.hands[seat], cards)


@step
def enter(table: Table, seat: int, kind: int, number: int, caller: int, cards: int) -> None:
    """Take a legal action other than a pass."""
    action = table.actions[np.uint64(table.submitted)]
    action.kind, action.seat, action.number = kind, seat, number
    action.caller, action.cards = caller, cards
    table.submitted += 1


@step
def shuffle_actions(table: Table) -> None:
    # One draw is enough: each place is the next digit of a random fraction.
    fraction = roll(table)
    for action in range(table.submitted):
        fraction = (fraction & (1 << ORDER_BITS) - 1) * (action + 1)
        insert(table.order, action, fraction >> ORDER_BITS, np.uint8(action))


@step
def begin_next(table: Table) -> int:
    """Carry out the next action. When AWAITING, `settle` must follow with the caller's answer."""
    if table.carried_out == table.submitted:
        return CYCLE_OVER
    action = table.actions[table.order[np.uint64(table.carried_out)]]
    table.carried_out += 1
    event = table.event
    event.seat, event.other, event.number = action.seat, action.caller, action.number
    event.given, event.taken = action.cards, 0
    if action.kind == OFFER:
        _offer(table, action.seat, action.number)
    elif action.kind == RING:
        _ring(table, action.seat)
    elif is_open(table, action.caller, action.number) & holds(
        table.hands[np.uint64(action.seat)], action.cards
    ):
        return AWAITING
    else:
        _refuse(table)
    return CARRIED_OUT


@step
def is_open(table: Table, caller: int, number: int) -> bool:
    still_open: bool = table.cycle <= table.open_until[np.uint64(caller), np.uint64(number)]
    return still_open


@step
def settle(table: Table, cards: int) -> None:
    """The caller confirms with these cards, or declines with none."""
    if not cards:
        _refuse(table)
        return
    event = table.event
    responder, caller = np.uint64(event.seat), np.uint64(event.other)
    table.hands[responder] += cards - event.given
    table.hands[caller] += event.given - cards
    table.open_until[caller, np.uint64(event.number)] = NEVER
    table.traded_at[responder] = table.traded_at[caller] = table.cycle
    table.round_trades += 1
    event.kind, event.taken = TRADED, cards
    event.hearers = table.listening | 1 << event.seat | 1 << event.other
    _keep_busy(table, event.seat, table.rules.trade_duration)
    _keep_busy(table, event.other, table.rules.trade_duration)


@step
def _offer(table: Table, caller: int, number: int) -> None:
    lifetime = table.rules.offer_lifetime
    table.open_until[np.uint64(caller), np.uint64(number)] = table.cycle + lifetime
    _keep_busy(table, caller, table.rules.offer_duration)
    slot = table.cycle & RECENT - 1
    table.calls[slot] |= 1 << 8 * (number - 1) + caller
    table.unanswered[slot] |= SEAT_BYTES[np.uint64(table.listening)] << caller
    table.event.kind, table.event.hearers = OFFERED, table.listening | 1 << caller


@step
def _refuse(table: Table) -> None:
    event = table.event
    event.kind, event.hearers = REFUSED, 1 << event.seat
    _keep_busy(table, event.seat, table.rules.response_duration)


@step
def _ring(table: Table, seat: int) -> None:
    event = table.event
    event.other = NOBODY
    if can_win(table.hands[seat]):
        event.kind, event.hearers = RANG, (1 << table.rules.players) - 1
        table.round_winner = seat
        table.carried_out = table.submitted
    else:
        event.kind, event.hearers = RANG_IN_VAIN, 1 << seat


@step
def _keep_busy(table: Table, seat: int, duration: int) -> None:
    table.free_at[np.uint64(seat)] = max(table.free_at[np.uint64(seat)], table.cycle + duration)
    table.listening &= ~(1 << seat)

"""The `shark`. It weighs each trade that it could make, by what it has heard and been given."""

from typing import Any

import numpy as np

from balance.games.pit.design import MOST_TRADED, SET_SIZE
from balance.games.pit.kernel.actions import enter, is_open
from balance.games.pit.kernel.bits import CHANCE_MASK, below, roll
from balance.games.pit.kernel.cards import BEAR, BULL, KIND_BITS, can_win, of_kind
from balance.games.pit.kernel.state import NEVER, NOBODY, OFFER, RESPOND, RING, PitState
from balance.kernels.compiling import lean_kernel, step

IMPOSSIBLE = -1e9
ANYONE: Any = np.int64(NOBODY)  # for a plain int, numba would compile `_best_trade` a second time

# Which commodity to collect, against 1 for each card of it in hand.
DEAREST = 1.6
UNCLAIMED = 0.53  # if everyone else has given some away
LOYALTY = 0.28
DRY_CYCLE = 0.01  # the drought that each cycle adds

# What giving some cards is worth. From here on, weights are on one scale of their own.
SHED_BEAR = 4.1
SHED_BULL = -1.1
SHED_NEEDED_BULL = -0.82  # more, with seven or eight of the target
BREAK_TARGET = -7.9
SPLIT_GROUP = -1.3
FROM_GROUP = -0.16  # for each card of the group
WHOLE_GROUP = 1.8
FEED = -0.14  # for each card given, times each that the partner may be collecting
COMPLETE = -1.6  # if that may make a corner

# What a trade may bring.
PER_CARD = 0.36
SINGLE = -1.4
LIKELY_HOLDER = 3.5  # times the partner's share of the missing cards, if that many are missing
FITS = 1.7  # if that many are missing
ALL_MISSING = 2.9
MISMATCH = -0.59  # for each card between the number and the partner's likely holding
PICKED_OVER = -1.6  # if the partner has given it some of the target already
TRIED = -3.5  # the same trade again tends to bring the same cards back

# Whether to respond, offer or confirm.
RESPONDING = 0.92
STALE = -0.17  # for each cycle of an offer's age
OFFERING = 0.87  # the share of a trade's worth that an offer has
RENEWING = -1.2
JUST_OFFERED = -1.9
CONFIRMING = 0.8
BUSY_CONFIRMING = 1.5
NEARLY_THERE = -0.3  # for each card of the target
RESTLESS = 0.12  # for each cycle since its last trade
WHIM = 0.16  # keeps a table of sharks out of lockstep


@lean_kernel
def shark_acts(state: PitState, seat: int) -> None:
    if can_win(state.hands[seat]):
        enter(state, seat, RING, 0, NOBODY, 0)
        return
    _choose_target(state, seat)
    called = state.memories[seat].called
    best, best_number, best_caller, best_cards = IMPOSSIBLE, 1, NOBODY, 0
    for number in range(1, MOST_TRADED + 1):
        worth, cards = _best_trade(state, seat, ANYONE, number)
        if not cards:
            continue
        worth = worth * OFFERING + RENEWING * is_open(state, seat, number) + _whim(state)
        worth += JUST_OFFERED * (called[seat, number] == state.cycle - state.rules.offer_duration)
        if worth > best:
            best, best_number, best_caller, best_cards = worth, number, NOBODY, 0
        for caller in range(state.rules.players):
            age = state.cycle - called[caller, number]
            if (
                caller == seat
                or called[caller, number] == NEVER
                or age > state.rules.offer_lifetime
            ):
                continue
            worth, cards = _best_trade(state, seat, caller, number)
            worth += RESPONDING + STALE * age + _restlessness(state, seat) + _whim(state)
            if worth > best:
                best, best_number, best_caller, best_cards = worth, number, caller, cards
    # It hears nothing while it calls, so the slower a call is, the longer it listens first.
    if not best_cards and below(roll(state), state.rules.offer_duration):
        return
    enter(state, seat, RESPOND if best_cards else OFFER, best_number, best_caller, best_cards)


@lean_kernel
def shark_match(state: PitState, seat: int, responder: int, number: int) -> int:
    """The cards that it confirms with, or none."""
    _choose_target(state, seat)
    worth, cards = _best_trade(state, seat, responder, number)
    worth += CONFIRMING + BUSY_CONFIRMING * (state.free_at[seat] > state.cycle + 1)
    worth += NEARLY_THERE * of_kind(state.hands[seat], state.memories[seat].target)
    return cards if worth + _restlessness(state, seat) > 0 else 0


@step
def _whim(state: PitState) -> float:
    return WHIM * (roll(state) & CHANCE_MASK) / CHANCE_MASK


@step
def _restlessness(state: PitState, seat: int) -> float:
    waited: int = state.cycle - state.traded_at[seat]
    return RESTLESS * waited


@lean_kernel
def _choose_target(state: PitState, seat: int) -> None:
    memory, rules = state.memories[seat], state.rules
    memory.drought[memory.target] += DRY_CYCLE * (state.cycle - memory.thought_at)
    memory.thought_at = state.cycle
    best, target = IMPOSSIBLE, 0
    for commodity in range(rules.players):
        promise = of_kind(state.hands[seat], commodity) - memory.drought[commodity]
        promise += DEAREST * rules.worth[commodity] / rules.worth[0]
        promise += LOYALTY * (commodity == memory.target)
        for other in range(rules.players):
            promise += UNCLAIMED * memory.spurned[other, commodity] / (rules.players - 1)
        if promise > best:
            best, target = promise, commodity
    memory.target = target


@lean_kernel
def _best_trade(state: PitState, seat: int, partner: int, number: int) -> tuple[float, int]:
    """The best trade's worth, and the cards to give. The partner is ANYONE for an offer to all."""
    hand, target = state.hands[seat], state.memories[seat].target
    best, best_cards = IMPOSSIBLE, 0
    for odd_cards, count in ((0, 0), (BEAR, 1), (BULL, 1), (BULL | BEAR, 2)):
        size = number - count
        if hand & odd_cards != odd_cards or size < 0:
            continue
        shed = SHED_BEAR * ((odd_cards & BEAR) != 0)
        if odd_cards & BULL:
            shed += SHED_BULL + SHED_NEEDED_BULL * (of_kind(hand, target) >= SET_SIZE - 2)
        for commodity in range(state.rules.players if size else 1):
            if of_kind(hand, commodity) >= size:
                worth = shed + (_giving(state, seat, partner, commodity, size) if size else 0.0)
                if worth > best:
                    best, best_cards = worth, odd_cards + (size << KIND_BITS * commodity)
    return best + _getting(state, seat, partner, number), best_cards


@step
def _giving(state: PitState, seat: int, partner: int, commodity: int, size: int) -> float:
    memory, held = state.memories[seat], of_kind(state.hands[seat], commodity)
    worth = FROM_GROUP * held + (SPLIT_GROUP if size < held else WHOLE_GROUP)
    worth += BREAK_TARGET * (commodity == memory.target)
    if partner != ANYONE and not memory.spurned[partner, commodity]:
        theirs = memory.guess[partner, commodity]
        worth += FEED * size * theirs + COMPLETE * (size == held and theirs + size > SET_SIZE / 2)
    return float(worth)


@step
def _getting(state: PitState, seat: int, partner: int, number: int) -> float:
    memory = state.memories[seat]
    missing = SET_SIZE - of_kind(state.hands[seat], memory.target)
    worth: float = PER_CARD * number + SINGLE * (number == 1)
    worth += FITS * (number <= missing) + ALL_MISSING * (number == missing)
    if partner != ANYONE:
        theirs: float = memory.guess[partner, memory.target]
        worth += LIKELY_HOLDER * theirs / missing if number <= missing else 0.0
        worth += MISMATCH * abs(theirs - number) + TRIED * memory.tried[partner, number]
        worth += PICKED_OVER * memory.spurned[partner, memory.target]
    return worth

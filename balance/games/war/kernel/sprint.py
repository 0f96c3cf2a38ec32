"""A fast way through the ordinary battles of two players. It changes no result.

A sprint plays whole battles and stops before anything rare: a war that a hand cannot pay for, a
position that may be the marked one, the turn limit, the end of a stretch. It gets its speed from:

- One `head` for both hands, since both lay the same number of cards.
- No branch on who won, which no processor can predict. The pot is written behind both hands, and
  only the winner's tail moves past it, by a mask: see `SIGN`.
- A copy of each loop for each rule that it tests, so that the copy need not test it.
- No counting: see `trail`.
- Unsigned indices, which spare numba's test for negative ones.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from balance.games.war.kernel.hands import (
    SIGN,
    WORD,
    Cards,
    edge_of,
    held,
    move_on,
    pair_of,
    put,
    refill,
    room,
)
from balance.games.war.kernel.loops import NO_MARK, UNMARKED, turns_in_the_clear
from balance.games.war.kernel.state import (
    LOSER_FIRST,
    NEWEST_FIRST,
    NOBODY,
    REARRANGED,
    RESERVE,
    SEAT_ORDER,
    SHUFFLED,
    TABLE_ORDER,
    WarState,
)
from balance.games.war.kernel.trail import Seats, score_trail, start_trail
from balance.games.war.kernel.turns import take_stock
from balance.kernels.compiling import lean_kernel, step
from balance.kernels.splitmix import draw, insert, skip, two_places


@cache
def sprint_for(order: int) -> Callable[[WarState], None]:
    """The loops for other orders of the pot are not even compiled."""

    @step
    def sprint(state: WarState) -> None:
        """Play a run of battles between the last two players. Call it with no pot waiting."""
        if state.leader != NOBODY and not state.contending[state.leader]:
            return  # the trail cannot show the lead passing from a third player
        seats = _two_seats(state)
        stop = min(turns_in_the_clear(state), room(state, seats[0]), room(state, seats[1]))
        first_card = state.head[seats[0]]
        start_trail(state, seats)
        if order == RESERVE:
            _run_with_reserves(state, seats, stop)
        elif order == REARRANGED:
            _run_rearranging(state, seats, stop)
        elif state.rules.war_size:
            _run_pair_by_pair(state, seats, stop, order, True)
        else:
            _run_pair_by_pair(state, seats, stop, order, False)
        score_trail(state, seats, state.head[seats[0]] - first_card)
        take_stock(state)

    return sprint


@step
def _two_seats(state: WarState) -> Seats:
    left = right = NOBODY
    for seat in range(state.rules.players):
        if state.contending[seat]:
            left, right = right, seat
    return left, right


@step
def _run_rearranging(state: WarState, seats: Seats, stop: int) -> None:
    if state.rules.pickup == NEWEST_FIRST and state.rules.small_pots:
        _run_pair_by_pair(state, seats, stop, NEWEST_FIRST, False)
    else:
        _run_battle_by_battle(state, seats, stop)


@step
def _run_with_reserves(state: WarState, seats: Seats, stop: int) -> None:
    """Play from one empty hand to the next, until a war runs past a hand's end."""
    while stop > 0 and held(state, seats[0]) and held(state, seats[1]):
        in_hand = stop
        for seat in seats:
            if state.head[seat] == state.hand_end[seat]:
                refill(state, seat)
            in_hand = min(in_hand, state.hand_end[seat] - state.head[seat])
        played = _run_pair_by_pair(state, seats, in_hand, TABLE_ORDER, True)
        stop = stop - played if played == in_hand else 0


@lean_kernel
def _run_pair_by_pair(
    state: WarState, seats: Seats, stop: int, order: int, has_face_down: bool
) -> int:
    """Play with a pickup that builds the pot as it is laid. Not even a tie takes a branch."""
    left, right = state.cards[state.head[seats[0]] :], state.cards[state.head[seats[1]] :]
    left_tail, right_tail = held(state, seats[0]), held(state, seats[1])
    war_size, random, end = state.rules.war_size, state.random, state.trail_end
    marked_margin = _marked_margin(state, seats)
    head = pot = face_down = left_word = right_word = 0
    margin = left_tail - right_tail
    while head < stop and head < left_tail and head < right_tail:
        left_card, right_card = left[np.uint64(head)], right[np.uint64(head)]
        pair = pair_of(left_card, right_card)
        if order == SHUFFLED:
            random, bits = draw(random)
            first, second = two_places(bits, pot)
            insert(left, left_tail + pot, left_tail + first, left_card)
            insert(left, left_tail + pot + 1, left_tail + second, right_card)
            insert(right, right_tail + pot, right_tail + first, left_card)
            insert(right, right_tail + pot + 1, right_tail + second, right_card)
        elif margin == marked_margin and pair == state.mark.pair:
            break
        elif order == TABLE_ORDER:
            put(left, left_tail + pot, pair, 2)
            put(right, right_tail + pot, pair, 2)
        elif pot < WORD:  # newest first: the pot is kept in a register, in each one's order
            left_word = left_word << 16 | pair
            right_word = right_word << 16 | pair_of(right_card, left_card)
            put(left, left_tail, left_word, WORD)
            put(right, right_tail, right_word, WORD)
        else:
            break
        edge = edge_of(state, pair)
        if has_face_down:
            turned_up = (face_down - 1) >> SIGN
            edge &= turned_up
            face_down += (war_size & turned_up & (edge * edge - 1)) + ~turned_up
        head += 1
        pot += 2
        left_tail += pot & (-edge >> 1)
        right_tail += pot & (edge >> 1)
        decided = edge * edge  # with `edge & 1` the compiler would bring the branch back
        pot &= decided - 1
        margin = left_tail - right_tail
        state.trail[np.uint64(end)] = margin
        end += decided
    played = head - pot // 2  # a war that is still open is left for the general rules
    if order == SHUFFLED:
        state.random = skip(state.random, played)
    _move_both_on(state, seats, played, (left_tail, right_tail), end)
    return played


@lean_kernel
def _run_battle_by_battle(state: WarState, seats: Seats, stop: int) -> None:
    """Play with a pickup whose order is known only when the battle is over."""
    left, right = state.cards[state.head[seats[0]] :], state.cards[state.head[seats[1]] :]
    left_tail, right_tail = held(state, seats[0]), held(state, seats[1])
    marked_margin, head, end = _marked_margin(state, seats), 0, state.trail_end
    left_behind = int(state.rules.pickup == LOSER_FIRST)  # 1 if a winner's own pile is last
    right_behind = left_behind | (state.rules.pickup == SEAT_ORDER)
    while head < stop and head < left_tail and head < right_tail:
        left_card, right_card = left[np.uint64(head)], right[np.uint64(head)]
        pair = pair_of(left_card, right_card)
        if left_tail - right_tail == marked_margin and pair == state.mark.pair:
            break
        edge, size = edge_of(state, pair), 1
        if edge:
            swapped = pair_of(right_card, left_card)
            put(left, left_tail, swapped if left_behind else pair, 2)
            put(right, right_tail, pair if right_behind else swapped, 2)
        else:
            size, edge = _fight_war(state, left, right, head, min(stop, left_tail, right_tail))
            if edge > 0:
                _take_war(state, left, right, head, size, left_tail, left_behind)
            elif edge:
                _take_war(state, right, left, head, size, right_tail, right_behind)
            else:
                break
        head += size
        left_tail += size * (1 + edge)
        right_tail += size * (1 - edge)
        state.trail[np.uint64(end)] = left_tail - right_tail
        end += 1
    _move_both_on(state, seats, head, (left_tail, right_tail), end)


@step
def _fight_war(
    state: WarState, left: Cards, right: Cards, tied: int, reach: int
) -> tuple[int, int]:
    """The cards that each lays, and left's edge at the last: 0 if none decide before `reach`."""
    at, edge = tied, 0
    while not edge and at + state.rules.war_size + 1 < reach:
        at += state.rules.war_size + 1
        edge = edge_of(state, pair_of(left[np.uint64(at)], right[np.uint64(at)]))
    return at + 1 - tied, edge


@step
def _take_war(
    state: WarState, winner: Cards, loser: Cards, head: int, size: int, tail: int, behind: int
) -> None:
    if state.rules.pickup == NEWEST_FIRST:
        own, apart, stride = tail + 2 * size - 2, 1, -2
    else:
        own, apart, stride = tail + behind * size, size - 2 * behind * size, 1
    # Not a `for` loop, which would be compiled for long piles and so be slow for these.
    done = own + size * stride
    while own != done:
        winner[np.uint64(own)] = winner[np.uint64(head)]
        winner[np.uint64(own + apart)] = loser[np.uint64(head)]
        own, head = own + stride, head + 1


@step
def _marked_margin(state: WarState, seats: Seats) -> int:
    """Left's lead at the mark. With the top cards, that tells most positions from the mark."""
    mark = state.mark
    mark.pair = pair_of(mark.hands[seats[0], 0], mark.hands[seats[1], 0])
    return UNMARKED if mark.battle == NO_MARK else mark.held[seats[0]] - mark.held[seats[1]]


@step
def _move_both_on(
    state: WarState, seats: Seats, played: int, tails: tuple[int, int], end: int
) -> None:
    state.trail_end = end
    for side in range(2):
        head = state.head[seats[side]]
        move_on(state, seats[side], head + played, head + tails[side])

"""A fast way through the ordinary battles of two players. It changes no result.

A sprint plays whole battles and stops before anything rare: a war that a hand cannot pay for, a
position that may be the marked one, the turn limit, the end of a stretch. It gets its speed from:

- One `head` for both hands, since both lay the same number of cards.
- No branch on who won, which no processor can predict. The pot is written behind both hands, and
  only the winner's tail moves past it. A mask is -1 (all bits) for yes and 0 for no.
- Counting only battles and wars. Ties and turns follow from the number of cards played.
- Unsigned indices, which spare numba's test for negative ones.
"""

import numpy as np

from balance.core.compiled import lean_kernel, step
from balance.core.random import draw, insert, skip, two_places
from balance.games.war.design import MOST_TYPES
from balance.games.war.kernel.hands import Cards, held, refill, room
from balance.games.war.kernel.loops import NEVER, NO_MARK
from balance.games.war.kernel.table import (
    LOSER_FIRST,
    NEWEST_FIRST,
    RESERVE,
    SEAT_ORDER,
    SHUFFLED,
    TABLE_ORDER,
    Table,
)
from balance.games.war.kernel.turns import take_stock

SIGN = 63  # shifting by this gives the mask of "is negative"

Seats = tuple[int, int]  # the two who remain, called left and right, in seat order

# The mask of "right led last", the changes of lead, and the least and most of left's margin.
Standing = tuple[int, int, int, int]


@lean_kernel
def sprint(table: Table) -> None:
    """To be called between battles, with two players left and no pot waiting."""
    left = right = table.leader
    for seat in range(table.rules.players):
        if table.contending[seat] and seat != table.leader:
            left, right = min(seat, table.leader), max(seat, table.leader)
    if left < 0 or not table.contending[table.leader]:
        return  # a sprint can follow the lead only once one of the two has had it
    if table.rules.pickup in (TABLE_ORDER, SHUFFLED, RESERVE):
        _run_pair_by_pair(table, (left, right))
        while table.rules.pickup == RESERVE and _refill_empty_hands(table, (left, right)):
            _run_pair_by_pair(table, (left, right))
    else:
        _run_battle_by_battle(table, (left, right))
    take_stock(table)


@lean_kernel
def _run_pair_by_pair(table: Table, seats: Seats) -> None:
    """For pickups that can build the pot as it is laid. Not even a tie takes a branch."""
    left, right = table.cards[table.head[seats[0]] :], table.cards[table.head[seats[1]] :]
    left_tail, right_tail = held(table, seats[0]), held(table, seats[1])
    stop, marked, standing = _starting_line(table, seats)
    war_size, shuffles, random = table.rules.war_size, table.rules.pickup == SHUFFLED, table.random
    head = pot = face_down = battles = wars = 0
    while head < stop and head < left_tail and head < right_tail:
        left_card, right_card = left[np.uint64(head)], right[np.uint64(head)]
        matchup = _matchup(left_card, right_card)
        if shuffles:
            random, bits = draw(random)
            first, second = two_places(bits, pot)
            insert(left, left_tail + pot, left_tail + first, left_card)
            insert(left, left_tail + pot + 1, left_tail + second, right_card)
            insert(right, right_tail + pot, right_tail + first, left_card)
            insert(right, right_tail + pot + 1, right_tail + second, right_card)
        elif _signature(matchup, left_tail - right_tail) == marked:
            break
        else:
            _put(left, left_tail + pot, left_card, right_card)
            _put(right, right_tail + pot, left_card, right_card)
        edge = _edge(table, matchup)
        if war_size:
            turned_up = (face_down - 1) >> SIGN
            edge &= turned_up
            face_down += (war_size & turned_up & ((edge & 1) - 1)) + ~turned_up
        decided = -(edge & 1)
        battles -= decided
        wars -= (-pot >> SIGN) & decided
        head += 1
        pot += 2
        left_tail += pot & (-edge >> 1)
        right_tail += pot & (edge >> 1)
        pot &= ~decided
        standing = _follow_lead(standing, left_tail - right_tail)
    played = head - pot // 2  # a war that is still open is left for the general rules
    if shuffles:
        table.random = skip(table.random, played)
    _write_back(table, seats, played, (left_tail, right_tail), battles, wars, standing)


@lean_kernel
def _run_battle_by_battle(table: Table, seats: Seats) -> None:
    """For pickups whose order is known only when the battle is over."""
    left, right = table.cards[table.head[seats[0]] :], table.cards[table.head[seats[1]] :]
    left_tail, right_tail = held(table, seats[0]), held(table, seats[1])
    stop, marked, standing = _starting_line(table, seats)
    pickup = table.rules.pickup
    head = wars = laid_in_wars = 0
    while head < stop and head < left_tail and head < right_tail:
        left_card, right_card = left[np.uint64(head)], right[np.uint64(head)]
        matchup = _matchup(left_card, right_card)
        if _signature(matchup, left_tail - right_tail) == marked:
            break
        edge = _edge(table, matchup)
        if edge:
            if pickup == LOSER_FIRST:
                left_card, right_card = right_card, left_card
            _put(left, left_tail, left_card, right_card)
            if pickup == SEAT_ORDER:
                left_card, right_card = right_card, left_card
            _put(right, right_tail, right_card, left_card)
            head += 1
            left_tail += 1 + edge
            right_tail += 1 - edge
        else:
            last, edge = _fight_war(table, left, right, head, min(stop, left_tail, right_tail))
            if not edge:
                break
            size = last + 1 - head
            if edge > 0:
                _take_war(pickup, left, right, left_tail, head, size, pickup == LOSER_FIRST)
            else:
                loser_first = pickup in (LOSER_FIRST, SEAT_ORDER)
                _take_war(pickup, right, left, right_tail, head, size, loser_first)
            wars += 1
            laid_in_wars += size - 1
            head += size
            left_tail += size * (1 + edge)
            right_tail += size * (1 - edge)
        standing = _follow_lead(standing, left_tail - right_tail)
    _write_back(table, seats, head, (left_tail, right_tail), head - laid_in_wars, wars, standing)


@step
def _fight_war(table: Table, left: Cards, right: Cards, tied: int, stop: int) -> tuple[int, int]:
    """Where the deciding cards lie, and left's edge there: 0 if none come before `stop`."""
    at, edge = tied, 0
    while not edge and at + table.rules.war_size + 1 < stop:
        at += table.rules.war_size + 1
        edge = _edge(table, _matchup(left[np.uint64(at)], right[np.uint64(at)]))
    return at, edge


@step
def _take_war(
    pickup: int, winner: Cards, loser: Cards, tail: int, head: int, size: int, loser_first: bool
) -> None:
    if pickup == NEWEST_FIRST:
        own, other, stride = tail + 2 * size - 2, tail + 2 * size - 1, -2
    elif loser_first:
        own, other, stride = tail + size, tail, 1
    else:
        own, other, stride = tail, tail + size, 1
    for at in range(size):
        winner[np.uint64(own + stride * at)] = winner[np.uint64(head + at)]
        winner[np.uint64(other + stride * at)] = loser[np.uint64(head + at)]


@step
def _put(hand: Cards, at: int, first: np.uint8, second: np.uint8) -> None:
    hand[np.uint64(at)] = first
    hand[np.uint64(at + 1)] = second


@step
def _matchup(left_card: np.uint8, right_card: np.uint8) -> int:
    return np.int64(left_card) * MOST_TYPES + np.int64(right_card)  # type: ignore[return-value]


@step
def _edge(table: Table, matchup: int) -> int:
    return np.int64(table.rules.edge[np.uint64(matchup)])  # type: ignore[return-value]


@step
def _signature(matchup: int, margin: int) -> int:
    """Equal positions have equal signatures, and few others do."""
    return margin * MOST_TYPES * MOST_TYPES + matchup


@step
def _follow_lead(standing: Standing, margin: int) -> Standing:
    right_led, changes, least, most = standing
    right_leads = (margin + right_led) >> SIGN  # drawing level leaves the lead where it was
    return right_leads, changes - (right_leads ^ right_led), min(least, margin), max(most, margin)


@step
def _starting_line(table: Table, seats: Seats) -> tuple[int, int, Standing]:
    """The most cards that each may play, the signature to stop at, and the standing so far."""
    left, right = seats
    mark = table.mark
    stop = min(table.rules.max_turns, mark.renew_at_turn) - table.score.turns
    for seat in seats:
        stop = min(stop, room(table, seat))
        if table.rules.pickup == RESERVE:
            stop = min(stop, table.hand_end[seat] - table.head[seat])
    marked = NEVER
    if mark.battle != NO_MARK:
        matchup = _matchup(mark.hands[left, 0], mark.hands[right, 0])
        marked = _signature(matchup, mark.held[left] - mark.held[right])
    margin = held(table, left) - held(table, right)
    return stop, marked, (-1 if table.leader == right else 0, 0, margin, margin)


@step
def _write_back(
    table: Table,
    seats: Seats,
    played: int,
    tails: tuple[int, int],
    battles: int,
    wars: int,
    standing: Standing,
) -> None:
    right_leads, changes, least, most = standing
    cards = tails[0] + tails[1] - 2 * played
    fewest = ((cards + least) // 2, (cards - most) // 2)
    for side in range(2):
        seat = seats[side]
        table.tail[seat] = table.head[seat] + tails[side]
        table.head[seat] += played
        if table.rules.pickup != RESERVE:
            table.hand_end[seat] = table.tail[seat]
        table.fewest[seat] = min(table.fewest[seat], fewest[side])
    table.leader = seats[1] if right_leads else seats[0]
    ties = (played - battles) // (table.rules.war_size + 1)
    score = table.score
    score.turns += battles + ties
    score.battles += battles
    score.wars += wars
    score.ties += ties
    score.lead_changes += changes


@step
def _refill_empty_hands(table: Table, seats: Seats) -> bool:
    """Whether the game goes on and a hand needed its reserve."""
    refilled = False
    if held(table, seats[0]) and held(table, seats[1]):
        for seat in seats:
            if table.head[seat] == table.hand_end[seat]:
                refill(table, seat)
                refilled = True
    return refilled

"""A fast way through the ordinary battles of three players or more. It changes no result.

Like a sprint, a melee plays whole battles with no branch on who won, writes the pot behind every
hand, scores afterwards, and stops before anything rare. Each player who is still in has a lane,
and one number holds a count for every lane:

    lane             2          1          0
    cards   0000010100 0000000111 0000011001    they hold 20, 7 and 25 cards
    playing 0000000001 0000000000 0000000001    the middle one is out of this battle

So `cards - playing` lays a card for each contender, and `pot * playing` pays a lone one.
"""

from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np

from balance.games.war.design import MOST_PLAYERS
from balance.games.war.kernel.hands import (
    SIGN,
    WORD,
    held,
    move_on,
    put,
    refill,
    room,
    shuffle_cards,
)
from balance.games.war.kernel.loops import NO_MARK, UNMARKED, turns_in_the_clear
from balance.games.war.kernel.pickups import take_pots
from balance.games.war.kernel.state import (
    LANE_BITS,
    MELEE_LAYERS,
    REARRANGED,
    RESERVE,
    SHUFFLED,
    WarState,
)
from balance.games.war.kernel.turns import count_battles, note_leader, take_stock
from balance.kernels.compiling import lean_kernel, step

Counts = int  # one for each lane
Start = tuple[Counts, Counts, Counts, int]

ONE_EACH = sum(1 << LANE_BITS * lane for lane in range(MOST_PLAYERS))
TOP_BITS = ONE_EACH << (LANE_BITS - 1)
ZERO = cast(int, np.int64(0))  # a step that is given a plain 0 is compiled once more, for that


@cache
def melee_for(order: int) -> Callable[[WarState], None]:
    @lean_kernel
    def melee(state: WarState) -> None:
        """Play a run of battles among three or more players. Call it with no pot waiting."""
        goes_on = True
        while goes_on and state.remaining > 2:
            start = _line_up(state)
            # With a copy for each number of lanes, the loops over them are unrolled.
            if state.remaining == 3:
                goes_on = _run(state, start, 3, order)
            elif state.remaining == 4:
                goes_on = _run(state, start, 4, order)
            elif state.remaining == 5:
                goes_on = _run(state, start, 5, order)
            else:
                goes_on = _run(state, start, 6, order)
            take_stock(state)

    return melee


@step
def _line_up(state: WarState) -> Start:
    """The cards that each holds, has in hand and held at the mark, and the most layers to lay."""
    lane = cards = in_hand = marked = 0
    stop = min(turns_in_the_clear(state), MELEE_LAYERS)
    for seat in range(state.rules.players):
        if state.contending[seat]:
            if state.head[seat] == state.hand_end[seat]:
                refill(state, seat)
            own, shift = state.lanes[lane], LANE_BITS * lane
            own.seat, own.head, own.tail = seat, state.head[seat], state.tail[seat]
            cards |= held(state, seat) << shift
            in_hand |= (state.hand_end[seat] - own.head) << shift
            marked |= state.mark.held[seat] << shift
            stop = min(stop, room(state, seat))
            lane += 1
    return cards, in_hand, UNMARKED if state.mark.battle == NO_MARK else marked, stop


@step
def _run(state: WarState, start: Start, lanes: int, order: int) -> bool:
    """Lay layer after layer of cards. False if the next battle is one for the general rules."""
    cards, in_hand, marked, stop = start
    war_size = state.rules.war_size
    playing = everyone = ONE_EACH >> LANE_BITS * (MOST_PLAYERS - lanes)
    laid = won = layers = battles = pot = face_down = ZERO
    while layers < stop and cards != marked:
        if _runs_out(in_hand - laid if order == RESERVE else cards, playing):
            break
        layer, size, beaten = _next_layer(state, lanes, laid, playing)
        for lane in range(lanes):
            put(state.cards, state.lanes[lane].tail + _count(won, lane) + pot, layer, WORD)
        laid += playing
        cards -= playing
        pot += size
        layers += 1

        turned_up, some_unbeaten = (face_down - 1) >> SIGN, (beaten - playing) >> SIGN
        playing -= beaten & turned_up & some_unbeaten
        if _runs_out(cards, playing) and turned_up and not _is_lone(playing):
            playing = _put_out_last_cards(state, cards, playing, pot == lanes)
        decided = _is_lone(playing)
        face_down += (war_size & turned_up & ~decided) + ~turned_up
        if order == SHUFFLED and decided:
            _shuffle_pot(state, _lane_of(playing), won, pot)
        if order == REARRANGED and decided:
            _rearrange_pot(state, _lane_of(playing), state.standings[battles].laid, laid)

        won += pot * playing & decided
        cards += pot * playing & decided
        standing = state.standings[np.uint64(battles + 1)]  # rewritten until the battle is over
        standing.cards, standing.laid, standing.layers = cards, laid, layers
        battles -= decided
        pot &= ~decided
        playing |= everyone & decided
    _score_standings(state, lanes, battles)
    _move_all_on(state, state.standings[battles].laid, won)  # an open war is taken back
    return battles > 0 and pot == 0


@step
def _count(counts: Counts, lane: int) -> int:
    return (counts >> LANE_BITS * lane) & ((1 << LANE_BITS) - 1)


@step
def _runs_out(cards: Counts, playing: Counts) -> bool:
    """Whether any player is on a last card: only 0 gains its top bit when 1 is taken from it."""
    return (cards - playing) & ~cards & TOP_BITS != 0


@step
def _is_lone(players: Counts) -> int:
    """A mask: nothing is left when the lowest bit is cleared."""
    return ((players & (players - 1)) - 1) >> SIGN


@step
def _lane_of(lone: Counts) -> int:
    found = 0
    for lane in range(MOST_PLAYERS):
        found += lane * _count(lone, lane)
    return found


@step
def _next_layer(
    state: WarState, lanes: int, laid: Counts, playing: Counts
) -> tuple[int, int, Counts]:
    """The contenders' top cards in one word, how many they are, and whose are beaten."""
    layer = bits = victims = beaten = 0
    for lane in range(lanes):
        card, plays = _top_card(state, laid, lane), -(playing >> LANE_BITS * lane & 1)
        layer |= (card & plays) << bits
        bits += 8 & plays
        victims |= state.rules.victims[np.uint64(card)] & plays
    for lane in range(lanes):
        beaten |= (victims >> _top_card(state, laid, lane) & 1) << LANE_BITS * lane
    return layer, bits >> 3, beaten & playing


@step
def _top_card(state: WarState, laid: Counts, lane: int) -> int:
    at = state.lanes[lane].head + _count(laid, lane)
    return np.int64(state.cards[np.uint64(at)])  # type: ignore[return-value]


@step
def _put_out_last_cards(state: WarState, cards: Counts, tied: Counts, opens_battle: bool) -> Counts:
    """The players who go on after a tie on a last card. In a hard case all do, ending the run."""
    left = 0
    for lane in range(MOST_PLAYERS):
        left |= (_count(cards, lane) > 0) << LANE_BITS * lane
    left &= tied
    if state.rules.stalemates or not left:
        return tied
    if _is_lone(left):  # who takes the pot at once, so no further layer tells of this tie
        state.score.ties += 1
        state.score.wars += opens_battle
    return left


@step
def _shuffle_pot(state: WarState, winner: int, won: Counts, pot: int) -> None:
    bottom = state.lanes[winner].tail + _count(won, winner)
    shuffle_cards(state, bottom, bottom + pot)


@step
def _rearrange_pot(state: WarState, winner: int, laid_before: Counts, laid: Counts) -> None:
    """The general rules write it again, from each player's pile."""
    for lane in range(state.remaining):
        own = state.lanes[lane]
        state.piles[0, own.seat] = own.head + _count(laid_before, lane)
        state.head[own.seat] = own.head + _count(laid, lane)
    take_pots(state, state.lanes[winner].seat)


@step
def _move_all_on(state: WarState, laid: Counts, won: Counts) -> None:
    for lane in range(state.remaining):
        own = state.lanes[lane]
        move_on(state, own.seat, own.head + _count(laid, lane), own.tail + _count(won, lane))


@step
def _score_standings(state: WarState, lanes: int, battles: int) -> None:
    wars = layers = led = ZERO
    for battle in range(1, battles + 1):
        standing = state.standings[np.uint64(battle)]
        wars += standing.layers > layers + 1
        layers = standing.layers
        most = leaders = ZERO
        for lane in range(lanes):
            seat, cards = np.uint64(state.lanes[lane].seat), _count(standing.cards, lane)
            state.fewest[seat] = min(state.fewest[seat], cards)
            most = max(most, cards)
        for lane in range(lanes):
            leaders |= (_count(standing.cards, lane) == most) << LANE_BITS * lane
        if (leaders ^ led) & _is_lone(leaders):
            note_leader(state, state.lanes[_lane_of(leaders)].seat)
            led = leaders
    count_battles(state, battles, wars, layers)

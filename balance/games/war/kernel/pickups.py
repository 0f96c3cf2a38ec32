"""How the winner of a battle picks up the pot."""

from balance.games.war.kernel.hands import copy, shuffle_cards
from balance.games.war.kernel.state import (
    LOSER_FIRST,
    NEWEST_FIRST,
    RESERVE,
    SEAT_ORDER,
    SHUFFLED,
    WINNER_FIRST,
    WarState,
)
from balance.kernels.compiling import lean_kernel, step


@lean_kernel
def take_pots(state: WarState, winner: int) -> None:
    """Pick up any pots that were waiting, oldest first, and then this battle's."""
    pickup = state.rules.pickup
    for seat in range(state.rules.players):
        state.piles[state.waiting + 1, seat] = state.head[seat]
    for pot in range(state.waiting + 1):
        bottom = state.tail[winner]
        if pickup in (SEAT_ORDER, WINNER_FIRST, LOSER_FIRST):
            _take_pile_by_pile(state, pot, winner)
        else:
            _take_layer_by_layer(state, pot, winner)
        if pickup == SHUFFLED:
            shuffle_cards(state, bottom, state.tail[winner])
    if pickup != RESERVE:
        state.hand_end[winner] = state.tail[winner]
    state.waiting = 0
    state.taker = winner


@step
def _take_pile_by_pile(state: WarState, pot: int, winner: int) -> None:
    for place in range(state.rules.players):
        seat = _seat_in_order(state, winner, place)
        size = _pile_size(state, pot, seat)
        copy(state.cards, state.piles[pot, seat], state.cards, state.tail[winner], size)
        state.tail[winner] += size


@step
def _take_layer_by_layer(state: WarState, pot: int, winner: int) -> None:
    """Layers count from each pile's first card, and skip the piles that have run out."""
    layers = 0
    for seat in range(state.rules.players):
        layers = max(layers, _pile_size(state, pot, seat))
    for taken in range(layers):
        layer = layers - 1 - taken if state.rules.pickup == NEWEST_FIRST else taken
        for place in range(state.rules.players):
            seat = _seat_in_order(state, winner, place)
            if layer < _pile_size(state, pot, seat):
                state.cards[state.tail[winner]] = state.cards[state.piles[pot, seat] + layer]
                state.tail[winner] += 1


@step
def _pile_size(state: WarState, pot: int, seat: int) -> int:
    size: int = state.piles[pot + 1, seat] - state.piles[pot, seat]
    return size


@step
def _seat_in_order(state: WarState, winner: int, place: int) -> int:
    """The seat whose cards come at that place, going round the table."""
    seat = place
    if state.rules.pickup in (WINNER_FIRST, NEWEST_FIRST):
        seat += winner
    elif state.rules.pickup == LOSER_FIRST:
        seat += winner + 1
    return seat - state.rules.players if seat >= state.rules.players else seat

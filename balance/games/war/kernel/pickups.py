"""How the winner of a battle picks up the pot."""

from balance.games.compiling import lean_kernel, step
from balance.games.war.kernel.hands import copy, shuffle_cards
from balance.games.war.kernel.table import (
    LOSER_FIRST,
    NEWEST_FIRST,
    RESERVE,
    SEAT_ORDER,
    SHUFFLED,
    WINNER_FIRST,
    Table,
)


@lean_kernel
def take_pots(table: Table, winner: int) -> None:
    """Pick up any pots that were waiting, oldest first, and then this battle's."""
    pickup = table.rules.pickup
    for seat in range(table.rules.players):
        table.piles[table.waiting + 1, seat] = table.head[seat]
    for pot in range(table.waiting + 1):
        bottom = table.tail[winner]
        if pickup in (SEAT_ORDER, WINNER_FIRST, LOSER_FIRST):
            _take_pile_by_pile(table, pot, winner)
        else:
            _take_layer_by_layer(table, pot, winner)
        if pickup == SHUFFLED:
            shuffle_cards(table, bottom, table.tail[winner])
    if pickup != RESERVE:
        table.hand_end[winner] = table.tail[winner]
    table.waiting = 0
    table.taker = winner


@step
def _take_pile_by_pile(table: Table, pot: int, winner: int) -> None:
    for place in range(table.rules.players):
        seat = _seat_in_order(table, winner, place)
        size = _pile_size(table, pot, seat)
        copy(table.cards, table.piles[pot, seat], table.cards, table.tail[winner], size)
        table.tail[winner] += size


@step
def _take_layer_by_layer(table: Table, pot: int, winner: int) -> None:
    """Layers count from each pile's first card, and skip the piles that have run out."""
    layers = 0
    for seat in range(table.rules.players):
        layers = max(layers, _pile_size(table, pot, seat))
    for taken in range(layers):
        layer = layers - 1 - taken if table.rules.pickup == NEWEST_FIRST else taken
        for place in range(table.rules.players):
            seat = _seat_in_order(table, winner, place)
            if layer < _pile_size(table, pot, seat):
                table.cards[table.tail[winner]] = table.cards[table.piles[pot, seat] + layer]
                table.tail[winner] += 1


@step
def _pile_size(table: Table, pot: int, seat: int) -> int:
    size: int = table.piles[pot + 1, seat] - table.piles[pot, seat]
    return size


@step
def _seat_in_order(table: Table, winner: int, place: int) -> int:
    """The seat whose cards come at that place, going round the table."""
    seat = place
    if table.rules.pickup in (WINNER_FIRST, NEWEST_FIRST):
        seat += winner
    elif table.rules.pickup == LOSER_FIRST:
        seat += winner + 1
    return seat - table.rules.players if seat >= table.rules.players else seat

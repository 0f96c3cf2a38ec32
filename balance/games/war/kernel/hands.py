"""Comparing cards, and moving them within one seat's stretch."""

import numpy as np
from numpy.typing import NDArray

from balance.games.compiling import lean_kernel, step
from balance.games.splitmix import shuffle
from balance.games.war.kernel.table import SLIDE_AFTER, STRETCH, Table

Cards = NDArray[np.uint8]


@step
def pair_of(first: np.uint8, second: np.uint8) -> int:
    """Two cards in one number, a byte each."""
    return np.int64(first) | np.int64(second) << 8  # type: ignore[return-value]


@step
def edge_of(table: Table, pair: int) -> int:
    """1 if the first card beats the second, -1 if it loses, and 0 for a tie."""
    return np.int64(table.rules.edge[np.uint64(pair)])  # type: ignore[return-value]


@step
def held(table: Table, seat: int) -> int:
    """Cards in hand and reserve."""
    count: int = table.tail[seat] - table.head[seat]
    return count


@step
def room(table: Table, seat: int) -> int:
    """How many more cards a seat can play before its cards must slide."""
    count: int = seat * STRETCH + SLIDE_AFTER - table.head[seat]
    return count


@step
def copy(source: Cards, start: int, target: Cards, to: int, count: int) -> None:
    """Front first, so cards may be copied to an earlier place that overlaps their own."""
    for at in range(count):
        target[np.uint64(to + at)] = source[np.uint64(start + at)]


@lean_kernel
def shuffle_cards(table: Table, start: int, stop: int) -> None:
    table.random = shuffle(table.random, table.cards[start:stop])


@step
def refill(table: Table, seat: int) -> None:
    """Shuffle the reserve where it lies, and call it the hand."""
    shuffle_cards(table, table.hand_end[seat], table.tail[seat])
    table.hand_end[seat] = table.tail[seat]


@step
def slide(table: Table, seat: int) -> None:
    """Move a seat's cards to the front of its stretch. None may be on the table."""
    distance = table.head[seat] - seat * STRETCH
    copy(table.cards, table.head[seat], table.cards, seat * STRETCH, held(table, seat))
    table.piles[0, seat] -= distance
    table.head[seat] -= distance
    table.hand_end[seat] -= distance
    table.tail[seat] -= distance

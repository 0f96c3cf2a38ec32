"""Comparing cards, and moving them within one seat's stretch."""

import numpy as np
from numpy.typing import NDArray

from balance.games.war.kernel.state import RESERVE, SLIDE_AFTER, STRETCH, WarState
from balance.kernels.compiling import lean_kernel, step
from balance.kernels.splitmix import shuffle

Cards = NDArray[np.uint8]

SIGN = 63  # shifting by this gives the mask of "is negative": -1 (all bits) for yes and 0 for no
WORD = 8  # cards that fit in a register


@step
def pair_of(first: np.uint8, second: np.uint8) -> int:
    """Two cards in one number, a byte each."""
    return np.int64(first) | np.int64(second) << 8  # type: ignore[return-value]


@step
def edge_of(state: WarState, pair: int) -> int:
    """1 if the first card beats the second, -1 if it loses, and 0 for a tie."""
    return np.int64(state.rules.edge[np.uint64(pair)])  # type: ignore[return-value]


@step
def held(state: WarState, seat: int) -> int:
    """Cards in hand and reserve."""
    count: int = state.tail[seat] - state.head[seat]
    return count


@step
def room(state: WarState, seat: int) -> int:
    """How many more cards a seat can play before its cards must slide."""
    count: int = seat * STRETCH + SLIDE_AFTER - state.head[seat]
    return count


@step
def copy(source: Cards, start: int, target: Cards, to: int, count: int) -> None:
    """Front first, so cards may be copied to an earlier place that overlaps their own."""
    for at in range(count):
        target[np.uint64(to + at)] = source[np.uint64(start + at)]


@step
def put(cards: Cards, at: int, word: int, count: int) -> None:
    """The word's lowest bytes, a card each. The compiler makes one move of them."""
    for place in range(count):
        cards[np.uint64(at + place)] = word >> 8 * place


@lean_kernel
def shuffle_cards(state: WarState, start: int, stop: int) -> None:
    state.random = shuffle(state.random, state.cards[start:stop])


@step
def refill(state: WarState, seat: int) -> None:
    """Shuffle the reserve where it lies, and call it the hand."""
    shuffle_cards(state, state.hand_end[seat], state.tail[seat])
    state.hand_end[seat] = state.tail[seat]


@step
def move_on(state: WarState, seat: int, head: int, tail: int) -> None:
    """Set a hand's ends after the battles of a sprint or a melee."""
    state.head[seat], state.tail[seat] = head, tail
    if state.rules.pickup != RESERVE:
        state.hand_end[seat] = tail


@step
def slide(state: WarState, seat: int) -> None:
    """Move a seat's cards to the front of its stretch. None may be on the table."""
    distance = state.head[seat] - seat * STRETCH
    copy(state.cards, state.head[seat], state.cards, seat * STRETCH, held(state, seat))
    state.piles[0, seat] -= distance
    state.head[seat] -= distance
    state.hand_end[seat] -= distance
    state.tail[seat] -= distance

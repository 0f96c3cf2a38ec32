"""Random numbers inside kernels: SplitMix64 (Steele, Lea and Flood, 2014).

The whole state is one unsigned 64-bit number, which each function takes and gives back, so that it
can stay in a register. Unsigned indices spare numba's test for negative ones.
"""

import numpy as np
from numpy.typing import NDArray

from balance.kernels.compiling import step

State = np.uint64

GAMMA = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)


@step
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@step
def game_state(key: np.uint64, index: np.uint64) -> State:
    """Where a game starts. Mixing is one to one, so no two games of a stream start alike."""
    return _mix(key ^ _mix(index))


@step
def draw(state: State) -> tuple[State, np.uint64]:
    """The next state, and 64 random bits."""
    state += GAMMA
    return state, _mix(state)


@step
def skip(state: State, draws: int) -> State:
    """The state after that many draws."""
    return state + GAMMA * np.uint64(draws)


@step
def below(bits: np.uint64, bound: int) -> int:
    """A number from 0 to `bound` − 1, from the high half of the bits."""
    return np.int64(((bits >> HALF) * np.uint64(bound)) >> HALF)  # type: ignore[return-value]


@step
def two_places(bits: np.uint64, shuffled: int) -> tuple[int, int]:
    """Where the next two items go when `shuffled` items are shuffled already.

    Each place scales 32 bits, which is uneven by at most one part in 2³² ÷ the number of items.
    """
    first = ((bits & LOW_HALF) * np.uint64(shuffled + 1)) >> HALF
    second = ((bits >> HALF) * np.uint64(shuffled + 2)) >> HALF
    return np.int64(first), np.int64(second)  # type: ignore[return-value]


@step
def insert(items: NDArray[np.uint8], end: int, place: int, item: np.uint8) -> None:
    """One move of the inside-out Fisher–Yates shuffle: what lay at `place` goes to `end`."""
    items[np.uint64(end)] = items[np.uint64(place)]
    items[np.uint64(place)] = item


@step
def shuffle(state: State, items: NDArray[np.uint8]) -> State:
    """Shuffle in place, from the front, with one draw for every two items."""
    for at in range(0, len(items), 2):
        state, bits = draw(state)
        first, second = two_places(bits, at)
        insert(items, at, first, items[np.uint64(at)])
        if at + 1 < len(items):
            insert(items, at + 1, second, items[np.uint64(at + 1)])
    return state

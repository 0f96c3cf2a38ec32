"""Small sets as the bits of a number, and random choices among them."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from balance.games.pit.kernel.state import PitState
from balance.kernels.compiling import step
from balance.kernels.splitmix import draw

CHANCE_BITS = 20  # so one draw makes three choices, each uneven by a few parts in a million
CHANCE_MASK = (1 << CHANCE_BITS) - 1


@intrinsic  # type: ignore[untyped-decorator]
def count_bits(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _, builder, __, given: builder.ctpop(given[0])


@step
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. The compiler turns this into one instruction."""
    position: int = count_bits(~bits & (bits - 1))
    return position


@step
def roll(state: PitState) -> int:
    """Random bits for three choices. Shift by CHANCE_BITS to get to the next."""
    state.random, bits = draw(state.random)
    return np.int64(bits >> np.uint64(1))  # type: ignore[return-value]


@step
def below(chance: int, limit: int) -> int:
    return (chance & CHANCE_MASK) * limit >> CHANCE_BITS


@step
def any_bit(bits: int, chance: int) -> int:
    """The position of one of the set bits, at random."""
    skipped = below(chance, count_bits(bits))
    # The first few go without a branch, which the processor could not predict.
    for passed in range(3):
        bits &= bits - (skipped > passed)
    for _ in range(3, skipped):
        bits &= bits - 1
    return lowest_bit(bits)

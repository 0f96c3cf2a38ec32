"""Choosing among the offers of the last two cycles, as `basic` and the collectors do.

A set of numbers has a byte for each, all ones or all zeros, so that it can mask a cycle's calls.
"""

from balance.games.pit.kernel.bits import any_bit
from balance.games.pit.kernel.state import RECENT, PitState
from balance.kernels.compiling import step

EACH_NUMBER = 0x01010101
CYCLE_BITS = 32


@step
def number_byte(number: int, included: bool) -> int:
    return 0xFF * included << 8 * (number - 1)


@step
def fresh_offers(state: PitState, seat: int) -> int:
    """What the seat heard and has not answered: 32 bits for the last cycle, then the one before."""
    return _heard(state, seat, 1) | _heard(state, seat, 2) << CYCLE_BITS


@step
def _heard(state: PitState, seat: int, ago: int) -> int:
    slot = state.cycle - ago & RECENT - 1
    offers: int = (state.unanswered[slot] >> 8 * seat & 0xFF) * EACH_NUMBER & state.calls[slot]
    return offers


@step
def with_numbers(offers: int, numbers: int) -> int:
    return offers & (numbers | numbers << CYCLE_BITS)


@step
def answer_any(state: PitState, seat: int, offers: int, chance: int) -> tuple[int, int]:
    """The caller and number of one of the offers, which now counts as answered."""
    position = any_bit(offers, chance)
    caller, ago = position & 7, 1 + position // CYCLE_BITS
    state.unanswered[state.cycle - ago & RECENT - 1] &= ~(1 << 8 * seat + caller)
    return caller, 1 + (position >> 3 & 3)

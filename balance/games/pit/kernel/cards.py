"""Any cards as one number, with four bits to count each kind, so that a trade is two additions.

Kinds 0 to 7 are the design's `commodities`, dearest first; then come the Bull and the Bear. A set
of groups has the lowest of the four bits set for each kind in it, so n cards of a group are n
times its bit.
"""

from collections.abc import Mapping

from balance.games.pit.design import (
    BEAR_NAME,
    BULL_NAME,
    MOST_PLAYERS,
    MOST_TRADED,
    SET_SIZE,
    PitDesign,
)
from balance.games.pit.kernel.bits import count_bits, lowest_bit
from balance.kernels.compiling import step

KIND_BITS, COUNT_MASK = 4, 0xF
BULL_KIND, BEAR_KIND = MOST_PLAYERS, MOST_PLAYERS + 1
BULL, BEAR = 1 << KIND_BITS * BULL_KIND, 1 << KIND_BITS * BEAR_KIND
COMMODITIES = 0x11111111
EVERY_KIND = COMMODITIES | BULL | BEAR


def kinds(design: PitDesign) -> dict[str, int]:
    """The kind of each card in the deck, by name."""
    named = {name: kind for kind, (name, _) in enumerate(design.commodities)}
    return named | ({BULL_NAME: BULL_KIND, BEAR_NAME: BEAR_KIND} if design.bull_bear else {})


def packed(counts: Mapping[str, int], kinds: Mapping[str, int]) -> int:
    """A hand as one integer. No count may be above 15."""
    return sum(count << KIND_BITS * kinds[name] for name, count in counts.items())


def unpacked(cards: int, kinds: Mapping[str, int]) -> dict[str, int]:
    counts = {name: int(cards) >> KIND_BITS * kind & COUNT_MASK for name, kind in kinds.items()}
    return {name: count for name, count in counts.items() if count}


@step
def groups(cards: int) -> int:
    cards |= cards >> 2
    return (cards | cards >> 1) & EVERY_KIND


@step
def groups_of(cards: int, size: int) -> int:
    """The commodities of which there are exactly that many."""
    return ~groups(cards ^ size * COMMODITIES) & COMMODITIES


@step
def group_size(cards: int, position: int) -> int:
    return cards >> position & COUNT_MASK


@step
def of_kind(cards: int, kind: int) -> int:
    return group_size(cards, KIND_BITS * kind)


@step
def count_cards(cards: int) -> int:
    total = 0
    for bit in range(KIND_BITS):
        total += count_bits(cards & EVERY_KIND << bit) << bit
    return total


@step
def holds(hand: int, cards: int) -> bool:
    """Where there are too few of a kind, subtracting borrows from the next."""
    return not (hand ^ cards ^ (hand - cards)) & EVERY_KIND << KIND_BITS


@step
def is_tradable(cards: int, number: int) -> bool:
    return (
        1 <= number <= MOST_TRADED
        and 0 < cards < BEAR << KIND_BITS
        and count_cards(cards) == number
        and count_bits(groups(cards) & COMMODITIES) <= 1
    )


@step
def can_win(hand: int) -> bool:
    with_bull = hand + (COMMODITIES if hand & BULL else 0)
    # Of the counts up to ten, only nine and ten have the top bit and one of the lowest two.
    return ((with_bull >> 3 & (with_bull | with_bull >> 1) & COMMODITIES) != 0) & (not hand & BEAR)


@step
def cornered(hand: int) -> tuple[int, bool]:
    """The commodity that a winning hand has, and whether it scores double."""
    position = lowest_bit(hand >> 3 & COMMODITIES)
    return position // KIND_BITS, group_size(hand, position) == SET_SIZE and (hand & BULL) != 0


@step
def largest_groups(cards: int) -> int:
    """The commodities of which there are most, found from the top bit of their counts down."""
    largest = COMMODITIES
    for bit in range(KIND_BITS - 1, -1, -1):
        larger = largest & cards >> bit
        largest = larger if larger else largest
    return largest

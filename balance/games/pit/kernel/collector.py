"""The `collector`, and its two variants: the `caller` and the `answerer`."""

from balance.games.pit.design import MOST_TRADED, SET_SIZE
from balance.games.pit.kernel.actions import enter, is_open
from balance.games.pit.kernel.answering import (
    EACH_NUMBER,
    answer_any,
    fresh_offers,
    number_byte,
    with_numbers,
)
from balance.games.pit.kernel.bits import CHANCE_BITS, any_bit, below, lowest_bit, roll
from balance.games.pit.kernel.cards import (
    BEAR,
    BULL,
    COUNT_MASK,
    can_win,
    group_size,
    groups_of,
    largest_groups,
)
from balance.games.pit.kernel.state import ANSWERER, CALLER, NOBODY, OFFER, RESPOND, RING, PitState
from balance.kernels.compiling import step

PASSES_ONE_IN = 10  # without that, tables fall into lockstep
CALLER_RESPONDS_ONE_IN = 5
ANSWERER_OFFERS_ONE_IN = 10
PATIENCE = 10  # cycles without a trade, before it will cut a group


@step
def collector_acts(state: PitState, seat: int, style: int) -> None:
    chance = roll(state)
    if not below(chance, PASSES_ONE_IN):
        return
    if can_win(state.hands[seat]):
        enter(state, seat, RING, 0, NOBODY, 0)
        return
    quirk, chance = chance >> CHANCE_BITS, chance >> 2 * CHANCE_BITS
    spare = _spare(state.hands[seat])
    matchable = _matchable(spare, _cuts(state, seat))
    offers = with_numbers(fresh_offers(state, seat), matchable)
    if (offers != 0) & ((style != CALLER) | (not below(quirk, CALLER_RESPONDS_ONE_IN))):
        caller, number = answer_any(state, seat, offers, chance)
        enter(state, seat, RESPOND, number, caller, collector_match(state, seat, number))
    elif (matchable != 0) & ((style != ANSWERER) | (not below(quirk, ANSWERER_OFFERS_ONE_IN))):
        unopened = 0
        for number in range(1, MOST_TRADED + 1):
            unopened |= number_byte(number, not is_open(state, seat, number))
        numbers = matchable & unopened if matchable & unopened else matchable
        enter(state, seat, OFFER, 1 + (any_bit(numbers & EACH_NUMBER, chance) >> 3), NOBODY, 0)


@step
def collector_match(state: PitState, seat: int, number: int) -> int:
    """The cards that it gives, or none."""
    spare = _spare(state.hands[seat])
    sizes = _sizes(spare, _cuts(state, seat))
    for odd_cards, count in ((BEAR, 1), (BULL | BEAR, 2), (0, 0), (BULL, 1)):
        size = number - count
        if spare & odd_cards == odd_cards and size >= 0 and sizes >> size & 1:
            return odd_cards + _cut(spare, size, roll(state))
    return 0


@step
def _cuts(state: PitState, seat: int) -> bool:
    impatient: bool = state.cycle - state.traded_at[seat] >= PATIENCE
    return impatient


@step
def _spare(hand: int) -> int:
    kept = lowest_bit(largest_groups(hand))
    return hand & ~(COUNT_MASK << kept | BULL * (group_size(hand, kept) >= SET_SIZE - 1))


@step
def _sizes(spare: int, cuts: bool) -> int:
    """A bit for each number of cards of one commodity that it would give, from 0 up."""
    sizes = 1
    for size in range(1, MOST_TRADED + 2):  # beside a group as large, none has more than five
        sizes |= ((2 << size) - 1 if cuts else 1 << size) * (groups_of(spare, size) != 0)
    return sizes


@step
def _matchable(spare: int, cuts: bool) -> int:
    sizes = _sizes(spare, cuts)
    sizes |= sizes << ((spare & BULL) != 0)
    sizes |= sizes << ((spare & BEAR) != 0)
    numbers = 0
    for number in range(1, MOST_TRADED + 1):
        numbers |= number_byte(number, (sizes >> number & 1) != 0)
    return numbers


@step
def _cut(spare: int, size: int, chance: int) -> int:
    """Take `size` cards from the smallest group that has enough."""
    if not size:
        return 0
    enough = size
    while not groups_of(spare, enough):
        enough += 1
    return size << any_bit(groups_of(spare, enough), chance)

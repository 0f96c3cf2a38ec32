"""The `basic` player. It is the yardstick, so it stays exactly this weak."""

from balance.games.pit.design import MOST_TRADED
from balance.games.pit.kernel.actions import enter, is_open
from balance.games.pit.kernel.answering import answer_any, fresh_offers, number_byte, with_numbers
from balance.games.pit.kernel.bits import CHANCE_BITS, any_bit, below, roll
from balance.games.pit.kernel.cards import BEAR, BULL, can_win, group_size, groups_of
from balance.games.pit.kernel.state import NOBODY, OFFER, RESPOND, RING, PitState
from balance.kernels.compiling import step

PASSES_ONE_IN = 5


@step
def basic_acts(state: PitState, seat: int) -> None:
    hand, chance = state.hands[seat], roll(state)
    if not below(chance, PASSES_ONE_IN):
        return
    if can_win(hand):
        enter(state, seat, RING, 0, NOBODY, 0)
        return
    chance >>= CHANCE_BITS
    matchable = offerable = 0
    for size in range(1, MOST_TRADED + 1):
        matchable |= number_byte(size, _fitting(hand, size) != 0)
        offerable |= _whole_groups(hand, size) * (not is_open(state, seat, size))
    offers = with_numbers(fresh_offers(state, seat), matchable)
    if offers:
        caller, number = answer_any(state, seat, offers, chance)
        enter(
            state, seat, RESPOND, number, caller, basic_match(hand, number, chance >> CHANCE_BITS)
        )
    elif offerable:
        enter(state, seat, OFFER, group_size(hand, any_bit(offerable, chance)), NOBODY, 0)


@step
def basic_match(hand: int, number: int, chance: int) -> int:
    """The cards that it gives, or none."""
    fitting = _fitting(hand, number)
    if not fitting:
        return 0
    position = any_bit(fitting, chance)
    size = group_size(hand, position)
    one_more = BULL if hand & BULL else BEAR
    return (
        (size << position) + one_more * (number - size == 1) + (BULL | BEAR) * (number - size == 2)
    )


@step
def _whole_groups(hand: int, size: int) -> int:
    return groups_of(hand, size) | (hand & (BULL | BEAR)) * (size == 1)


@step
def _fitting(hand: int, number: int) -> int:
    """The groups that make up the number, alone or with the Bull and the Bear."""
    odd_cards = hand & (BULL | BEAR)
    return (
        _whole_groups(hand, number)
        | groups_of(hand, number - 1) * ((number > 1) & (odd_cards != 0))
        | groups_of(hand, number - 2) * ((number > 2) & (odd_cards == BULL | BEAR))
    )

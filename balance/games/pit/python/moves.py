"""From what a Python player returns to the kernel's numbers, and back into words.

This runs for every move. So classes are tested with `isinstance`, which is quicker than `match`,
and the usual ones before the abstract ones.
"""

import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, partial
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

from balance.games.pit.design import MOST_PLAYERS, MOST_TRADED
from balance.games.pit.kernel.cards import packed, unpacked
from balance.games.pit.kernel.state import NOBODY, OFFER, PASS, RESPOND, RING
from balance.games.pit.python.player import Call, Offer, Response, Ring

NONSENSE = -1  # as a kind of action or as cards; the kernel refuses it and counts it
FIRST_KINDS = 0xFFFF  # of a hand

Kinds = Mapping[str, int]


class Action(NamedTuple):
    """A move as the kernel takes it. A confirmation is a response to the responder."""

    kind: int
    number: int = 0
    other: int = NOBODY
    cards: int = 0
    fault: str = ""  # what was returned, if the numbers cannot say it


PASSING = Action(PASS)
_offering, _responding = cache(partial(Action, OFFER)), cache(partial(Action, RESPOND))


class CardNames:
    """The cards of one deck, by name. It remembers what it has worked out."""

    def __init__(self, kinds: Kinds) -> None:
        self.single = {name: packed({name: 1}, kinds) for name in kinds}
        self.listed = cache(lambda cards: tuple(Counter(unpacked(cards, kinds)).elements()))
        self._counted = cache(lambda cards: unpacked(cards, kinds))

    def counted(self, hand: int) -> dict[str, int]:
        """A packed hand's counts by name. It goes by halves, which are few enough to cache."""
        return self._counted(hand & FIRST_KINDS) | self._counted(hand & ~FIRST_KINDS)


def action_of(move: object, names: CardNames) -> Action:
    if move is None:
        return PASSING
    if isinstance(move, Call):
        if number := _within(move.number, MOST_TRADED):
            return _offering(number)
        return _nonsense(f"it offered {reprlib.repr(move.number)}, not 1 to {MOST_TRADED} cards")
    if isinstance(move, Response):
        offer = move.offer
        if (
            isinstance(offer, Offer)
            and (caller := _within(offer.caller, MOST_PLAYERS))
            and (number := _within(offer.number, MOST_TRADED))
        ):
            return giving(move.cards, number, caller - 1, names)
        return _nonsense(f"it responded to {reprlib.repr(offer)}, which is not an offer")
    if isinstance(move, Ring):
        return Action(RING)
    return _nonsense(f"act returned {reprlib.repr(move)}, which is not a move")


def giving(cards: Any, number: int, other: int, names: CardNames) -> Action:
    if type(cards) is not list or len(cards) > MOST_TRADED:
        if not isinstance(cards, Iterable) or isinstance(cards, str | Mapping):
            return _not_cards(cards)
        cards = list(islice(cards, MOST_TRADED + 1))
    given, single = 0, names.single
    for name in cards:
        if not isinstance(name, str) or name not in single:
            return _not_cards(cards)
        given += single[name]
    return _responding(number, other, given) if given else _not_cards(cards)


def in_words(illegal: Action, hand: int, kinds: Kinds) -> str:
    def cards(some: int) -> str:
        return ", ".join(f"{count} {name}" for name, count in unpacked(some, kinds).items())

    return illegal.fault or (
        f"it gave {cards(illegal.cards)} in a trade of {illegal.number} "
        f"with seat {illegal.other + 1}, and held {cards(hand)}"
    )


def _within(number: Any, most: int) -> int:
    """The number, or 0 unless it is a whole one from 1 to `most`."""
    if type(number) is not int:
        number = int(number) if isinstance(number, Integral) else 0
    return number if 1 <= number <= most else 0


def _not_cards(cards: object) -> Action:
    return _nonsense(f"it gave {reprlib.repr(cards)}, which is not a list of cards' names")


def _nonsense(fault: str) -> Action:
    return Action(NONSENSE, cards=NONSENSE, fault=fault)

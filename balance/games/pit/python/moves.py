"""From what a Python player returns to the kernel's numbers, and back into words."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Integral
from typing import NamedTuple

from balance.games.pit.design import MOST_PLAYERS, MOST_TRADED
from balance.games.pit.kernel.cards import packed, unpacked
from balance.games.pit.kernel.state import NOBODY, OFFER, PASS, RESPOND, RING
from balance.games.pit.python.player import Call, Offer, Response, Ring

NONSENSE = -1  # as a kind of action or as cards; the kernel refuses it and counts it

Kinds = Mapping[str, int]


class Action(NamedTuple):
    """As the kernel takes it. A confirmation is a response to the responder."""

    kind: int
    number: int = 0
    other: int = NOBODY
    cards: int = 0
    fault: str = ""  # what was returned, if the numbers cannot say it


PASSING = Action(PASS)


def action_of(move: object, kinds: Kinds) -> Action:
    match move:
        case None:
            return PASSING
        case Ring():
            return Action(RING)
        case Call(number) if _within(number, MOST_TRADED):
            return Action(OFFER, int(number))
        case Call(number):
            return _nonsense(f"it offered {reprlib.repr(number)}, not 1 to {MOST_TRADED} cards")
        case Response(Offer(caller, number), cards) if _within(caller, MOST_PLAYERS) and _within(
            number, MOST_TRADED
        ):
            return giving(cards, int(number), int(caller) - 1, kinds)
        case Response(offer):
            return _nonsense(f"it responded to {reprlib.repr(offer)}, which is not an offer")
    return _nonsense(f"act returned {reprlib.repr(move)}, which is not a move")


def giving(cards: object, number: int, other: int, kinds: Kinds) -> Action:
    if isinstance(cards, Iterable) and not isinstance(cards, str | Mapping):
        cards = names = list(islice(cards, MOST_TRADED + 1))
        if names and all(isinstance(name, str) and name in kinds for name in names):
            return Action(RESPOND, number, other, packed(Counter(names), kinds))
    return _nonsense(f"it gave {reprlib.repr(cards)}, which is not a list of cards' names")


def named(cards: int, kinds: Kinds) -> tuple[str, ...]:
    return tuple(Counter(unpacked(cards, kinds)).elements()) if cards else ()


def in_words(illegal: Action, hand: int, kinds: Kinds) -> str:
    def cards(some: int) -> str:
        return ", ".join(f"{count} {name}" for name, count in unpacked(some, kinds).items())

    return illegal.fault or (
        f"it gave {cards(illegal.cards)} in a trade of {illegal.number} "
        f"with seat {illegal.other + 1}, and held {cards(hand)}"
    )


def _within(number: object, most: int) -> bool:
    return isinstance(number, int | Integral) and 1 <= int(number) <= most


def _nonsense(fault: str) -> Action:
    return Action(NONSENSE, cards=NONSENSE, fault=fault)

"""Hands that a user names card by card, in place of the deck and the deal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from balance.base.errors import InputError, unknown
from balance.games.war.design import MOST_CARDS, MOST_PLAYERS, WarDesign, ladder
from balance.games.war.ranks import STANDARD_RANKS
from balance.model.replay import NamedHands


def read_hands(design: WarDesign, named: NamedHands) -> tuple[WarDesign, list[list[int]]]:
    """The design with these cards as its deck, and the hands as its types' numbers."""
    if not 2 <= len(named) <= MOST_PLAYERS:
        raise InputError(f"give one for each of 2 to {MOST_PLAYERS} seats, not {len(named)}")
    if (cards := sum(map(len, named))) > MOST_CARDS:
        raise InputError(f"a deck has at most {MOST_CARDS:,} cards, not {cards:,}")
    if design.ranked and design.types == tuple(r for r in STANDARD_RANKS if r in design.types):
        design = replace(design, types=STANDARD_RANKS, beats=ladder(len(STANDARD_RANKS)))
    hands = [_hand(design, names, f"seat {seat}") for seat, names in enumerate(named, 1)]
    copies = Counter(card for hand in hands for card in hand)
    counts = tuple(copies[card] for card in range(len(design.types)))
    return replace(design, counts=counts, players=len(hands), dealt=()), hands


def _hand(design: WarDesign, names: Sequence[str], seat: str) -> list[int]:
    if not names:
        raise InputError("a hand needs at least one card", seat)
    return [_card(design, name, seat) for name in names]


def _card(design: WarDesign, name: str, seat: str) -> int:
    if name in design.types:
        return design.types.index(name)
    alike = [at for at, each in enumerate(design.types) if each.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown("rank" if design.ranked else "type", name, design.types, seat)
    return alike[0]

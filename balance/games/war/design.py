"""A design of War: the deck, what beats what, and the house rules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Final, Literal

from balance.model.game import Design

MOST_CARDS = 1_000
MOST_TYPES = 128
MOST_PLAYERS = 6
MOST_WAR_SIZE = MOST_CARDS
MOST_TURNS = 1_000_000

STANDARD_RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
JOKER = "Joker"
BY_RANK: Final = "rank"  # the war size that follows the tied cards
PICTURE_VALUES = {
    **dict.fromkeys(["j", "q", "k", "jack", "queen", "king"], 10),
    **dict.fromkeys(["a", "ace", "joker"], 11),
}

Upset = tuple[str, str]  # a rank, and the higher one that it beats


class Pickup(StrEnum):
    TABLE_ORDER = "table-order"
    SEAT_ORDER = "seat-order"
    WINNER_FIRST = "winner-first"
    LOSER_FIRST = "loser-first"
    NEWEST_FIRST = "newest-first"
    SHUFFLED = "shuffled"
    RESERVE = "reserve"

    @property
    def is_fixed(self) -> bool:
        """Whether nothing is shuffled after the deal, so that a game can loop for ever."""
        return self not in (Pickup.SHUFFLED, Pickup.RESERVE)


class ShortWar(StrEnum):
    LOSE = "lose"
    SHORTEN = "shorten"
    LAST_CARD = "last-card"


class LastCardTie(StrEnum):
    LOSE = "lose"
    STALEMATE = "stalemate"


class Deal(StrEnum):
    ALL = "all"
    EVEN = "even"


@dataclass(frozen=True)
class WarDesign(Design):
    """A deck and its rules. Types are referred to by their position in `types`."""

    types: tuple[str, ...]
    counts: tuple[int, ...]
    beats: frozenset[tuple[int, int]]  # (winner, loser)
    war_size: int | Literal["rank"]
    pickup: Pickup
    ranked: bool = False  # classic War: `beats` is the ladder, low to high, but for upsets
    players: int = 2
    short_war: ShortWar = ShortWar.LOSE
    last_card_tie: LastCardTie = LastCardTie.LOSE
    deal: Deal = Deal.ALL
    dealt: tuple[tuple[int, ...], ...] = ()  # empty, or for each seat its sure cards by type
    max_turns: int = 10_000
    seconds_per_turn: float = 5
    hand_sizes: tuple[int, ...] = ()  # empty for a deal that is as even as can be
    has_jokers: bool = False  # they are the last of `types`

    @property
    def cards(self) -> int:
        return sum(self.counts)

    @property
    def jokers(self) -> int:
        return self.counts[-1] if self.has_jokers else 0

    @property
    def counts_but_jokers(self) -> dict[str, int]:
        types = self.types[:-1] if self.has_jokers else self.types
        return dict(zip(types, self.counts, strict=False))

    @property
    def upsets(self) -> list[Upset]:
        pairs = sorted(pair for pair in self.beats if pair[0] < pair[1]) if self.ranked else []
        return [(self.types[winner], self.types[loser]) for winner, loser in pairs]

    @property
    def war_sizes(self) -> tuple[int, ...]:
        """How many cards go face down when each type ties."""
        if self.war_size == BY_RANK:
            return tuple(face_value(name) or 0 for name in self.types)
        return (self.war_size,) * len(self.types)

    @property
    def decisive_share(self) -> float:
        """The chance that two cards drawn from the deck do not tie."""
        pairs = sum(self.counts[winner] * self.counts[loser] for winner, loser in self.beats)
        return 2 * pairs / max(1, self.cards * (self.cards - 1))

    @property
    def shares(self) -> tuple[int, ...]:
        """How many cards each seat starts with."""
        if self.hand_sizes:
            return self.hand_sizes
        each, odd = divmod(self.cards, self.players)
        dealt_odd = odd if self.deal is Deal.ALL else 0
        return tuple(each + (seat < dealt_odd) for seat in range(self.players))


def ladder(ranks: int) -> frozenset[tuple[int, int]]:
    """Classic War's beats table: each rank beats every lower one."""
    return frozenset((high, low) for high in range(ranks) for low in range(high))


def restacked(
    design: WarDesign, ranks: Mapping[str, int], jokers: int, upsets: Iterable[Upset]
) -> WarDesign:
    """Classic War with another ladder. A rank that goes takes its upsets and sure cards with it."""
    counts = {**ranks, JOKER: jokers} if jokers else ranks
    place = {name: at for at, name in enumerate(counts)}
    turned = {(place[low], place[high]) for low, high in upsets if {low, high} <= place.keys()}
    hands = (dict(zip(design.types, hand, strict=True)) for hand in design.dealt)
    return replace(
        design,
        types=tuple(counts),
        counts=tuple(counts.values()),
        beats=ladder(len(counts)) - {(high, low) for low, high in turned} | turned,
        dealt=tuple(tuple(hand.get(name, 0) for name in counts) for hand in hands),
        has_jokers=jokers > 0,
    )


def face_value(rank: str) -> int | None:
    """The number that a card shows, if its name tells."""
    return int(rank) if re.fullmatch("[0-9]{1,3}", rank) else PICTURE_VALUES.get(rank.casefold())


def rank_names(ranks: int) -> tuple[str, ...]:
    """The top ranks of a standard deck, low to high. A longer ladder is numbered from 1."""
    if ranks > len(STANDARD_RANKS):
        return tuple(str(rank) for rank in range(1, ranks + 1))
    return STANDARD_RANKS[len(STANDARD_RANKS) - ranks :]

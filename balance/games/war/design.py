"""A design of War: the deck, what beats what, and the house rules."""

from dataclasses import dataclass
from enum import StrEnum

MOST_CARDS = 1_000
MOST_TYPES = 128
MOST_PLAYERS = 6
MOST_WAR_SIZE = MOST_CARDS
MOST_TURNS = 1_000_000

STANDARD_RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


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
        """With no shuffling after the deal, a game can loop for ever."""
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
class WarDesign:
    """Types are referred to by their position in `types`."""

    types: tuple[str, ...]
    counts: tuple[int, ...]
    beats: frozenset[tuple[int, int]]  # (winner, loser)
    war_size: int
    pickup: Pickup
    ranked: bool = False  # classic War: `beats` is the ladder, low to high
    players: int = 2
    short_war: ShortWar = ShortWar.LOSE
    last_card_tie: LastCardTie = LastCardTie.LOSE
    deal: Deal = Deal.ALL
    dealt: tuple[tuple[int, ...], ...] = ()  # empty, or for each seat its sure cards by type
    max_turns: int = 10_000
    seconds_per_turn: float = 5

    @property
    def cards(self) -> int:
        return sum(self.counts)

    @property
    def decisive_share(self) -> float:
        """The chance that two cards drawn from the deck do not tie."""
        pairs = sum(self.counts[winner] * self.counts[loser] for winner, loser in self.beats)
        return 2 * pairs / max(1, self.cards * (self.cards - 1))

    @property
    def shares(self) -> tuple[int, ...]:
        """How many cards each seat starts with."""
        each, odd = divmod(self.cards, self.players)
        dealt_odd = odd if self.deal is Deal.ALL else 0
        return tuple(each + (seat < dealt_odd) for seat in range(self.players))


def ladder(ranks: int) -> frozenset[tuple[int, int]]:
    """Classic War's beats table: each rank beats every lower one."""
    return frozenset((high, low) for high in range(ranks) for low in range(high))


def rank_names(ranks: int) -> tuple[str, ...]:
    """The top ranks of a standard deck, low to high. A longer ladder is numbered from 1."""
    if ranks > len(STANDARD_RANKS):
        return tuple(str(rank) for rank in range(1, ranks + 1))
    return STANDARD_RANKS[len(STANDARD_RANKS) - ranks :]

"""The cards and the rules in a game's box, for exports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from balance.sheets.cards.sheet import Stat


@dataclass(frozen=True)
class CardStat:
    """A cell of a card's row."""

    heading: str
    value: Stat
    text: str  # as it is printed: "+2"


@dataclass(frozen=True)
class Card:
    """One kind of card, and how many of it the box holds."""

    name: str
    qty: int
    beats: tuple[str, ...] = ()
    loses_to: tuple[str, ...] = ()
    points: int | None = None  # what it scores, in a game with scores
    sheet: str | None = None  # its name in `SHEETS`, for a row of a designer's sheet
    stats: tuple[CardStat, ...] = ()
    rank: str = ""  # as its corner shows it, in a game with ranks

    @property
    def key(self) -> str:
        """Two sheets may each have a row of one name."""
        return f"{self.sheet}.{self.name}" if self.sheet else self.name


CardSet: TypeAlias = Sequence[Card]
RuleSheet: TypeAlias = Mapping[str, Sequence[str]]  # sentences under headings

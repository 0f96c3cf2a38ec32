"""The cards and the rules in a game's box, for exports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar, runtime_checkable

from balance.sheets.card_sheet import Stat, TunedSheet

D_contra = TypeVar("D_contra", contravariant=True)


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


@runtime_checkable
class HasCards(Protocol[D_contra]):
    """The ability to list a design's cards."""

    def cards(self, design: D_contra) -> CardSet: ...


@runtime_checkable
class HasRuleSheet(Protocol[D_contra]):
    """The ability to tell players how a design is played."""

    def rule_sheet(self, design: D_contra) -> RuleSheet: ...


@runtime_checkable
class HasSheets(Protocol[D_contra]):
    """A game whose cards may come from the designer's own sheets."""

    def sheets(self, design: D_contra) -> Mapping[str, TunedSheet]:
        """By their names in `SHEETS`. It may be empty."""

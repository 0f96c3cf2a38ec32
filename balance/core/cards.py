"""The cards in a game's box, for exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar, runtime_checkable

D_contra = TypeVar("D_contra", contravariant=True)


@dataclass(frozen=True)
class Card:
    """One kind of card, and how many of it the box holds."""

    name: str
    qty: int
    beats: tuple[str, ...] = ()
    loses_to: tuple[str, ...] = ()


CardSet: TypeAlias = Sequence[Card]


@runtime_checkable
class HasCards(Protocol[D_contra]):
    """The ability to list a design's cards."""

    def cards(self, design: D_contra) -> CardSet: ...

"""A design of War as the cards in its box."""

from balance.core.cards import Card
from balance.games.war.design import WarDesign


def war_cards(design: WarDesign) -> list[Card]:
    """A type with no cards is not in the box, so no other card mentions it."""
    boxed = {
        position: name for position, name in enumerate(design.types) if design.counts[position]
    }
    return [
        Card(
            name,
            design.counts[own],
            beats=tuple(boxed[other] for other in boxed if (own, other) in design.beats),
            loses_to=tuple(boxed[other] for other in boxed if (other, own) in design.beats),
        )
        for own, name in boxed.items()
    ]

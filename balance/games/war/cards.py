"""A design of War as it comes in a box: the cards, and the sheet of rules."""

from balance.base.words import counted, listed
from balance.games.war.design import Deal, LastCardTie, WarDesign
from balance.games.war.notes import PICKUPS, war_rule
from balance.model.cards import Card, RuleSheet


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


def rule_sheet(design: WarDesign) -> RuleSheet:
    return {
        "The deal": _deal(design),
        "A turn": [
            "Each player turns up their top card.",
            *_comparison(design),
            f"{PICKUPS[design.pickup]}.",
        ],
        "A tie": [
            war_rule(design),
            "Go on until a turn has a winner, who takes everything on the table.",
            "If your last card ties, you lose."
            if design.last_card_tie is LastCardTie.LOSE
            else "With two players in, a tie on one's last card ends the game with no result.",
        ],
        "Winning": [
            "A player with no cards is out, and the last one in wins.",
            "If the last players go out together, it is a draw.",
        ],
    }


def _deal(design: WarDesign) -> list[str]:
    sentences = []
    for seat, counts in enumerate(design.dealt, 1):
        sure = [f"{n} × {name}" for name, n in zip(design.types, counts, strict=True) if n]
        if sure:
            sentences.append(f"Seat {seat} starts with {listed(sure)}, as part of its share.")
    each, odd = divmod(design.cards, design.players)
    sentences.append(
        f"Shuffle and deal face down until each of {design.players} players has "
        f"{counted(each, 'card')}."
    )
    if odd:
        fate = "Deal on from seat 1 with" if design.deal is Deal.ALL else "Set aside"
        sentences.append(f"{fate} the {counted(odd, 'card')} left over.")
    if design.dealt:
        sentences.append("Shuffle each hand.")
    return sentences


def _comparison(design: WarDesign) -> list[str]:
    if design.ranked:
        return ["The highest card takes the table. Players who share the highest card tie."]
    if design.players == 2:
        return ["If one card beats the other, its owner takes both. Any other pair is a tie."]
    return [
        "If just one card is beaten by no other, its owner takes the table.",
        "If several are unbeaten, their owners tie. If none is, everyone ties.",
    ]

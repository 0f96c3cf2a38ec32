"""A design of War in words: its assumptions, warnings, cards and sheet of rules."""

from balance.base.words import counted, listed
from balance.games.war.design import BY_RANK, JOKER, Deal, LastCardTie, Pickup, ShortWar, WarDesign
from balance.model.cards import Card, RuleSheet

PICKUPS = {
    Pickup.TABLE_ORDER: "Won cards go under the hand in the order they were laid",
    Pickup.SEAT_ORDER: "Won cards go under the hand pile by pile, seat 1's first",
    Pickup.WINNER_FIRST: "Won cards go under the hand pile by pile, the winner's first",
    Pickup.LOSER_FIRST: "Won cards go under the hand pile by pile, the winner's last",
    Pickup.NEWEST_FIRST: "Won cards go under the hand newest first, the winner's card leading",
    Pickup.SHUFFLED: "Won cards are shuffled, then go under the hand",
    Pickup.RESERVE: "Won cards go to a reserve pile, shuffled when the hand runs out",
}
SHORT_WARS = {
    ShortWar.LOSE: "a player with too few cards for that loses",
    ShortWar.SHORTEN: "all lay fewer when a hand is too short for that",
    ShortWar.LAST_CARD: "a player with too few cards lays fewer and turns up the last",
}


def assumptions(design: WarDesign) -> list[str]:
    notes = [f"{PICKUPS[design.pickup]} (pickup: {design.pickup}).", _war_rule(design)]
    if design.last_card_tie is LastCardTie.STALEMATE:
        notes.append("A tie on a player's last card leaves the game unfinished.")
    notes += _rank_rules(design)
    if design.hand_sizes:
        notes.append(f"The deal gives {_hand_sizes(design)}.")
    elif design.deal is Deal.EVEN:
        notes.append("Cards left over from an even deal sit the game out.")
    if design.dealt:
        notes.append("Some cards always go to the same seat.")
    seconds = "second" if design.seconds_per_turn == 1 else "seconds"
    notes.append(f"{design.players} players take {design.seconds_per_turn:g} {seconds} a turn.")
    notes.append(f"A game still going after turn {design.max_turns:,} counts as unfinished.")
    return notes


def warnings(design: WarDesign) -> list[str]:
    decisive = {
        each for pair in design.beats if all(design.counts[each] for each in pair) for each in pair
    }
    return [
        f"{name} ties with every card in the deck, so its matchup win rate counts as 50%."
        for index, name in enumerate(design.types)
        if design.counts[index] and index not in decisive
    ]


def _war_rule(design: WarDesign) -> str:
    if not design.war_size:
        return "After a tie the next cards are turned up at once."
    if design.war_size == BY_RANK:
        return f"A tie puts {_by_rank(design)}; {SHORT_WARS[design.short_war]}."
    cards = "card" if design.war_size == 1 else "cards"
    return f"A tie puts {design.war_size} {cards} each face down; {SHORT_WARS[design.short_war]}."


def _by_rank(design: WarDesign) -> str:
    pictures: dict[int, list[str]] = {}
    for name, count, size in zip(design.types, design.counts, design.war_sizes, strict=True):
        if count and not name.isdigit():
            pictures.setdefault(size, []).append(name)
    notes = [f"{size} for {listed(names)}" for size, names in pictures.items()]
    if design.upsets and design.players > 2:
        notes.append("the most, if they differ")
    rule = "as many cards each face down as the tied cards show"
    return f"{rule} ({'; '.join(notes)})" if notes else rule


def _rank_rules(design: WarDesign) -> list[str]:
    rules = ["Jokers are the highest rank."] if design.jokers else []
    if upsets := [f"{winner} beats {loser}" for winner, loser in design.upsets]:
        rules.append(f"The higher rank wins, except that {listed(upsets)}.")
    return rules


def _hand_sizes(design: WarDesign) -> str:
    hands = enumerate(design.hand_sizes, 1)
    return listed([f"{counted(size, 'card')} to seat {seat}" for seat, size in hands])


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
            rank={JOKER: "Jk"}.get(name, name) if design.ranked else "",
        )
        for own, name in boxed.items()
    ]


def rule_sheet(design: WarDesign) -> RuleSheet:
    return {
        "The deal": _deal(design),
        "A turn": [
            "Each player turns up their top card.",
            *_rank_rules(design),
            *_comparison(design),
            f"{PICKUPS[design.pickup]}.",
        ],
        "A tie": [
            _war_rule(design),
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
    if design.hand_sizes:
        in_all = ", counting those" if design.dealt else ""
        sentences.append(f"Shuffle and deal face down {_hand_sizes(design)}{in_all}.")
    else:
        sentences += _even_deal(design)
    if design.dealt:
        sentences.append("Shuffle each hand.")
    return sentences


def _even_deal(design: WarDesign) -> list[str]:
    each, odd = divmod(design.cards, design.players)
    sentences = [
        f"Shuffle and deal face down until each of {design.players} players has "
        f"{counted(each, 'card')}."
    ]
    if odd:
        fate = "Deal on from seat 1 with" if design.deal is Deal.ALL else "Set aside"
        sentences.append(f"{fate} the {counted(odd, 'card')} left over.")
    return sentences


def _comparison(design: WarDesign) -> list[str]:
    if design.ranked and not design.upsets:
        return ["The highest card takes the table. Players who share the highest card tie."]
    if design.players == 2:
        tie = "Cards of one rank tie." if design.ranked else "Any other pair is a tie."
        return [f"If one card beats the other, its owner takes both. {tie}"]
    return [
        "If just one card is beaten by no other, its owner takes the table.",
        "If several are unbeaten, their owners tie. If none is, everyone ties.",
    ]

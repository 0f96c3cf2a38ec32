"""What a reader should know about a design of War before trusting its figures."""

from balance.games.war.design import Deal, LastCardTie, Pickup, ShortWar, WarDesign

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
    notes = [f"{PICKUPS[design.pickup]} (pickup: {design.pickup}).", war_rule(design)]
    if design.last_card_tie is LastCardTie.STALEMATE:
        notes.append("A tie on a player's last card leaves the game unfinished.")
    if design.deal is Deal.EVEN:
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


def war_rule(design: WarDesign) -> str:
    if not design.war_size:
        return "After a tie the next cards are turned up at once."
    cards = "card" if design.war_size == 1 else "cards"
    return f"A tie puts {design.war_size} {cards} each face down; {SHORT_WARS[design.short_war]}."

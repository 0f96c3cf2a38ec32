"""Siege Market, a deck-builder. Attack with five cards, and buy one more with their coins.

The first to deal `goal` damage wins. Its flaw: the Catapult is two coins too cheap.
"""

TITLE = "Siege Market"

SHEETS = {"cards": {"file": "siege_market.csv", "tune": {"cost": {"within": 2, "price": 1}}}}
SETTINGS = {
    "players": 2,
    "seconds_per_turn": 20,
    "learner_training": 20_000,
    "goal": 50,
    "head_start": 5,  # the damage that the last seat starts with. Seats between get their share
}
STRATEGIES = ["smart", "rush", "siege", "raid"]
TARGETS = {"ban_cost.*": {"max": "20%"}, "pick_rate.*": {"max": "90%"}}
GAMES = 2_000

HAND, MOST_TURNS = 5, 400


def rules(settings, table):
    seats = range(1, settings.players + 1)
    cards = settings.cards
    supply = {card: card.qty for card in cards.values() if card.cost is not None}
    decks = {seat: table.deck([cards["Copper"]] * 8 + [cards["Stick"]] * 2) for seat in seats}
    owned = {seat: [] for seat in seats}
    discards = {seat: [] for seat in seats}
    damage = {seat: settings.head_start * (seat - 1) // (len(seats) - 1) for seat in seats}

    for turn in range(MOST_TURNS):
        me = seats[turn % len(seats)]
        played, coins, draws = [], 0, HAND
        while draws and (decks[me] or discards[me]):
            if not decks[me]:
                decks[me], discards[me] = table.deck(discards[me]), []
            played.append(card := decks[me].draw(me))
            coins += card.coins
            damage[me] += card.attack
            draws += card.draws - 1
        table.show(played)
        if damage[me] >= settings.goal:
            return {"winner": me, "turns": turn + 1}

        market = [card for card in supply if supply[card] and card.cost <= coins]
        view = {"damage": damage[me], "round": turn // len(seats), "owned": sorted(owned[me])}
        bought = table.choose(me, [*market, "pass"], **view)
        if bought != "pass":
            supply[bought] -= 1
            owned[me].append(bought)
            discards[me].append(bought)
        discards[me] += played
    return {"unfinished": True}


def smart(options, view, rng):
    """Buys the card that does most, and values coins only at the start."""

    def worth(card):
        return card.attack + 1.2 * card.draws + card.coins * (0.9 if view.damage < 5 else 0.1)

    return max(options[:-1], key=worth, default="pass")


def rush(options, view, rng):
    return first_of(options, "Catapult", "Sword", "Dagger")


def siege(options, view, rng):
    return first_of(options, "Catapult", "Silver", "Dagger")


def raid(options, view, rng):
    return first_of(options, "Ram", "Archer", "Raider", "Scout")


def first_of(options, *wishes):
    return next((name for name in wishes if name in options), "pass")

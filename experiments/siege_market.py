"""Siege Market, a deck-builder. Attack with five cards, and buy one more with their coins.

The first to deal `goal` damage wins. It has two flaws: the Catapult is too cheap, and whoever goes
first has the edge.
"""

from collections import namedtuple

TITLE = "Siege Market"

SETTINGS = {
    "players": 2,
    "seconds_per_turn": 20,
    "learner_training": 20_000,
    "goal": 50,
    # The damage that the last seat starts with. Seats between get their share of it.
    "head_start": {"default": 0, "min": 0, "max": 10, "step": 5, "price": 1},
    "cost": {
        "Dagger": 2,
        "Scout": 2,
        "Silver": 3,
        "Raider": 3,
        "Sword": 4,
        "Archer": 4,
        "Ram": 5,
        "Catapult": {"default": 4, "min": 4, "max": 6},
    },
}
STRATEGIES = ["smart", "rush", "siege", "raid"]
TARGETS = {"seat_gap": {"max": 0.06}, "ban_cost.Catapult": {"max": 0.25}}
GAMES = 2_000

Card = namedtuple("Card", "coins attack draws supply")
CARDS = {
    "Copper": Card(1, 0, 0, 0),
    "Stick": Card(0, 1, 0, 0),
    "Dagger": Card(0, 2, 0, 10),
    "Scout": Card(0, 1, 1, 10),
    "Silver": Card(3, 0, 0, 10),
    "Raider": Card(1, 2, 0, 8),
    "Sword": Card(1, 3, 0, 8),
    "Archer": Card(0, 2, 1, 8),
    "Ram": Card(0, 4, 1, 8),
    "Catapult": Card(0, 6, 0, 8),
}
STARTING_CARDS = ["Copper"] * 8 + ["Stick"] * 2
HAND, MOST_TURNS = 5, 400


def rules(settings, table):
    seats = range(1, settings.players + 1)
    supply = {name: CARDS[name].supply for name in settings.cost}
    decks = {seat: table.deck(STARTING_CARDS) for seat in seats}
    discards = {seat: [] for seat in seats}
    damage = {seat: settings.head_start * (seat - 1) // (len(seats) - 1) for seat in seats}

    for turn in range(MOST_TURNS):
        me = seats[turn % len(seats)]
        played, coins, draws = [], 0, HAND
        while draws and (decks[me] or discards[me]):
            if not decks[me]:
                decks[me], discards[me] = table.deck(discards[me]), []
            played.append(decks[me].draw(me))
            card = CARDS[played[-1]]
            coins += card.coins
            damage[me] += card.attack
            draws += card.draws - 1
        table.show(played)
        if damage[me] >= settings.goal:
            return {"winner": me, "turns": turn + 1}

        market = [name for name in supply if supply[name] and settings.cost[name] <= coins]
        bought = table.choose(me, [*market, "pass"], damage=damage[me], round=turn // len(seats))
        if bought != "pass":
            supply[bought] -= 1
            discards[me].append(bought)
        discards[me] += played
    return {"unfinished": True}


def smart(options, view, rng):
    """Buys the card that does most, and values coins only at the start."""

    def worth(name):
        card = CARDS[name]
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

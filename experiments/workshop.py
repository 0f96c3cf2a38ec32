"""Workshop: two inventors race to 30 points, each with a deck of 12 cards in at most two colours.

A machine scores every turn, a gadget scores once, a spanner breaks the rival's best machine, and a
battery gives more energy. The Flywheel and the Spring are weak apart, and far too strong together.
"""

TITLE = "Workshop"
SHEETS = {
    "pool": {
        "file": "workshop_pool.csv",
        "tune": {"cost": {"within": 2, "min": 1}, "power": {"within": 6, "min": 0, "price": 1}},
    },
    "decks": {"file": "workshop_decks.csv", "decks_of": "pool", "size": 12, "copies": 2},
}
FACTIONS = "decks"
SETTINGS = {"lineup": "dearest", "learner_training": 15_000, "seconds_per_turn": 30}
STRATEGIES = ["dearest"]
TARGETS = {"combo_gain": {"max": "20%"}}
GAMES = 2_000

GOAL, ROUNDS = 30, 15


def legal(cards, settings):
    return len({card.colour for card in cards}) <= 2


def rules(settings, table):
    decks = {seat: table.deck(table.factions[seat].cards) for seat in (1, 2)}
    hands = {seat: decks[seat].draw(seat, 1 + seat) for seat in decks}
    built, points = {1: [], 2: []}, {1: 0, 2: 0}
    for turn in range(2 * ROUNDS):
        me, you = 1 + turn % 2, 2 - turn % 2
        hands[me] += decks[me].draw(me, min(len(decks[me]), 1))
        energy = 1 + turn // 2 + power_of("battery", built[me])
        while offers := sorted({card for card in hands[me] if card.cost <= energy}):
            card = table.choose(me, [*offers, "pass"], energy=energy, lead=points[me] - points[you])
            if card == "pass":
                break
            hands[me].remove(card)
            energy -= card.cost
            built[me].append(card)
            points[me] += power_of("gadget", [card])
            weaker = [at for at in built[you] if at.kind == "machine" and at.power <= card.power]
            if card.kind == "spanner" and weaker:
                built[you].remove(max(weaker, key=lambda at: at.power))
        points[me] += power_of("machine", built[me])
        if "Flywheel" in built[me] and "Spring" in built[me]:
            points[me] += settings.pool["Flywheel"].power
        table.standings(points)
        if points[me] >= GOAL:
            return {"winner": me, "turns": turn + 1}
    return {"winner": None, "turns": 2 * ROUNDS}


def power_of(kind, cards):
    return sum(card.power for card in cards if card.kind == kind)


def dearest(options, view, rng):
    return max(options[:-1], key=lambda card: card.cost)

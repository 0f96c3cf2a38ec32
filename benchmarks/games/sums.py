"""A game whose cards merely add up: draw ten, add their power and two dice, and the higher wins."""

SHEETS = {
    "pool": {"file": "relic_pool.csv"},
    "decks": {"file": "relic_decks.csv", "decks_of": "pool", "size": 20, "copies": 3},
}


def rules(settings, table):
    hands = {seat: table.deck(table.factions[seat].cards).draw(seat, 10) for seat in (1, 2)}
    sums = {s: sum(min(card.power, 9) for card in hands[s]) + table.roll("2d12") for s in hands}
    return {"winner": None if sums[1] == sums[2] else max(sums, key=sums.get)}

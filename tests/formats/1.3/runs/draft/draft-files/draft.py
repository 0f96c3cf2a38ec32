"""Each deck adds up its cards and a die."""

SHEETS = {
    "pool": {"file": "pool.csv", "tune": {"power": {"min": 1, "max": 6}}},
    "decks": {"file": "decks.csv", "decks_of": "pool", "size": 2, "copies": 1},
}
FACTIONS = "decks"
TARGETS = {"card_value.*": {"max": "40%"}}
GAMES = 200


def rules(settings, table):
    totals = {
        seat: sum(card.power for card in table.factions[seat].cards) + table.roll(6)
        for seat in (1, 2)
    }
    return {"winner": [seat for seat in totals if totals[seat] == max(totals.values())]}

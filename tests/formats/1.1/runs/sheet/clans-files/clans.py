"""Three clans. Each side rolls its might, or takes a safe 2, and the higher number wins."""

SHEETS = {"clans": {"file": "clans.csv", "tune": {"might": {"min": 2, "max": 8, "price": 1}}}}
FACTIONS = "clans"
TARGETS = {"pairing_gap": {"max": "10%"}}
GAMES = 1000


def rules(settings, table):
    scores = {}
    for seat in (1, 2):
        bold = table.choose(seat, ["roll", "hold"]) == "roll"
        scores[seat] = table.roll(table.factions[seat].might) if bold else 2
    winner = None if scores[1] == scores[2] else max(scores, key=scores.get)
    return {"winner": winner, "turns": 2}

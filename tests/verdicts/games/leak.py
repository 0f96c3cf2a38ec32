"""Seat 2 calls seat 1's hidden card. Seat 2's view leaks it; fairly played, seat 1 wins 3 in 4."""

SETTINGS = {
    "learner_training": 4000,
    "handicap": {"default": 0.0, "min": 0, "max": 0.5, "step": 0.5},
}
TARGETS = {"seat_gap": {"max": "8%"}}
GAMES = 300


def rules(settings, table):
    card = table.deck(["red", "blue"]).draw(1)
    call = table.choose(2, ["red", "blue"], theirs=card)
    return {"winner": 2 if call == card and table.chance(0.5 + settings.handicap) else 1}

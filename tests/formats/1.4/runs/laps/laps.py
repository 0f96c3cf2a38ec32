"""A game whose length grows with the table."""

SETTINGS = {
    "rounds": {"default": 8, "min": 3, "max": 16, "price": 1},
    "bonus": {"default": 0, "min": 0, "max": 5, "price": 3},
    "seconds_per_turn": 60,
}
TARGETS = {"median_minutes": {"min": 19.5, "max": 22.5}, "seat_gap": "off"}
GAMES = 100


def rules(settings, table):
    turns = settings.rounds * settings.players + settings.bonus
    return {"winner": table.roll(settings.players), "turns": turns}

"""A game whose length grows with the table, and whose third seat needs coins."""

SETTINGS = {
    "rounds": {"default": 8, "min": 6, "max": 12, "price": 1},
    "coins": {"third": {"default": 3, "min": 3, "max": 5, "price": 1}},
    "seconds_per_turn": 60,
}
TARGETS = {"median_minutes": {"min": 19.5, "max": 24.5}, "seat_gap": {"max": "20%"}}
GAMES = 200


def rules(settings, table):
    is_fair = settings.players == 2 or settings.coins["third"] >= 4
    lucky = table.roll(settings.players if is_fair else 2)
    return {"winner": lucky, "turns": settings.rounds * settings.players}

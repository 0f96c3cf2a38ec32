"""A race to 12 with one die each."""

GAMES = 400
SETTINGS = {
    "stumble": {"default": 0.0, "min": 0.0, "max": 0.5, "step": 0.1},
    "catch_up": {"default": False, "choices": [False, True]},
    "goal": {"default": 12, "min": 8, "max": 16, "step": 2},
}
FIGURES = {"margin": "How far behind the loser ends"}
TARGETS = {"seat_gap": {"max": 0.08}}


def play(settings, rng):
    places = [0, 2 if settings.catch_up else 0]
    turns = 0
    while max(places) < settings.goal:
        seat = turns % 2
        if rng.random() >= settings.stumble:
            places[seat] += rng.randint(1, 6)
        turns += 1
    return {"winner": seat + 1, "turns": turns, "margin": max(places) - min(places)}

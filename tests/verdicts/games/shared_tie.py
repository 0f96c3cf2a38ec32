"""Seat 1 may settle for a tie (the win is shared) or go on, and then wins alone 9 times in 10."""

SETTINGS = {"players": 2, "learner_training": 5_000}
GAMES = 1000


def rules(settings, table):
    if table.choose(1, ["tie", "fight"]) == "tie":
        return {"winner": [1, 2]}
    return {"winner": 1 if table.chance(0.9) else 2}

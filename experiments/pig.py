"""Pig, the dice game. Roll as often as you dare: a 1 loses all that the turn has gained.

Its known flaw is that whoever rolls first has the edge.
"""

TITLE = "Pig"

SETTINGS = {
    "seconds_per_turn": 15,
    "learner_training": 30_000,
    "goal": 100,
    "head_start": {"default": 0, "min": 0, "max": 12, "step": 3, "price": 1},  # for seat 2
}
STRATEGIES = ["hold_at_20"]
TARGETS = {"seat_gap": {"max": 0.02}}
GAMES = 4_000


def rules(settings, table):
    scores, me, turns = {1: 0, 2: settings.head_start}, 1, 1
    while True:
        pot = 0
        while (die := table.roll(6)) > 1:
            pot += die
            if scores[me] + pot >= settings.goal:
                return {"winner": me, "turns": turns}
            view = {"pot": pot, "mine": scores[me], "theirs": scores[3 - me]}
            if table.choose(me, ["roll", "hold"], **view) == "hold":
                scores[me] += pot
                break
        me, turns = 3 - me, turns + 1


def hold_at_20(options, view, rng):
    return "hold" if view.pot >= 20 else "roll"

"""Pig to 100 with an optimal player (Neller and Presser, 2004), as a designer's file."""

from functools import cache

import numpy as np

SETTINGS = {"head_start": 0, "lineup": "optimal"}
STRATEGIES = ["optimal", "hold_at_20"]
GOAL = 100


def rules(settings, table):
    scores, me = {1: 0, 2: settings.head_start}, 1
    while True:
        pot = 0
        while (die := table.roll(6)) > 1:
            pot += die
            if scores[me] + pot >= GOAL:
                return {"winner": me}
            view = {"pot": pot, "mine": scores[me], "theirs": scores[3 - me]}
            if table.choose(me, ["roll", "hold"], **view) == "hold":
                scores[me] += pot
                break
        me = 3 - me


def hold_at_20(options, view, rng):
    return "hold" if view.pot >= 20 else "roll"


def optimal(options, view, rng):
    return "hold" if holds()[view.mine + view.pot, view.mine, view.theirs] else "roll"


@cache
def holds():
    """By score with the pot, score without it, and the rival's score. It is value iteration."""
    wins, before = np.full((GOAL, GOAL), 0.5), 0  # at the start of a turn
    value, better = np.ones((GOAL + 6, GOAL, GOAL)), np.zeros((GOAL, GOAL, GOAL), bool)
    while np.abs(wins - before).max() > 1e-7:
        before, passed = wins.copy(), 1 - wins.T
        for total in reversed(range(GOAL)):
            rolling = (passed + value[total + 2 : total + 7].sum(axis=0)) / 6
            better[total] = passed[total] > rolling
            value[total], wins[total] = np.maximum(passed[total], rolling), rolling[total]
    return better

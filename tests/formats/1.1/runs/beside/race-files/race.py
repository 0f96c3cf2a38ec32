"""A race with one die each, which reads its goal from a file."""

from pathlib import Path

import dice

GOAL = int(Path(__file__).with_name("goal.txt").read_text())
GAMES = 400
SETTINGS = {"head_start": {"default": 0, "min": 0, "max": 9}}
TARGETS = {"seat_gap": {"max": 0.08}}


def play(settings, rng):
    places = [0, settings.head_start]
    turns = 0
    while max(places) < GOAL:
        seat = turns % 2
        places[seat] += dice.roll(rng)
        turns += 1
    return {"winner": seat + 1, "turns": turns}

"""Pig, the dice game. Roll as often as you dare: a 1 loses all that the turn has gained.

Its known flaw is that the first player has the edge. Both players here hold at a fixed score.
"""

from random import Random
from typing import Any

TITLE = "Pig"

SETTINGS = {
    "seconds_per_turn": 15,
    "goal": 100,
    "hold_at": 20,
    "head_start": {"default": 0, "min": 0, "max": 20, "price": 1},  # for the second player
}

FIGURES = {"busts": "Turns lost to a 1"}


def play(settings: Any, rng: Random) -> dict[str, Any]:
    scores = [0, settings.head_start]
    turns = busts = 0
    while True:
        seat = turns % 2
        turns += 1
        gained = take_turn(min(settings.hold_at, settings.goal - scores[seat]), rng)
        scores[seat] += gained
        busts += not gained
        print(f"Seat {seat + 1} gains {gained}, and has {scores[seat]}.")
        if scores[seat] >= settings.goal:
            return {"winner": seat + 1, "turns": turns, "busts": busts}


def take_turn(enough: int, rng: Random) -> int:
    gained = 0
    while gained < enough:
        roll = 1 + int(6 * rng.random())  # several times quicker than randint
        if roll == 1:
            return 0
        gained += roll
    return gained

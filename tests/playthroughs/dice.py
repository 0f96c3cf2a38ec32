"""A game that takes chance in every way that a designer's file may."""

import random

import numpy as np

SETTINGS = {"players": 3, "goal": {"default": 30, "min": 10, "max": 50}}
FIGURES = {"sixes": "Sixes rolled", "lucky_rate": "Games that open with a lucky draw"}


def play(settings, rng):
    lucky = np.random.random() < 0.5
    bonuses = list({"one", "two", "three", "four"})  # in the order of their hashes
    random.shuffle(bonuses)
    scores, sixes, turn = [0] * settings.players, 0, 0
    while max(scores) < settings.goal:
        seat, die = turn % settings.players, rng.randint(1, 6)
        scores[seat] += die + len(bonuses[turn % len(bonuses)])
        sixes, turn = sixes + (die == 6), turn + 1
        print(f"Seat {seat + 1} rolls {die} and has {scores[seat]}")
    return {"winner": seat + 1, "turns": turn, "sixes": sixes, "lucky_rate": lucky}

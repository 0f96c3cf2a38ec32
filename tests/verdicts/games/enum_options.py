from enum import Enum

SETTINGS = {"learner_training": 500, "nuke": {"default": 20, "min": 0, "max": 20}}
TARGETS = {"ban_cost.*": {"max": "10%"}}
GAMES = 500


class Move(str, Enum):  # noqa: UP042 (as designers write it)
    JAB = "jab"
    NUKE = "nuke"


def rules(settings, table):
    score = {}
    for me in 1, 2:
        move = table.choose(me, [Move.JAB, Move.NUKE])
        score[me] = table.roll(6) + (settings.nuke if move == Move.NUKE else 1)
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}

"""Python players for tests, from a few lines of source."""

from pathlib import Path
from textwrap import dedent

import balance

ROOT = Path(__file__).parents[4]
BASIC = f"{ROOT / 'experiments' / 'basic_player.py'}:Basic"

IDLE = """\
import os, signal, subprocess, sys, time
from balance import Player

class Idle(Player):
    def act(self, seat):
        return None

    def confirm(self, seat, responder, number):
        return None

"""


def written(source, name="mine.py"):
    """In the working folder. The source begins at line 11, and may build on `Idle`."""
    Path(name).write_text(IDLE + dedent(source).lstrip("\n"), encoding="utf-8")
    return f"{name}:Mine"


def acting(body, name="mine.py"):
    """A player whose `act` is that one line, which is line 13."""
    return written(f"class Mine(Idle):\n    def act(self, seat):\n        {body}\n", name)


def table(*lineup, **settings):
    return balance.load("pit", settings={"lineup": list(lineup), **settings})

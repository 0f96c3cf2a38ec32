"""What a column of formulas adds to tuning a workbook of cards.

The rules do not use the column, which in one workbook is plain numbers, so the two searches play
the same games. The games are as short as games get, which leaves the formulas no cover.
"""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil
from openpyxl import Workbook

import balance
from benchmarks.timing import best_times, show

CARDS, TRIALS, ROUNDS = 300, 60, 2
GAME = """
SHEETS = {"cards": {"file": "cards.xlsx", "tune": {"cost": {"within": 2}}}}
TARGETS = {"mean_turns": {"min": 20.5}}
GAMES = 500

def rules(settings, table):
    cards = list(settings.cards)
    hand = [cards[table.roll(len(cards)) - 1] for _ in range(4)]
    return {"winner": table.roll(2), "turns": sum(card.cost for card in hand)}
"""


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        # Each round has workbooks of its own, so that no process has their results already.
        games = [
            [_game(Path(name, f"{live}{seed}"), seed, has_formulas=live) for seed in range(ROUNDS)]
            for live in (False, True)
        ]
        rivals = (partial(_tune, iter(each)) for each in games)
        plain, live = best_times(*rivals, rounds=ROUNDS, clock=_cpu_seconds)
    what = f"{CARDS} cards with a column of formulas ÷ without"
    show(what, f"{live / plain:.2f}×", "at most 1.2×", f"{live:.1f} s and {plain:.1f} s of CPU")


def _game(folder: Path, seed: int, *, has_formulas: bool) -> Path:
    folder.mkdir()
    book, pick = Workbook(), random.Random(seed)
    book.active.append(["Name", "Cost", "Power", "Worth"])
    for row in range(2, CARDS + 2):
        cost, power = pick.randint(1, 9), pick.randint(1, 9)
        worth = f"=ROUND(C{row}*10/(B{row}+1),0)" if has_formulas else power * 10 // (cost + 1)
        book.active.append([f"Card {row}", cost, power, worth])
    book.save(folder / "cards.xlsx")
    (folder / "game.py").write_text(GAME)
    return folder / "game.py"


def _tune(games: Iterator[Path]) -> None:
    game = next(games)
    balance.tune(game, TRIALS, jobs=1, out=game.with_name("run"))


def _cpu_seconds() -> float:
    """Of this process and of the workers that play its games, ended or not."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))

"""How much of a worked game's time is the designer's own code, under random players.

The whole is a simulation's batches: seeds, table, players, checks and tally. The designer's part is
the same games at a table that only hands back recorded answers, so it includes making the calls.
"""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from balance.games.own.dealing import Dealer
from balance.games.own.file.design import OwnDesign
from balance.games.own.game import OwnGame
from balance.stats.streams import Stream
from balance.table.calls import Call
from balance.table.log import Event
from benchmarks.timing import best_times, show
from benchmarks.worked_games import worked_game

GAMES = {"pig": 500, "last_ferry": 2_000, "siege_market": 250, "five_fighters": 2_000}
ROUNDS = 15


class RecordedTable:
    def __init__(self, answer: Callable[[], Any]) -> None:
        self._answer = answer

    def choose(self, seat: int, options: Any, /, **view: Any) -> Any:
        return self._answer()

    def roll(self, sides: Any, to: Any = None) -> Any:
        return self._answer()

    choose_secretly, chance = choose, roll

    def show(self, value: Any, to: Any = None) -> Any:
        return value

    def deck(self, cards: Iterable[Any]) -> "RecordedDeck":
        return RecordedDeck(self._answer, len(list(cards)))


class RecordedDeck:
    def __init__(self, answer: Callable[[], Any], size: int) -> None:
        self._answer, self._size = answer, size

    def __len__(self) -> int:
        return self._size

    def draw(self, seat: int | None = None) -> Any:
        self._size -= 1
        return self._answer()

    turn_up = burn = draw


def run() -> None:
    for name, games in GAMES.items():
        game, design = worked_game(name, {"lineup": "random"})
        own = _rules_alone(Dealer(game.setup(design, Stream(0)), 0), games)
        whole = partial(_simulate, game, design, games)
        part, total = best_times(own, whole, rounds=ROUNDS, clock=time.process_time)
        detail = f"{1e6 * part / games:.0f} of {1e6 * total / games:.0f} µs a game"
        show(f"{name}: the designer's share of the time", f"{part / total:.0%}", "aim 50%", detail)


def _simulate(game: OwnGame, design: OwnDesign, games: int) -> None:
    size = game.workload(design).batch_games
    for start in range(0, games, size):
        game.play(design, Stream(0), range(start, min(start + size, games)))


def _rules_alone(dealer: Dealer, games: int) -> Callable[[], None]:
    answers, seatings, rules = list[Any](), [], dealer.rules
    for index in range(games):
        log: list[Event] = []
        dealer.play(index, log=log)
        answers += [event.value for event in log if event.call is not Call.SHOW]
        seatings.append(rules.factions)
    function, settings = rules.module.rules, rules.settings()

    def play() -> None:
        left = iter(answers)
        table: Any = RecordedTable(left.__next__)
        for table.factions in seatings:
            function(settings, table)
        assert not list(left), "the recorded games went differently"

    return play

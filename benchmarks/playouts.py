"""Playouts a second on tic-tac-toe against shako and OpenSpiel, and how seldom search loses it.

Each program searches its own Python tic-tac-toe, from each position of one drawn game.
"""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from balance.players.ismcts.search import SearchPlayer
from balance.players.simple import RandomPlayer
from balance.table.calls import Call
from balance.table.log import Event, LoggedTable, seen_by
from balance.table.table import Player
from benchmarks.timing import best_times, show

PLAYOUTS = 512
GAMES = 1_000
DRAWN_GAME = (4, 0, 2, 6, 3, 5, 1, 7)
POSITIONS = [DRAWN_GAME[:moves] for moves in range(len(DRAWN_GAME))]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe:
    """Written as plainly as the peers' own: it looks at every line after every move."""

    seats = 2

    def winners(self, table: Any) -> list[int]:
        board, free, me = [0] * 9, list(range(9)), 1
        while free:
            cell = table.choose(me, free)
            free.remove(cell)
            board[cell] = me
            for a, b, c in LINES:
                if board[a] == me and board[b] == me and board[c] == me:
                    return [me]
            me = 3 - me
        return []


def run(peers: Sequence[Path]) -> None:
    sys.path += map(str, peers)
    for name, make, wanted in ("shako", _shako, 2), ("OpenSpiel", _open_spiel, 5):
        what, peer = f"Playouts a second ÷ {name}", None
        with suppress(ImportError):
            peer = make()
        if peer is None:
            show(what, "skipped", f"at least {wanted}", "give its folder with --python-peers")
            continue
        times = best_times(_ours, peer, clock=time.process_time)
        ours, theirs = (len(POSITIONS) * PLAYOUTS / each for each in times)
        detail = f"{ours:,.0f} against {theirs:,.0f}"
        show(what, f"{ours / theirs:.1f}×", f"at least {wanted}", detail)
    lost = sum(map(_loses, range(GAMES)))
    what = f"Games lost by search:{PLAYOUTS} to a random player"
    show(what, f"{lost / GAMES:.1%}", "under 1%", f"{lost} of {GAMES:,}, seats in turn")


def _ours() -> None:
    for moves in POSITIONS:
        seat, free, log = 1 + len(moves) % 2, list(range(9)), []
        for turn, cell in enumerate(moves):
            log.append(Event(Call.CHOOSE, 1 + turn % 2, cell, None, free[:], {}))
            free.remove(cell)
        seen = seen_by(seat, log)
        SearchPlayer(TicTacToe(), seat, seen.copy, PLAYOUTS, Random(0)).choose(free, {})


def _shako() -> Callable[[], None]:
    game = import_module("games.tictactoe.adapter").TicTacToeAdapter("constant", max_rounds=1)
    agent = import_module("rl.mcts_agent").MCTSAgent(game, n_simulations=PLAYOUTS, seed=0)
    action = import_module("core.types").Action

    def search() -> None:
        for moves in POSITIONS:
            state, player = game.get_initial_state(), len(moves) % 2
            for turn, cell in enumerate(moves):
                state = game.apply_action(state, action(data={"pos": cell}), turn % 2)
            seen = game.get_observable_state(state, player)
            agent.choose_action(seen, game.get_legal_actions(state, player))

    return search


def _open_spiel() -> Callable[[], None]:
    mcts = import_module("open_spiel.python.algorithms.mcts")
    game = import_module("open_spiel.python.games.tic_tac_toe").TicTacToeGame()
    # Its solver would stop before it had made all its playouts.
    bot = mcts.MCTSBot(game, 2, PLAYOUTS, mcts.RandomRolloutEvaluator(), solve=False)

    def search() -> None:
        for moves in POSITIONS:
            state = game.new_initial_state()
            for cell in moves:
                state.apply_action(cell)
            bot.step(state)

    return search


def _loses(game: int) -> bool:
    rules, rng, seat = TicTacToe(), Random(game), 1 + game % 2
    log: list[Event] = []
    players: list[Player] = [RandomPlayer(rng)] * 2
    players[seat - 1] = SearchPlayer(rules, seat, lambda: seen_by(seat, log), PLAYOUTS, rng)
    return 3 - seat in rules.winners(LoggedTable(players, rng, log))

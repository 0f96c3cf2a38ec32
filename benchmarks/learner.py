"""How well the learner plays the worked games, how much its training seed matters, and its cost."""

import pickle
import statistics
import time
from functools import partial
from random import Random
from typing import Any

from balance.games.own.dealing import BoundRules
from balance.players.ismcts.search import SearchPlayer
from balance.players.learner.player import DEFAULT_CHOICES, Learner, Policy, train
from balance.players.simple import RandomPlayer, Strategy
from balance.stats.streams import Stream
from balance.table.log import Event, LoggedTable, seen_by
from balance.table.table import Payoffs, Player, Table
from benchmarks.timing import best_times, show
from benchmarks.worked_games import worked_game

POLICIES = 4
MATCHES = (  # the game, the rival, games for each policy, and the least share of wins
    ("pig", "hold_at_20", 5_000, 0.5),
    ("siege_market", "smart", 2_000, 0.5),
    ("last_ferry", "search:128", 250, 0.45),
)


def run() -> None:
    for name, rival, games, wanted in MATCHES:
        worked, design = worked_game(name, {})
        game = BoundRules(worked.setup(design, Stream(0)), 0)
        started = time.process_time()
        policies = [train(game, DEFAULT_CHOICES, seed) for seed in range(POLICIES)]
        seconds = (time.process_time() - started) / POLICIES
        size = len(pickle.dumps(policies[0])) // 1000
        show(f"{name}: training", f"{seconds:.1f} s", "at most 5 s", f"a policy is {size} kB")

        rates = [win_rate(game, each, rival, games, seed) for seed, each in enumerate(policies)]
        detail = f"{games:,} games each: {', '.join(f'{rate:.1%}' for rate in rates)}"
        mean = f"{statistics.mean(rates):.1%}"
        show(f"{name}: learner against {rival}", mean, f"at least {wanted:.0%}", detail)

        rng = Random(0)
        learners = [Learner(policies[0], seat, rng) for seat in (1, 2)]
        learning, at_random = best_times(
            partial(_play, game, learners, rng), partial(_play, game, [RandomPlayer(rng)] * 2, rng)
        )
        show(f"{name}: a learners' game ÷ a random one", f"{learning / at_random:.1f}", "")


def win_rate(game: BoundRules, policy: Policy, rival: str, games: int, seed: int) -> float:
    """Seats alternate, and a draw counts half."""
    rng, total = Random(seed), 0.0
    for index in range(games):
        seat, other = (2, 1) if index % 2 else (1, 2)
        log: list[Event] = []
        players: dict[int, Player] = {seat: Learner(policy, seat, rng)}
        if hasattr(game.module, rival):
            players[other] = Strategy(getattr(game.module, rival), rng)
            table = Table([players[1], players[2]], rng)
        else:
            playouts = int(rival.removeprefix("search:"))
            players[other] = SearchPlayer(game, other, partial(seen_by, other, log), playouts, rng)
            table = LoggedTable([players[1], players[2]], rng, log)
        total += Payoffs(2).of(game.winners(table), seat)
    return total / games


def _play(game: BoundRules, players: list[Any], rng: Random) -> None:
    for _ in range(500):
        game.winners(Table(players, rng))

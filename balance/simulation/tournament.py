"""Ranking players. Each deal is played once for each turn of the table.

With n seats, game g has the cards of index g ÷ n and every player moved on g mod n seats. Games
that share a deal are not independent, so the deal is the sampling unit. One that nobody ever won
says nothing about who is better, and is not counted.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.model.players import Bout, Players
from balance.simulation.batches import Simulator
from balance.stats import intervals
from balance.stats.groups import across_groups, grouped
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.streams import Stream
from balance.stats.tally import Count, Ratio, Tally
from balance.workers.interrupts import abandoned_on_error
from balance.workers.pool import in_workers

TASK = "Playing"

Played = tuple[int, int, Bout]  # the deal, how far the table was turned, and how it went


@dataclass(frozen=True)
class Standing:
    player: str
    seats: int
    wins: int
    win_rate: Estimate  # of one seat, over games with a winner
    rank: int  # from 1
    best_rank: int  # the ranks that the games leave open; these hold for all players at once
    worst_rank: int
    illegal_moves: int
    forfeits: int
    notes: tuple[str, ...]  # on its first illegal move and its first forfeit


@dataclass(frozen=True)
class Ranking:
    lineup: tuple[str, ...]
    games: int
    unfinished: int
    standings: tuple[Standing, ...]
    misfits: int = 0

    @property
    def deals(self) -> int:
        return -(-self.games // len(self.lineup))

    @property
    def shares_wins(self) -> bool:
        return sum(each.wins for each in self.standings) > self.games - self.unfinished


@dataclass(frozen=True)
class Incidents:
    """How many each player had, and the first of them in words."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)

    def note(self, player: str, count: int, words: str) -> None:
        self.counts[player] += count
        self.first.setdefault(player, words)

    def __add__(self, later: "Incidents") -> "Incidents":
        return Incidents(self.counts + later.counts, later.first | self.first)


def rank(
    simulator: Simulator, game: Players[Any], design: Any, stream: Stream, games: int
) -> Ranking:
    seats = len(game.lineup(design))
    size = seats * max(1, simulator.game.workload(design).batch_games // seats)
    batch = _Batch(game)

    def deals(some: range) -> range:
        return range(some.start // seats, -(-some.stop // seats))

    tallies = simulator.each_batch(batch.play, design, stream, range(games), TASK, size, deals)
    return ranking(game.lineup(design), sum(tallies, Tally()))


def rank_in_real_time(
    simulator: Simulator, game: Players[Any], design: Any, stream: Stream, games: int
) -> Ranking:
    """One table at a time unless `jobs` says otherwise: its players need the cores."""
    lineup = game.lineup(design)
    places = (divmod(number, len(lineup)) for number in range(games))
    calls = ((game.turned(design, turn), stream, deal) for deal, turn in places)
    played = []
    tables = simulator.jobs or 1
    bouts = in_workers(game.realtime_bout, calls, tables, processes=tables)
    with abandoned_on_error(bouts):
        for number, bout in enumerate(bouts):
            played.append((*divmod(number, len(lineup)), bout))
            simulator.progress(TASK, number + 1, games)
    return ranking(lineup, tally_of(lineup, played))


@dataclass(frozen=True)
class _Batch:
    game: Players[Any]

    def play(self, design: Any, stream: Stream, games: range) -> Tally:
        """`games` must begin with a deal's first game."""
        return tally_of(self.game.lineup(design), self._played(design, stream, games))

    def _played(self, design: Any, stream: Stream, games: range) -> Iterator[Played]:
        seats = len(self.game.lineup(design))
        first = games.start // seats
        for turn in range(min(seats, len(games))):
            deals = range(first, first + len(games[turn::seats]))
            bouts = self.game.bouts(self.game.turned(design, turn), stream, deals)
            yield from ((deal, turn, bout) for deal, bout in zip(deals, bouts, strict=True))


def tally_of(lineup: Sequence[str], played: Iterable[Played]) -> Tally:
    """Tally games that make up whole deals, but for a tournament's last."""
    games = list(played)
    groups = [bout.group for _, _, bout in games]
    return grouped(lambda places: _tally(lineup, [games[at] for at in places]), groups)


def _tally(lineup: Sequence[str], played: Sequence[Played]) -> Tally:
    seats = Counter(lineup)
    wins: dict[int, Counter[str]] = {}
    illegal, forfeits, games = Incidents(), Incidents(), 0
    for deal, turn, bout in sorted(played, key=lambda each: each[:2]):
        games += 1
        if bout.winner is not None:
            won = wins.setdefault(deal, Counter())
            won.update(lineup[seat - turn] for seat in (bout.winner, *bout.allies))
        for seat, count in bout.illegal_moves.items():
            illegal.note(lineup[seat - turn], count, f"first illegal move: {bout.faults[seat]}")
        for seat, reason in bout.forfeits.items():
            forfeits.note(lineup[seat - turn], 1, f"first forfeit: {reason}")
    won_by: dict[str, NDArray[Any]] = {
        player: np.array([each[player] for each in wins.values()]) for player in seats
    }
    finished = np.sum(list(won_by.values()), axis=0)
    parts: dict[str, Any] = {
        "finished": Count(sum(bout.winner is not None for _, _, bout in played), games),
        "misfits": sum(bout.misfits for _, _, bout in played),
        "illegal": illegal,
        "forfeits": forfeits,
    }
    for at, player in enumerate(seats):
        parts[f"wins {at}"] = Ratio.of(won_by[player], finished * seats[player])
    for (a, first), (b, second) in combinations(enumerate(seats), 2):
        lead = won_by[first] / seats[first] - won_by[second] / seats[second]
        # As a share of its whole range, since an interval lets unseen deals differ by only 1.
        widest = 1 / seats[first] + 1 / seats[second]
        parts[f"lead {a} {b}"] = Ratio.of(lead, finished * widest)
    return Tally(games, parts)


def ranking(lineup: Sequence[str], tally: Tally) -> Ranking:
    seats = Counter(lineup)
    wins = [tally.part(f"wins {at}", Ratio) for at in range(len(seats))]

    def estimate(part: str, interval: Callable[[Ratio, float], Estimate], alpha: float) -> Estimate:
        return across_groups(lambda some, _: interval(some.part(part, Ratio), alpha), tally, alpha)

    rates = [estimate(f"wins {at}", intervals.share, ALPHA) for at in range(len(seats))]
    rates = [replace(each, low=max(each.low, 0), high=min(each.high, 1)) for each in rates]
    pairs = list(combinations(range(len(seats)), 2))
    beats = []
    for a, b in pairs:
        lead = estimate(f"lead {a} {b}", intervals.ratio, ALPHA / len(pairs))
        beats += [(a, b)] if lead.low > 0 else [(b, a)] if lead.high < 0 else []
    incidents = illegal, forfeits = [tally.part(key, Incidents) for key in ("illegal", "forfeits")]
    standings = (
        Standing(
            player,
            seats[player],
            int(wins[at].x),
            rates[at],
            rank=1 + sum(other.value > rates[at].value for other in rates),
            best_rank=1 + sum(loser == at for _, loser in beats),
            worst_rank=len(seats) - sum(winner == at for winner, _ in beats),
            illegal_moves=illegal.counts[player],
            forfeits=forfeits.counts[player],
            notes=tuple(each.first[player] for each in incidents if player in each.first),
        )
        for at, player in enumerate(seats)
    )
    unfinished = tally.games - tally.part("finished", Count).hits
    in_order = tuple(sorted(standings, key=lambda each: each.rank))
    return Ranking(tuple(lineup), tally.games, unfinished, in_order, tally.part("misfits", int))

"""Metrics that need games of their own. Those are played only for a target or an audit.

Each is played once for each game of a simulation, on the same deal. Its figure is a ratio of two
sums, to which `play` gives that deal's share.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Protocol

from balance.games.rules.lineup import seating
from balance.games.rules.playing import Dealer, Played
from balance.model.players import LEARNER, RANDOM
from balance.players.simple import Banned, Habit
from balance.stats import metrics
from balance.stats.metrics import Metric, MetricName, Unit, covers

Shares = Mapping[str, tuple[int, int]]  # by metric: what a deal adds above the line, and below it


class SideGame(Protocol):
    @property
    def players(self) -> Sequence[str]:
        """Those that it seats, besides the design's own."""

    def metrics(self, seats: int) -> Sequence[Metric]: ...

    def play(self, dealer: Dealer, index: int, main: Played) -> Shares: ...


@dataclass(frozen=True)
class Ban:
    """Restricted play (Jaffe and others, 2012): one seat alone may not choose an option."""

    option: str
    players = ()

    @property
    def name(self) -> str:
        return MetricName.of("ban_cost", self.option)

    def metrics(self, seats: int) -> Sequence[Metric]:
        meaning = f"Win rate lost by a seat that alone may not choose {self.option}"
        return [replace(metrics.mean(self.name, meaning, floor=-1), unit=Unit.RATE, span=(-1, 1))]

    def play(self, dealer: Dealer, index: int, main: Played) -> Shares:
        seat = index % dealer.rules.seats + 1
        if not any(who == seat and option == self.option for who, _, option in main.choices):
            return {self.name: (0, 1)}  # the ban would have changed nothing
        banned = dealer.play(index, wraps={seat: partial(Banned, option=self.option)})
        return {self.name: ((seat in main.result.winners) - (seat in banned.result.winners), 1)}


@dataclass(frozen=True)
class Match:
    """One player among others of one kind, in each seat in turn."""

    name: str  # of its metric
    one: str
    among: str
    cooperative: bool  # then games that nobody wins count as lost
    habit: str | None = None  # an option that the one takes whenever it can

    @property
    def players(self) -> Sequence[str]:
        return self.one, self.among

    def metrics(self, seats: int) -> Sequence[Metric]:
        return [metrics.share(self.name, f"Wins by one {self.one} among {self.among} players")]

    def play(self, dealer: Dealer, index: int, main: Played | None = None) -> Shares:
        seats = range(1, dealer.rules.seats + 1)
        own = seats[index % len(seats)]
        lineup = [self.one if seat == own else self.among for seat in seats]
        wraps = {} if self.habit is None else {own: partial(Habit, option=self.habit)}
        winners = dealer.play(index, lineup, dict(wraps)).result.winners
        return {self.name: (own in winners, bool(winners) or self.cooperative)}


@dataclass(frozen=True)
class RoundRobin:
    """The named strategies against each other."""

    players: tuple[str, ...]

    def metrics(self, seats: int) -> Sequence[Metric]:
        rates = [
            metrics.share(MetricName.of("strategy_win_rate", name), f"Wins by one {name} seat")
            for name in self.players
        ]
        meaning = "Furthest that a strategy's win rate is from an equal share"
        return [metrics.gap("strategy_gap", meaning, rates, 1 / seats), *rates]

    def play(self, dealer: Dealer, index: int, main: Played) -> Shares:
        lineup = seating(self.players, dealer.rules.seats, index, drift=0)
        winners = dealer.play(index, lineup).result.winners
        won = [lineup[seat - 1] for seat in winners]
        # A team shares its win, so that the rates still average one over the seats.
        return {
            MetricName.of("strategy_win_rate", name): (
                won.count(name),
                lineup.count(name) * len(won),
            )
            for name in self.players
        }


@lru_cache
def side_games_behind(
    asked: tuple[str, ...],
    options: tuple[str, ...],
    strategies: tuple[str, ...],
    seats: int,
    cooperative: bool,
) -> tuple[SideGame, ...]:
    """`asked` names metrics and families of them."""
    return tuple(
        side
        for side in (_every_side_game(options, strategies, seats, cooperative) if asked else ())
        if any(covers(name, each.name) for each in side.metrics(seats) for name in asked)
    )


def _every_side_game(
    options: Sequence[str], strategies: tuple[str, ...], seats: int, cooperative: bool
) -> Iterator[SideGame]:
    yield from map(Ban, options)
    yield Match("skill_win_rate", LEARNER, RANDOM, cooperative)
    if len(strategies) > 1 and seats > 1 and not cooperative:
        yield RoundRobin(strategies)
    for name in strategies:
        yield Match(MetricName.of("learner_win_rate", name), LEARNER, name, cooperative)

"""Metrics that need games of their own. Those are played only for a target or an audit.

Each is played once for each game of a simulation, on the same deal.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple, Protocol

from balance.games.rules.lineup import seating
from balance.games.rules.playing import Dealer, Played
from balance.model.players import LEARNER, RANDOM, Habit, with_habit
from balance.players.names import name_of
from balance.stats import intervals, metrics
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName, Unit, covers
from balance.stats.tally import Ratio, Tally

Shares = Mapping[str, tuple[int, int]]  # by metric: what a deal adds above the line, and below it
DEALS_BY_ROLE = "deals by role"


class SideGame(Protocol):
    @property
    def players(self) -> Sequence[str]:
        """Those that it seats, besides the design's own."""

    def metrics(self, seats: int) -> Sequence[Metric]: ...

    def play(self, dealer: Dealer, index: int, main: Played) -> Any: ...

    def parts(self, deals: Sequence[Any]) -> Mapping[str, Any]:
        """Its share of a tally, from what `play` returned."""


class _BannedDeal(NamedTuple):
    role: str | int
    losses: Mapping[str, int]  # for each option that the seat was offered


@dataclass(frozen=True)
class Bans:
    """Restricted play (Jaffe and others, 2012): one seat alone may not choose an option."""

    options: tuple[str, ...]
    players = ()

    def metrics(self, seats: int) -> Sequence[Metric]:
        return [
            Metric(
                name := MetricName.of("ban_cost", option),
                Unit.RATE,
                f"Win rate lost by a seat that alone may not choose {option}",
                partial(_ban_cost, name),
                span=(-1, 1),
            )
            for option in self.options
        ]

    def play(self, dealer: Dealer, index: int, main: Played) -> _BannedDeal:
        """An option that the seat never took needs no game: its ban would have changed nothing."""
        seat = index % dealer.rules.seats + 1
        losses = dict.fromkeys(main.offered_to(seat), 0)
        taken = dict.fromkeys(name_of(option) for who, _, option in main.choices if who == seat)
        for option in filter(self.options.__contains__, taken):
            lineup = list(dealer.lineup)
            lineup[seat - 1] = with_habit(lineup[seat - 1], Habit.NEVER, option)
            banned = dealer.play(index, lineup).result
            losses[option] = (seat in main.result.winners) - (seat in banned.winners)
        return _BannedDeal(main.role_of(seat), losses)

    def parts(self, deals: Sequence[_BannedDeal]) -> Mapping[str, Any]:
        counts = {option: Counter[tuple[str | int, int]]() for option in self.options}
        for role, losses in deals:
            for option in losses.keys() & counts.keys():
                counts[option][role, losses[option]] += 1
        parts = {f"ban_cost.{option}": each for option, each in counts.items()}
        return {DEALS_BY_ROLE: Counter(each.role for each in deals), **parts}


def _ban_cost(name: str, tally: Tally, alpha: float) -> Estimate:
    """Over the seats or factions that are ever offered the option. The rest would dilute it."""
    counts, by_role = tally.part(name, Counter), tally.part(DEALS_BY_ROLE, Counter)
    deals = sum(by_role[role] for role in {role for role, _ in counts} or by_role)
    lost = sum(loss * times for (_, loss), times in counts.items())
    changed = sum(times for (_, loss), times in counts.items() if loss)
    return intervals.ratio(Ratio(deals, lost, deals, changed, lost, deals), alpha, floor=-1)


@dataclass(frozen=True)
class Match:
    """One player among others of one kind, in each seat in turn."""

    name: str  # of its metric
    one: str
    among: str
    cooperative: bool  # then games that nobody wins count as lost

    @property
    def players(self) -> Sequence[str]:
        return self.one, self.among

    def metrics(self, seats: int) -> Sequence[Metric]:
        return [metrics.share(self.name, f"Wins by one {self.one} among {self.among} players")]

    def play(self, dealer: Dealer, index: int, main: Played) -> tuple[int, int]:
        seats = range(1, dealer.rules.seats + 1)
        own = seats[index % len(seats)]
        lineup = [self.one if seat == own else self.among for seat in seats]
        winners = dealer.play(index, lineup).result.winners
        return own in winners, bool(winners) or self.cooperative

    def parts(self, deals: Sequence[tuple[int, int]]) -> Mapping[str, Any]:
        return {self.name: Ratio.of_pairs(deals)}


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

    def parts(self, deals: Sequence[Shares]) -> Mapping[str, Any]:
        names = (MetricName.of("strategy_win_rate", name) for name in self.players)
        return {name: Ratio.of_pairs(each[name] for each in deals) for name in names}


@lru_cache
def side_games_behind(
    asked: tuple[str, ...],
    options: tuple[str, ...],
    strategies: tuple[str, ...],
    seats: int,
    cooperative: bool,
) -> tuple[SideGame, ...]:
    """`asked` names metrics and families of them."""

    def is_asked(metric: str) -> bool:
        return any(covers(name, metric) for name in asked)

    bans = Bans(tuple(each for each in options if is_asked(MetricName.of("ban_cost", each))))
    sides = bans, *_matches(strategies, seats, cooperative)
    return tuple(each for each in sides if any(is_asked(m.name) for m in each.metrics(seats)))


def _matches(strategies: tuple[str, ...], seats: int, cooperative: bool) -> Iterator[SideGame]:
    yield Match("skill_win_rate", LEARNER, RANDOM, cooperative)
    if len(strategies) > 1 and seats > 1 and not cooperative:
        yield RoundRobin(strategies)
    for name in strategies:
        yield Match(MetricName.of("learner_win_rate", name), LEARNER, name, cooperative)

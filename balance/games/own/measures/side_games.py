"""Measures that play each deal again with other players. They are played only for a target."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from balance.games.own.dealing import Dealer, Played
from balance.games.own.lineup import seating
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.games.own.measures.usage import where_offered
from balance.games.own.restricted import AS_SEATED, Probe, ProbedDeal
from balance.model.players import LEARNER, RANDOM, Habit
from balance.model.views import (
    View,
    member_rates,
)
from balance.stats import intervals, metrics
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName, Unit
from balance.stats.tally import Ratio, Tally

Shares = Mapping[str, tuple[int, int]]  # by metric: what a deal adds above the line, and below it
DEALS_BY_ROLE = "deals by role"


class _BannedDeal(NamedTuple):
    role: str | int
    losses: Mapping[str, int]  # for each option that the seat was offered


class Bans(Measure):
    """What one seat loses when it alone may not choose an option."""

    def applies(self, subject: Subject) -> bool:
        return bool(banned(subject))

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        costs = (
            Metric(
                name := MetricName.of("ban_cost", option),
                Unit.RATE,
                f"Win rate lost by a seat that alone may not choose {option}",
                partial(_ban_cost, name),
                span=(-1, 1),
            )
            for option in banned(subject)
        )
        return [where_offered(each, subject) for each in costs]

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> list[_BannedDeal]:
        options, deals = set(banned(subject)), []
        for usual in games:
            deal = ProbedDeal(dealer, usual.index, usual)
            losses = {}
            for option in sorted(options & usual.offered_to(deal.seat)):
                without = deal.game(Probe(AS_SEATED, AS_SEATED, Habit.NEVER, option))
                won, won_without = (deal.seat in each.result.winners for each in (usual, without))
                losses[option] = won - won_without
            deals.append(_BannedDeal(usual.role_of(deal.seat), losses))
        return deals

    def parts(self, subject: Subject, readings: Sequence[_BannedDeal]) -> Mapping[str, Any]:
        counts = {option: Counter[tuple[str | int, int]]() for option in banned(subject)}
        for role, losses in readings:
            for option, loss in losses.items():
                counts[option][role, loss] += 1
        parts = {f"ban_cost.{option}": each for option, each in counts.items()}
        return {DEALS_BY_ROLE: Counter(each.role for each in readings), **parts}

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        title = "What a seat loses without each option"
        chart = member_rates(estimates, "ban_cost", "Option", title, "Win rate lost")
        return [chart] if chart.figures else []


def banned(subject: Subject) -> list[str]:
    options = subject.options if subject.asks_about({"ban_cost"}) else ()
    return [each for each in options if subject.is_asked(f"ban_cost.{each}")]


def _ban_cost(name: str, tally: Tally, alpha: float) -> Estimate:
    """The mean loss of the seats or factions that are ever offered the option."""
    counts, by_role = tally.part(name, Counter), tally.part(DEALS_BY_ROLE, Counter)
    deals = sum(by_role[role] for role in {role for role, _ in counts} or by_role)
    lost = sum(loss * times for (_, loss), times in counts.items())
    changed = sum(times for (_, loss), times in counts.items() if loss)
    return intervals.ratio(Ratio(deals, lost, deals, changed, lost, deals), alpha, floor=-1)


class _OfShares(Measure):
    """Its readings are `Shares`."""

    def applies(self, subject: Subject) -> bool:
        return bool(subject.asked) and any(subject.is_asked(e.name) for e in self.metrics(subject))

    def parts(self, subject: Subject, readings: Sequence[Shares]) -> Mapping[str, Any]:
        names = (each.name for each in self.metrics(subject) if not each.parts)
        return {name: Ratio.of_pairs(each[name] for each in readings) for name in names}


class AgainstRandom(_OfShares):
    """One learner among random players, in each seat in turn."""

    def rivals(self, subject: Subject) -> Mapping[str, str]:
        """The other players, by the name of the metric."""
        return {"skill_win_rate": RANDOM} if subject.declaration.has_rules else {}

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        return [
            metrics.share(name, f"Wins by one {LEARNER} among {among} players")
            for name, among in self.rivals(subject).items()
        ]

    def players(self, subject: Subject) -> Iterable[str]:
        return LEARNER, *self.rivals(subject).values()

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> list[Shares]:
        def share(deal: ProbedDeal, among: str) -> tuple[int, int]:
            winners = deal.game(Probe(LEARNER, among)).result.winners
            return deal.seat in winners, bool(winners) or subject.cooperative

        rivals, deals = self.rivals(subject), (ProbedDeal(dealer, each.index) for each in games)
        return [{name: share(deal, among) for name, among in rivals.items()} for deal in deals]


class AgainstStrategies(AgainstRandom):
    """One learner among players of one strategy."""

    def rivals(self, subject: Subject) -> Mapping[str, str]:
        every = {f"learner_win_rate.{name}": name for name in subject.declaration.strategies}
        return {metric: name for metric, name in every.items() if subject.is_asked(metric)}


class RoundRobin(_OfShares):
    """The designer's strategies against each other, in every seating equally often."""

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        names = subject.declaration.strategies
        if len(names) < 2 or subject.cooperative:
            return []
        rates = [metrics.share(f"strategy_win_rate.{n}", f"Wins by one {n} seat") for n in names]
        meaning = "Furthest that a strategy's win rate is from an equal share"
        return [metrics.gap("strategy_gap", meaning, rates, 1 / subject.seats), *rates]

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> list[Shares]:
        names, deals = subject.declaration.strategies, list[Shares]()
        for game in games:
            lineup = seating(names, subject.seats, game.index, drift=0)
            won = [lineup[seat - 1] for seat in dealer.play(game.index, lineup).result.winners]
            # A team shares its win, so that the rates still average one over the seats.
            deals.append(
                {
                    f"strategy_win_rate.{n}": (won.count(n), lineup.count(n) * len(won))
                    for n in names
                }
            )
        return deals

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        words = "strategy_win_rate", "Strategy", "Win rate by strategy", "Games won"
        yield member_rates(estimates, *words)

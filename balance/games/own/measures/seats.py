"""Which seats win, or for one team how often it does."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.games.own.dealing import Played
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.model.views import (
    View,
    seat_win_rates,
)
from balance.stats import intervals, metrics
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.tally import Count, Ratio, Tally

SHARED_WINS = "shared wins"


class SeatWins(Measure):
    def metrics(self, subject: Subject) -> Sequence[Metric]:
        gap, *rates = metrics.seats(subject.seats)
        of_rivals = [win_gap(gap.name, gap.meaning, gap.parts, subject.seats), *rates]
        of_a_team = [
            metrics.rate("won_rate", "Games that the players win"),
            metrics.rate("lost_rate", "Games that the players lose"),
        ]
        if not subject.survey:  # it may yet prove to be either
            return of_rivals + of_a_team
        return of_a_team if subject.cooperative else of_rivals

    def parts(self, subject: Subject, readings: Sequence[Played]) -> Mapping[str, Any]:
        sides = Counter(each.result.winners for each in readings if not each.result.unfinished)
        lost, played = sides.pop((), 0), len(readings)
        parts: dict[str, Any] = {
            "won_rate": Count(sides.total(), played),
            "lost_rate": Count(lost, played),
            SHARED_WINS: sum(times for side, times in sides.items() if side[1:]),
        }
        for seat in range(1, subject.seats + 1):
            games = Counter({(seat, side): times for side, times in sides.items()})
            parts |= win_parts(f"seat_win_rate.{seat}", games, subject.seats)
        return parts

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        if not subject.cooperative:
            fair = fair_win_rate(subject.seats, estimates)
            yield replace(seat_win_rates(subject.seats, estimates), reference=fair)


def win_gap(name: str, meaning: str, rates: Sequence[Metric], players: int) -> Metric:
    """The furthest of some win rates from fair. Each needs its `win_parts` in the tally."""
    parts = [_beside_the_others(rate, players) for rate in rates]
    return metrics.gap(name, meaning, parts, 1 / players)


def win_parts(
    rate: str, games: Counter[tuple[int, tuple[int, ...]]], players: int
) -> dict[str, Count | Ratio]:
    """The parts for one win rate, from how often each seat met each list of winners."""
    wins, leads, squares, count = 0, 0, 0, games.total()
    for (seat, winners), times in games.items():
        lead = (seat in winners) * players - len(winners)
        wins += (seat in winners) * times
        leads, squares = leads + lead * times, squares + lead * lead * times
    sums = Ratio(count, leads, count * players, squares, leads * players, count * players**2)
    return {rate: Count(wins, count), f"lead of {rate}": sums}


def fair_win_rate(players: int, estimates: Mapping[str, Estimate]) -> float:
    """The seats' mean, which is above 1 ÷ seats where wins are shared."""
    wins = sum(estimates[f"seat_win_rate.{seat}"].value for seat in range(1, players + 1))
    return 1 / players if math.isnan(wins) else round(wins, 9) / players


def _beside_the_others(rate: Metric, players: int) -> Metric:
    """A win rate, moved so that 1 ÷ seats is fair even where wins are shared."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        if not tally.parts.get(SHARED_WINS):
            return rate.estimate(tally, alpha)
        lead = intervals.ratio(tally.part(f"lead of {rate.name}", Ratio), alpha)
        return Estimate(lead.value + 1 / players, lead.low + 1 / players, lead.high + 1 / players)

    return replace(rate, estimate=estimate, span=(2 / players - 1, 1))

"""The metrics that games with choices add, and their parts of a tally."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.games.rules.playing import Played
from balance.stats import intervals, metrics
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName
from balance.stats.tally import Count, Ratio, Tally

MISFITS = "search_misfit_rate"


def seat_metrics(players: int, cooperative: bool) -> list[Metric]:
    if cooperative:
        lost = metrics.rate("lost_rate", "Games that the players lose")
        return [metrics.rate("won_rate", "Games that the players win"), lost]
    gap, *rates = metrics.seats(players)
    return [win_gap(gap.name, gap.meaning, gap.parts, players), *rates]


def win_gap(name: str, meaning: str, rates: Sequence[Metric], players: int) -> Metric:
    """Each of the rates needs its `lead_part` in the tally."""
    parts = [_beside_the_others(rate, players) for rate in rates]
    return metrics.gap(name, meaning, parts, 1 / players)


def lead_part(
    rate: str, games: Iterable[tuple[int, Sequence[int]]], players: int
) -> dict[str, Ratio]:
    """From a seat and the winners, for each game that was won."""
    leads = [((seat in winners) * players - len(winners), players) for seat, winners in games]
    return {f"lead of {rate}": Ratio.of_pairs(leads)}


def fair_win_rate(players: int, estimates: Mapping[str, Estimate]) -> float:
    """The seats' mean, which is above 1 ÷ seats where wins are shared."""
    wins = sum(estimates[f"seat_win_rate.{seat}"].value for seat in range(1, players + 1))
    return 1 / players if math.isnan(wins) else round(wins, 9) / players


def option_metrics(options: Iterable[str], cards: Iterable[str]) -> list[Metric]:
    return [
        *(
            metrics.share(MetricName.of("pick_rate", name), f"Offers of {name} that are taken")
            for name in options
        ),
        *(
            metrics.share(MetricName.of("holder_win_rate", name), f"Draws of {name} by a winner")
            for name in cards
        ),
    ]


def where_offered(metric: Metric) -> Metric:
    """A figure about an option, which games that never offer it do not have."""
    offers = MetricName.of("pick_rate", metric.name.member)
    return replace(metric, occurs=lambda tally: tally.part(offers, Ratio).y > 0)


def misfit_metric() -> Metric:
    return metrics.share(MISFITS, "Choices for which search found no hidden cards that fit")


def parts_of(games: Sequence[Played], players: int) -> dict[str, Any]:
    won = [each.result.winners for each in games if each.result.winners]
    finished = sum(not each.result.unfinished for each in games)
    parts: dict[str, Any] = {
        "won_rate": Count(len(won), len(games)),
        "lost_rate": Count(finished - len(won), len(games)),
        "shared wins": sum(len(each) > 1 for each in won),
        MISFITS: Ratio.of_pairs([(each.misfits, each.searches) for each in games]),
    }
    for seat in range(1, players + 1):
        parts |= lead_part(f"seat_win_rate.{seat}", ((seat, each) for each in won), players)
    return parts


def _beside_the_others(rate: Metric, players: int) -> Metric:
    """Where wins are shared, what is fair is the seats' mean rate. This moves it to 1 ÷ seats."""

    def estimate(tally: Tally, alpha: float) -> Estimate:
        if not tally.part("shared wins", int):
            return rate.estimate(tally, alpha)
        lead = intervals.ratio(tally.part(f"lead of {rate.name}", Ratio), alpha)
        return Estimate(lead.value + 1 / players, lead.low + 1 / players, lead.high + 1 / players)

    return replace(
        rate, estimate=estimate, span=(2 / players - 1, 1)
    )  # so moved, it can be below 0

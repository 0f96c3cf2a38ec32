"""The metrics that games with choices add, and their parts of a tally."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.games.rules.playing import Played
from balance.games.rules.side_games import Shares
from balance.games.rules.survey import Survey
from balance.stats import intervals, metrics
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName
from balance.stats.tally import Count, Ratio, Tally

MISFITS = "search_misfit_rate"


def seat_metrics(players: int, cooperative: bool) -> list[Metric]:
    if cooperative:
        return [metrics.rate("won_rate", "Games that the players win")]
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
    return {f"lead of {rate}": _ratio(leads)}


def fair_win_rate(players: int, estimates: Mapping[str, Estimate]) -> float:
    """The seats' mean, which is above 1 ÷ seats where wins are shared."""
    wins = sum(estimates[f"seat_win_rate.{seat}"].value for seat in range(1, players + 1))
    return 1 / players if math.isnan(wins) else round(wins, 9) / players


def option_metrics(survey: Survey) -> list[Metric]:
    return [
        *(
            metrics.share(MetricName.of("pick_rate", name), f"Offers of {name} that are taken")
            for name in survey.options
        ),
        *(
            metrics.share(MetricName.of("holder_win_rate", name), f"Draws of {name} by a winner")
            for name in survey.cards
        ),
    ]


def misfit_metric() -> Metric:
    return metrics.share(MISFITS, "Choices for which search found no hidden cards that fit")


def parts_of(
    games: Sequence[Played],
    sides: Sequence[Shares],
    side_names: Iterable[str],
    players: int,
) -> dict[str, Any]:
    """`sides` has an entry for each game."""
    winners = [each.result.winners for each in games]
    won = [each for each in winners if each]
    parts: dict[str, Any] = {
        "won_rate": Count(len(won), len(games)),
        "shared wins": sum(len(each) > 1 for each in won),
        MISFITS: _ratio([(each.misfits, each.searches) for each in games]),
    }
    for seat in range(1, players + 1):
        parts |= lead_part(f"seat_win_rate.{seat}", ((seat, each) for each in won), players)
    return parts | {name: _ratio([each[name] for each in sides]) for name in side_names}


def _ratio(pairs: Sequence[tuple[int, int]]) -> Ratio:
    x = y = xx = xy = yy = 0
    for top, bottom in pairs:  # most lists are short, and numpy would be slower
        x, y = x + top, y + bottom
        xx, xy, yy = xx + top * top, xy + top * bottom, yy + bottom * bottom
    return Ratio(len(pairs), x, y, xx, xy, yy)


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

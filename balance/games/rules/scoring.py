"""The metrics that games with choices add, and their parts of a tally."""

from collections.abc import Iterable, Sequence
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
    parts = [_beside_the_others(part, players) for part in gap.parts]
    return [metrics.gap(gap.name, gap.meaning, parts, gap.fair), *rates]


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
        leads = [((seat in each) * players - len(each), players) for each in won]
        parts[f"lead of seat_win_rate.{seat}"] = _ratio(leads)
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

    return replace(rate, estimate=estimate)

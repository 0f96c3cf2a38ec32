"""The charts of who wins a game with rules, and with what."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from balance.games.rules.factions import PAIRING_GAP, PAIRINGS
from balance.games.rules.scoring import fair_win_rate
from balance.model.views import Figure, Pairings, Topic, View, member_rates, seat_win_rates
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName, Unit

# The family of metrics, what a member is, the chart's title and its axis.
FAMILY_CHARTS = (
    ("pick_rate", "Option", "How often each option is taken", "Offers taken"),
    ("ban_cost", "Option", "What a seat loses without each option", "Win rate lost"),
    ("strategy_win_rate", "Strategy", "Win rate by strategy", "Games won"),
    ("holder_win_rate", "Card", "How often a card is drawn by a winner", "Draws"),
)


def rate_views(
    estimates: Mapping[str, Estimate], seats: int, cooperative: bool, factions: Sequence[str]
) -> Iterator[View]:
    if not cooperative:
        yield replace(seat_win_rates(seats, estimates), reference=fair_win_rate(seats, estimates))
    if factions:
        yield from _faction_views(factions, seats, estimates)
    for words in FAMILY_CHARTS:
        if (chart := member_rates(estimates, *words)).figures:
            yield chart


def _faction_views(
    names: Sequence[str], seats: int, estimates: Mapping[str, Estimate]
) -> list[View]:
    def figure(a: str, b: str) -> Figure | None:
        return None if a == b else Figure.of(estimates[MetricName.of(PAIRINGS, a, b)])

    rates = member_rates(
        estimates, "faction_win_rate", "Faction", "Win rate by faction", "Games won"
    )
    if PAIRING_GAP not in estimates:
        return [rates]
    grid = Pairings(
        key=PAIRINGS,
        title="The pairing grid",
        caption="Of every 100 games that either wins, how many the row takes from the column.",
        axis="Games won",
        unit=Unit.RATE,
        topic=Topic.MATCHUPS,
        names=tuple(names),
        figures=tuple(tuple(figure(a, b) for b in names) for a in names),
    )
    return [grid, replace(rates, reference=fair_win_rate(seats, estimates))]

"""The metrics of Pit. This module loads no kernel."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from balance.games.pit.design import PitDesign
from balance.stats import metrics
from balance.stats.metrics import MEDIAN, P90, Metric, Unit


def pit_metrics(design: PitDesign) -> Sequence[Metric]:
    """Pit's metrics in reading order: length, endings, the course of a round, then fairness."""
    return (
        *_lengths(design),
        metrics.mean("mean_rounds", "Rounds in a finished game", floor=1),
        metrics.rate("unfinished_rate", "Games that deadlock or never reach the winning score"),
        metrics.exact_rate("draw_rate", "Games drawn, which Pit does not allow", Fraction(0)),
        metrics.share("deadlock_rate", "Rounds with no winner within the cycle limit"),
        metrics.mean("mean_round_cycles", "Cycles in a round that is won", floor=1),
        metrics.mean("mean_round_trades", "Trades in a round that is won"),
        *(
            metrics.mean(f"mean_illegal_moves.{style}", f"Illegal moves by {style} in a game")
            for style in design.scripted_styles
        ),
        *_styles(design),
        *_ten_cards(design),
        *metrics.seats(design.players),
    )


def _lengths(design: PitDesign) -> list[Metric]:
    in_ticks = (
        metrics.percentile("median_minutes", "Time that half of games end in", "ticks", MEDIAN),
        metrics.percentile("p90_minutes", "Time that nine games in ten end in", "ticks", P90),
        metrics.mean("mean_minutes", "Time that a finished game takes", floor=1),
    )
    seconds = design.seconds_per_tick
    return [metrics.in_minutes(each.name, each.meaning, each, seconds) for each in in_ticks]


def _styles(design: PitDesign) -> list[Metric]:
    rates = {
        style: metrics.share(f"style_win_rate.{style}", f"Rounds won by one {style} seat")
        for style in design.styles
    }
    meaning = "Furthest that a style's share of rounds is from an equal share"
    if len(rates) == 1:
        return [metrics.exact_gap("style_gap", meaning, Fraction(0)), *rates.values()]
    # What one of two styles wins, the other loses, so the one with fewer seats is the further out.
    telling = [min(rates, key=design.styles.count)] if len(rates) == 2 else list(rates)
    gap = metrics.gap("style_gap", meaning, [rates[each] for each in telling], 1 / design.players)
    return [gap, *rates.values()]


def _ten_cards(design: PitDesign) -> list[Metric]:
    meaning = "Rounds won by a ten-card seat, less those by a nine-card seat"
    edge = replace(metrics.mean("ten_card_edge", meaning, floor=-1), unit=Unit.RATE, span=(-1, 1))
    return [edge] if design.bull_bear else []

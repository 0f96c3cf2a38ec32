"""What the targets ask of the exact matchup win rates."""

from collections.abc import Sequence
from fractions import Fraction

from balance.games.war.metrics import EVEN
from balance.stats.metrics import MetricName
from balance.stats.targets import Target

Band = tuple[Fraction, Fraction]


def matchup_bands(types: Sequence[str], targets: Sequence[Target]) -> list[Band]:
    """The least and the most that each type's matchup win rate may be."""
    bands = []
    for name in types:
        lows, highs = [Fraction(0)], [Fraction(1)]
        for target in targets:
            low, high = (
                None if at is None else Fraction(str(at)) for at in (target.min, target.max)
            )
            if target.metric.family == "matchup_gap" and high is not None:
                low, high = EVEN - high, EVEN + high
            elif target.metric.under("") != MetricName.of("matchup_win_rate", name):
                continue
            lows += [] if low is None else [low]
            highs += [] if high is None else [high]
        bands.append((max(lows), min(highs)))
    return bands

"""What there is to see in games of Pit: how long they last, and which styles and seats win."""

from collections.abc import Mapping

from balance.core.intervals import Estimate
from balance.core.metrics import Unit
from balance.core.tally import Histogram, Tally
from balance.core.views import Categories, Figure, View, game_lengths, seat_win_rates
from balance.games.pit.design import PitDesign


def pit_views(design: PitDesign, tally: Tally, estimates: Mapping[str, Estimate]) -> list[View]:
    return [
        game_lengths(tally.part("cycles", Histogram), design.seconds_per_cycle),
        Categories(
            key="style_win_rate",
            title="Win rate by style of play",
            caption="The share of rounds that one seat of each style wins.",
            axis="Rounds won",
            unit=Unit.RATE,
            category="Style",
            figures=tuple(
                (style, Figure.of(estimates[f"style_win_rate.{style}"]))
                for style in dict.fromkeys(design.styles)
            ),
            reference=1 / design.players,
        ),
        seat_win_rates(design.players, estimates),
    ]

"""What there is to see in games of Pit: how long they last, and which styles and seats win."""

from collections.abc import Mapping
from itertools import accumulate

from balance.games.pit.design import PitDesign
from balance.games.pit.trace import PitTrace, trace_game
from balance.model.views import (
    Categories,
    Figure,
    Timeline,
    Topic,
    View,
    game_lengths,
    seat_win_rates,
)
from balance.stats.intervals import Estimate
from balance.stats.metrics import Unit
from balance.stats.streams import Stream
from balance.stats.tally import Histogram, Tally
from balance.workers.pool import in_worker

MOST_MOMENTS_WATCHED = 20_000


def pit_views(
    design: PitDesign, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
) -> list[View]:
    return [
        game_lengths(tally.part("ticks", Histogram), design.seconds_per_tick),
        Categories(
            key="style_win_rate",
            topic=Topic.WINNERS,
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
        _sample_game(design, stream),
    ]


def seat_name(design: PitDesign, seat: int) -> str:
    return f"Seat {seat + 1} ({design.styles[seat]})"


def points_over_time(design: PitDesign, trace: PitTrace, caption: str) -> Timeline:
    rounds = [each for each in trace.rounds if each.points]
    ends = list(accumulate(each.cycles for each in rounds))

    def course(seat: int) -> tuple[tuple[int, int], ...]:
        return ((0, 0), *zip(ends, (each.points[seat] for each in rounds), strict=True))

    return Timeline(
        key="points",
        topic=Topic.SAMPLES,
        title="Points over time",
        caption=caption,
        axis="Points",
        unit=Unit.NUMBER,
        across="Cycle",
        courses=tuple((seat_name(design, seat), course(seat)) for seat in range(design.players)),
    )


def _sample_game(design: PitDesign, stream: Stream) -> Timeline:
    game = design, stream, 0, MOST_MOMENTS_WATCHED
    trace = in_worker(trace_game, *game) if design.scripts else trace_game(*game)
    part = "the first game" if trace.outcome else "the opening of the first game"
    caption = f"Each seat’s score after each round, in {part} of seed {stream.seed}."
    return points_over_time(design, trace, caption)

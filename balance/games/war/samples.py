"""The views of War that need games of their own. They play few, however large the deck."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from balance.games.war.design import BY_RANK, WarDesign
from balance.games.war.play import game_rows, tally_games
from balance.games.war.trace import trace_game
from balance.model.views import Curves, Figure, Fit, Line, Scatter, Timeline, Topic
from balance.stats import intervals
from balance.stats.metrics import Unit
from balance.stats.streams import Stream
from balance.stats.tally import Histogram, Ratio, Tally

SAMPLE_GAMES = 3
MOST_TURNS_WATCHED = 2_000
MOST_POINTS = 2_000
MOST_DOTS = 200
WAR_SIZES = range(7)
FEWEST_GAMES, MOST_GAMES = 20, 2_000
TURNS_PER_SAMPLE = 300_000


def cards_held(caption: str, courses: Mapping[str, Sequence[int]]) -> Timeline:
    def thinned(held: Sequence[int]) -> tuple[tuple[int, int], ...]:
        last = len(held) - 1
        turns = [*range(0, last, math.ceil(len(held) / MOST_POINTS)), last]
        return tuple((turn, held[turn]) for turn in turns)

    return Timeline(
        key="cards_held",
        topic=Topic.SAMPLES,
        title="Cards held over time",
        caption=caption,
        axis="Cards held",
        unit=Unit.NUMBER,
        across="Turn",
        courses=tuple((name, thinned(held)) for name, held in courses.items()),
    )


def sample_games(design: WarDesign, stream: Stream) -> Timeline:
    courses = {}
    for index in range(SAMPLE_GAMES):
        trace = trace_game(design, stream, index, most_turns=MOST_TURNS_WATCHED)
        ending = trace.outcome if trace.winner is None else "lost" if trace.winner else "won"
        courses[f"Game {index} ({ending})"] = trace.held_by(0)
    caption = f"Seat 1’s cards in the first {SAMPLE_GAMES} games of seed {stream.seed}"
    if max(map(len, courses.values())) > MOST_TURNS_WATCHED:
        caption += f", up to turn {MOST_TURNS_WATCHED:,}"
    return cards_held(f"{caption}.", courses)


def wars_by_battles(design: WarDesign, tally: Tally, stream: Stream) -> Scatter:
    rows = game_rows(design, stream, range(min(MOST_DOTS, _affordable_games(design, tally))))
    finished = np.isin(rows["outcome"], ("win", "draw"))
    battles, wars = (rows[name][finished].tolist() for name in ("battles", "wars"))
    sums = tally.part("wars_by_battles", Ratio)
    return Scatter(
        key="wars_by_battles",
        topic=Topic.LENGTH,
        title="Wars against battles",
        caption="Each dot is a sample game. The line is fitted to every finished game measured.",
        axis="Wars",
        unit=Unit.NUMBER,
        across="Battles",
        points=tuple(zip(battles, wars, strict=True)),
        fit=_fit(sums),
    )


def length_by_war_size(design: WarDesign, tally: Tally, stream: Stream) -> Curves:
    games = _affordable_games(design, tally)

    def battles(size: int) -> Figure:
        played = tally_games(replace(design, war_size=size), stream, range(games))
        sums = played.part("mean_battles", Ratio)
        return Figure.of(intervals.ratio(sums, intervals.ALPHA, floor=1))

    sizes = set(WAR_SIZES)
    caption = "The mean number of battles in a finished game, from a small sample at each size."
    if design.war_size == BY_RANK:
        caption += " These are fixed sizes, whereas this design’s wars follow the tied rank."
    else:
        sizes.add(design.war_size)
    points = tuple((size, battles(size)) for size in sorted(sizes))
    return Curves(
        key="length_by_war_size",
        topic=Topic.LENGTH,
        title="Length by war size",
        caption=caption,
        axis="Battles",
        unit=Unit.NUMBER,
        across="Cards laid face down in a war",
        lines=(Line("", points),),
    )


def _affordable_games(design: WarDesign, tally: Tally) -> int:
    lengths = tally.part("turns", Histogram)
    turns = float((lengths.values * lengths.counts).sum()) + lengths.beyond * design.max_turns
    return min(MOST_GAMES, max(FEWEST_GAMES, round(TURNS_PER_SAMPLE * tally.games / turns)))


def _fit(sums: Ratio) -> Fit | None:
    """Wars, which are the ratio's x, against battles, which are its y."""
    games = sums.games
    wars, battles = games * sums.xx - sums.x**2, games * sums.yy - sums.y**2
    if battles <= 0:
        return None
    both = games * sums.xy - sums.x * sums.y
    slope = both / battles
    r_squared = min(1.0, slope * both / wars) if wars > 0 else None
    return Fit(slope, (sums.x - slope * sums.y) / games, r_squared)

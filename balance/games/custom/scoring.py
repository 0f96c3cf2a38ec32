"""From the results of a designer's games to tallies, rows and metrics."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.custom.design import CustomDesign
from balance.games.custom.playing import NOBODY, Result, is_rate
from balance.model.game import Columns
from balance.stats import metrics
from balance.stats.metrics import Metric
from balance.stats.tally import Count, Histogram, Ratio, Record, Tally

Figures = Mapping[str, str]


def custom_metrics(design: CustomDesign, figures: Figures) -> list[Metric]:
    return [
        *metrics.turn_lengths(design["seconds_per_turn"], bounded=False),
        metrics.rate("unfinished_rate", "Games that were given up"),
        metrics.rate("draw_rate", "Finished games with no winner, of all games"),
        *(
            metrics.rate(name, meaning or name)
            if is_rate(name)
            else metrics.mean(f"mean_{name}", meaning or name, floor=-np.inf, bounded=False)
            for name, meaning in figures.items()
        ),
        *metrics.seats(design["players"]),
    ]


def tally_of(
    design: CustomDesign, figures: Figures, results: Sequence[Result], games: range
) -> Tally:
    winners, turns, finished, values = _columns(results, figures)
    played, won = len(results), int((winners != NOBODY).sum())
    lengths, longest = turns[finished], Record()
    if len(lengths):
        longest = Record(int(lengths.max()), games[np.flatnonzero(finished)[lengths.argmax()]])
    parts: dict[str, Any] = {
        "turns": Histogram.of(lengths, played - len(lengths)),
        "mean_turns": Ratio.of(lengths),
        "longest_turns": longest,
        "unfinished_rate": Count(played - len(lengths), played),
        "draw_rate": Count(len(lengths) - won, played),
    }
    for seat in range(1, design["players"] + 1):
        parts[f"seat_win_rate.{seat}"] = Count(int((winners == seat).sum()), won)
    for name, column in values.items():
        if is_rate(name):
            parts[name] = Count(int(column.sum()), played)
        else:
            parts[f"mean_{name}"] = Ratio.of(column[finished])
    return Tally(played, parts)


def rows_of(figures: Figures, results: Sequence[Result], games: range) -> Columns:
    winners, turns, finished, values = _columns(results, figures)
    return {
        "index": np.array(games),
        "outcome": np.array([outcome_of(result) for result in results]),
        "winner": np.ma.masked_equal(winners, NOBODY),
        "turns": np.ma.masked_array(turns, ~finished),
        **{
            name: column.astype(bool) if is_rate(name) else np.ma.masked_array(column, ~finished)
            for name, column in values.items()
        },
    }


def outcome_of(result: Result) -> str:
    return "capped" if result.unfinished else "draw" if result.winner == NOBODY else "win"


def _columns(
    results: Sequence[Result], figures: Figures
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.bool_], dict[str, NDArray[Any]]]:
    values = np.array([each.figures for each in results]).reshape(len(results), len(figures))
    return (
        np.array([each.winner for each in results]),
        np.array([each.turns for each in results]),
        np.array([not each.unfinished for each in results]),
        dict(zip(figures, values.T, strict=True)),
    )

"""From the results of a designer's games to tallies, rows and metrics."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.custom.design import CustomDesign
from balance.games.custom.playing import Result, is_rate
from balance.model.game import Columns
from balance.stats import metrics
from balance.stats.metrics import Metric
from balance.stats.tally import Count, Histogram, Ratio, Record, Tally

Figures = Mapping[str, str]


def own_metrics(design: CustomDesign, figures: Figures) -> list[Metric]:
    """All but those of who wins."""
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
    ]


def tally_of(
    design: CustomDesign, figures: Figures, results: Sequence[Result], games: Sequence[int]
) -> Tally:
    turns, finished, values = _columns(results, figures)
    played, won = len(results), sum(bool(each.winners) for each in results)
    wins = Counter(seat for each in results for seat in each.winners)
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
        parts[f"seat_win_rate.{seat}"] = Count(wins[seat], won)
    for name, column in values.items():
        applies = ~np.isnan(column)
        if is_rate(name):
            parts[name] = Count(int(column[applies].sum()), int(applies.sum()))
        else:
            parts[f"mean_{name}"] = Ratio.of(column[finished & applies])
    return Tally(played, parts)


def rows_of(
    figures: Figures, results: Sequence[Result], games: range, cooperative: bool = False
) -> Columns:
    turns, finished, values = _columns(results, figures)

    def figure(name: str, column: NDArray[Any]) -> NDArray[Any]:
        absent = np.isnan(column)
        if not is_rate(name):
            return np.ma.masked_array(column, absent | ~finished)
        return np.ma.masked_array(column == 1, absent) if absent.any() else column == 1

    # A team is its seats, between spaces.
    winners = [
        each.winners[0] if len(each.winners) == 1 else " ".join(map(str, each.winners)) or 0
        for each in results
    ]
    kind = object if any(len(each.winners) > 1 for each in results) else np.int64
    return {
        "index": np.array(games),
        "outcome": np.array([outcome_of(result, cooperative) for result in results]),
        "winner": np.ma.masked_array(np.array(winners, kind), [not each for each in winners]),
        "turns": np.ma.masked_array(turns, ~finished),
        **{name: figure(name, column) for name, column in values.items()},
    }


def outcome_of(result: Result, cooperative: bool) -> str:
    if result.unfinished:
        return "capped"
    return "win" if result.winners else "loss" if cooperative else "draw"


def _columns(
    results: Sequence[Result], figures: Figures
) -> tuple[NDArray[Any], NDArray[np.bool_], dict[str, NDArray[Any]]]:
    values = np.array([each.figures for each in results], float).reshape(len(results), len(figures))
    return (
        np.array([each.turns for each in results], np.int64),
        np.array([not each.unfinished for each in results], np.bool_),
        dict(zip(figures, values.T, strict=True)),
    )

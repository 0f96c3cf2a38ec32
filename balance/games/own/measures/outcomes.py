"""The results of a designer's games, as metrics and as rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.own.dealing import Played
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.games.own.results import Result, is_rate
from balance.model.game import Columns
from balance.model.views import View, game_lengths
from balance.stats import metrics
from balance.stats.metrics import Metric
from balance.stats.tally import Count, Histogram, Ratio, Record, Tally

Figures = Mapping[str, str]


class Outcomes(Measure):
    """The length of a game, how it ended, and the designer's own figures."""

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        # A team's losses are no draws, but a stored experiment may have a target on them as such.
        has_draws = not (subject.survey and subject.cooperative) or "draw_rate" in subject.asked
        return [
            *metrics.turn_lengths(subject.design["seconds_per_turn"], bounded=False),
            metrics.rate("unfinished_rate", "Games that were given up"),
            *[metrics.rate("draw_rate", "Finished games with no winner, of all games")] * has_draws,
            *(
                metrics.rate(name, meaning or name)
                if is_rate(name)
                else metrics.mean(f"mean_{name}", meaning or name, floor=-np.inf, bounded=False)
                for name, meaning in subject.declaration.figures.items()
            ),
        ]

    def parts(self, subject: Subject, readings: Sequence[Played]) -> Mapping[str, Any]:
        results = [each.result for each in readings]
        turns, finished, values = _columns(results, subject.declaration.figures)
        played, won = len(results), sum(bool(each.winners) for each in results)
        lengths, longest = turns[finished], Record()
        if len(lengths):
            at = np.flatnonzero(finished)[lengths.argmax()]
            longest = Record(int(lengths.max()), readings[at].index)
        parts: dict[str, Any] = {
            "turns": Histogram.of(lengths, played - len(lengths)),
            "mean_turns": Ratio.of(lengths),
            "longest_turns": longest,
            "unfinished_rate": Count(played - len(lengths), played),
            "draw_rate": Count(len(lengths) - won, played),
        }
        for name, column in values.items():
            applies = ~np.isnan(column)
            if is_rate(name):
                parts[name] = Count(int(column[applies].sum()), int(applies.sum()))
            else:
                parts[f"mean_{name}"] = Ratio.of(column[finished & applies])
        return parts

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        yield game_lengths(tally.part("turns", Histogram), subject.design["seconds_per_turn"])


class PlayerReports(Measure):
    """The figures that some kinds of player keep about their own play."""

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        return [metrics.share(*kind.reports) for kind in subject.kinds.values() if kind.reports]

    def parts(self, subject: Subject, readings: Sequence[Played]) -> Mapping[str, Any]:
        names = (each.name for each in self.metrics(subject))
        return {name: Ratio.of_pairs(each.reported(name) for each in readings) for name in names}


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

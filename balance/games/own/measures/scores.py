"""What the standings say of a game's course: its margins, its lead, and where points come from.

Lead changes and comebacks are after Ludii's metrics of lead change and drama.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from balance.games.own.dealing import Dealer, Played
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.model.views import Curves, Figure, Line, Topic, View, member_rates
from balance.stats import groups, intervals, metrics
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.metrics import MEDIAN, Metric, MetricName, Unit
from balance.stats.tally import Count, Histogram, Ratio, Tally

FIRST_OUT = "median_first_out_minutes"
TENTHS, HALF_TIME = range(1, 11), 5


class _Course(NamedTuple):
    """One game's figures. None is where one does not apply."""

    means: Mapping[str, float | None]
    rates: Mapping[str, bool | None]
    winners_points: Counter[str]  # by source
    winners_total: float
    first_out: float | None  # the turn, or else the last; infinite if the game never ends


class Scores(Measure):
    def applies(self, subject: Subject) -> bool:
        return subject.survey is None or subject.survey.has_standings

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        mean = partial(metrics.mean, bounded=False)
        found = [mean("mean_winning_score", "The highest score at the end", -math.inf)]
        if not subject.cooperative or not subject.survey:
            found += [
                mean("mean_margin", "The lead of the highest score over the next, at the end"),
                mean("mean_lead_changes", "Times that the sole lead passes to another seat"),
                metrics.rate("runaway_rate", "Wins by the sole leader at half time"),
                metrics.rate("comeback_rate", "Wins by the seat alone in last place at half time"),
            ]
        if subject.known.has_dropouts or FIRST_OUT in subject.asked:
            meaning = "Time by which half of games have a seat out"
            turns = metrics.percentile(FIRST_OUT, meaning, FIRST_OUT, MEDIAN)
            pace = subject.design["seconds_per_turn"]
            found.append(replace(metrics.in_minutes(FIRST_OUT, meaning, turns, pace), telling=True))
        for name in (sources := _sources(subject)):
            share, meaning = MetricName.of("score_share", name), f"Winners' points from {name}"
            found.append(Metric(share, Unit.RATE, meaning, partial(_share_of_points, share)))
        found += [
            metrics.rate(
                f"main_source_rate.{name}",
                f"Wins with more points from {name} than from any other source",
            )
            for name in sources
        ]
        return [each for each in found if each.name not in subject.declaration.figures]

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> list[_Course]:
        return [_course_of(game, subject.seats, _sources(subject)) for game in games]

    def parts(self, subject: Subject, readings: Sequence[_Course]) -> Mapping[str, Any]:
        parts: dict[str, Any] = {}
        for name in "mean_winning_score", "mean_margin", "mean_lead_changes":
            values = (each.means.get(name) for each in readings)
            parts[name] = Ratio.of(np.array([each for each in values if each is not None]))
        sources = _sources(subject)
        rates = [f"main_source_rate.{name}" for name in sources] + [*map(_lead_at, TENTHS)]
        for name in "runaway_rate", "comeback_rate", *rates:
            hits = Counter(each.rates.get(name) for each in readings)
            parts[name] = Count(hits[True], hits[True] + hits[False])
        for name in sources:
            pairs = ((each.winners_points[name], each.winners_total) for each in readings)
            parts[f"score_share.{name}"] = Ratio.of_pairs(pairs)
        turns = np.array([each.first_out for each in readings if each.first_out is not None])
        parts[FIRST_OUT] = Histogram.of(turns[np.isfinite(turns)], int(np.isinf(turns).sum()))
        return parts

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterator[View]:
        def figure(tenth: int) -> Figure:
            rate = metrics.rate(_lead_at(tenth), "")
            rate = groups.allowing_for_groups(rate) if groups.PART in tally.parts else rate
            return Figure.of(rate.estimate(tally, ALPHA))

        if not subject.cooperative:
            yield Curves(
                key="lead",
                title="How often the leader goes on to win",
                caption="Of won games with a sole leader at that point. Bars are 95% intervals.",
                axis="Games won",
                unit=Unit.RATE,
                topic=Topic.WINNERS,
                across="Share of the game played, in %",
                lines=(Line("", tuple((10.0 * tenth, figure(tenth)) for tenth in TENTHS)),),
            )
        if _sources(subject):
            title = "Where winners’ points come from"
            yield member_rates(estimates, "score_share", "Source", title, "Share of points")


def _sources(subject: Subject) -> Sequence[str]:
    if subject.survey:
        return subject.survey.sources
    return subject.asked_members({"score_share", "main_source_rate"})


def _lead_at(tenth: int) -> str:
    return f"lead after {tenth} tenths"


def _course_of(game: Played, seats: int, sources: Iterable[str]) -> _Course:
    standings, winners = game.standings, game.result.winners
    means: dict[str, float | None] = {}
    rates: dict[str, bool | None] = {}
    points, total = Counter[str](), 0.0
    leaders = [_alone_at(max, each.scores) for each in standings]
    if standings and not game.result.unfinished:
        top, second, *_ = [*sorted(standings[-1].scores.values(), reverse=True), None, None]
        means["mean_winning_score"] = top
        means["mean_margin"] = None if top is None or second is None else top - second
        means["mean_lead_changes"] = sum(a != b for a, b in pairwise(filter(None, leaders)))
    if standings and winners:
        places = {tenth: -(-len(standings) * tenth // 10) - 1 for tenth in TENTHS}
        rates = {_lead_at(t): leaders[at] in winners for t, at in places.items() if leaders[at]}
        rates["runaway_rate"] = rates.get(_lead_at(HALF_TIME))
        half = standings[places[HALF_TIME]].scores
        if len(half) > 1 and (last := _alone_at(min, half)):
            rates["comeback_rate"] = last in winners
        for seat in winners:
            points.update(standings[-1].sources.get(seat, {}))
            total += standings[-1].scores.get(seat, 0)
        main = _alone_at(max, points)
        rates |= {f"main_source_rate.{name}": name == main for name in sources if points}
    return _Course(means, rates, points, total, _first_out(game, seats))


def _alone_at(end: Any, scores: Mapping[Any, float]) -> Any:
    """The one key with the highest or the lowest score, or None if they share it."""
    extreme = end(scores.values(), default=None)
    found = [key for key, score in scores.items() if score == extreme]
    return found[0] if len(found) == 1 else None


def _first_out(game: Played, seats: int) -> float | None:
    """Standings carry no turn, so it is the game's turns times the share that had been played."""
    standings, turns, choices = game.standings, game.result.turns, len(game.choices)
    at = next((at for at, each in enumerate(standings) if len(each.scores) < seats), None)
    if at is None:
        return math.inf if game.result.unfinished else turns if standings else None
    if game.result.unfinished:
        return standings[at].choices or at + 1
    if choices and (turns == choices or turns != len(standings)):
        return round(turns * standings[at].choices / choices)
    return round(turns * (at + 1) / len(standings))


def _share_of_points(name: str, tally: Tally, alpha: float) -> Estimate:
    """Penalties can make a share negative, or above 1, and make the total negative too."""
    sums = tally.part(name, Ratio)
    return intervals.ratio(replace(sums, x=-sums.x, y=-sums.y) if sums.y < 0 else sums, alpha)

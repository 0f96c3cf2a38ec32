"""A design's metrics over some games, and the verdicts that follow."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.base.words import counted
from balance.model.challenge import Challenge
from balance.model.game import Game
from balance.model.views import View
from balance.stats.intervals import ALPHA, UNDEFINED, Estimate, allowing_for
from balance.stats.metrics import MetricName, Tail
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import UNFINISHED, Target, Verdict

FEWEST_GAMES_FOR_A_MEAN = 20_000  # where nothing bounds the size of one game
LENGTHS = {f"{of}_{unit}" for of in ("median", "p90", "mean") for unit in ("turns", "minutes")}
OF_WON_GAMES = "_gap", "win_rate", "runaway_rate", "comeback_rate", "score_share", "source_rate"
OF_THE_LEAD = "mean_margin", "mean_lead_changes"


@dataclass(frozen=True)
class Measurement:
    design: Any
    tally: Tally
    estimates: Mapping[str, Estimate]  # in the order of the game's metrics
    tails: Mapping[str, Tail] = field(default_factory=dict, compare=False)  # of unbounded means
    enough: int = FEWEST_GAMES_FOR_A_MEAN  # games, for one of those to be met
    doubts: Mapping[str, str] = field(default_factory=dict)  # why a metric may not be called met
    challenge: Challenge | None = None  # if its players were challenged

    @property
    def games(self) -> int:
        return self.tally.games

    @property
    def is_unfounded(self) -> bool:
        """Whether its players failed their challenge, so that its figures show nothing."""
        return self.challenge is not None and not self.challenge.held

    def verdict(self, target: Target) -> Verdict:
        """A band of its own on a metric that the design lacks is never met."""
        if not target.applies(self.estimates):
            return Verdict.MET
        estimate = self.estimates.get(target.metric)
        if estimate is not None and self.is_unfounded:
            return Verdict.UNDECIDED
        verdict = Verdict.MISSED if estimate is None else target.verdict(estimate)
        withheld = self.doubt_about(target) or self._lacks_games(target)
        return Verdict.UNDECIDED if verdict is Verdict.MET and withheld else verdict

    def meets(self, targets: Iterable[Target]) -> bool:
        return all(self.verdict(target) is Verdict.MET for target in targets)

    def misses(self, targets: Iterable[Target]) -> bool:
        return any(self.verdict(target) is Verdict.MISSED for target in targets)

    def caveats(self, targets: Iterable[Target]) -> Iterator[str]:
        """What these games leave open about each interval that is inside its band."""
        for target in () if self.is_unfounded else targets:
            name, estimate = target.metric, self.estimates.get(target.metric)
            if estimate is None or target.verdict(estimate) is not Verdict.MET:
                continue
            if doubt := self.doubt_about(target):
                yield f"{name} is undecided: {doubt}."
            elif (edge := self._edge_at_risk(target)) is not None:
                one_in = max(1.0, self.games / -math.log(ALPHA))
                size = estimate.value + (edge - estimate.value) * one_in
                needs = f" It takes {self.enough:,} games to be met."
                yield (
                    f"{name}: {counted(self.games, 'game')} cannot rule out a rare, huge game. One "
                    f"in {_roughly(one_in)} could have gone unseen, and at a figure of about "
                    f"{_roughly(size)} it would take the mean out of its band."
                    f"{needs if self._lacks_games(target) else ''}"
                )

    def doubt_about(self, target: Target) -> str | None:
        """Why an interval inside the band would not show the target to be met."""
        name = target.metric
        if self.challenge and not self.challenge.held:
            return self.challenge.claim[:1].lower() + self.challenge.claim[1:]

        def beside(metric: str) -> Estimate:
            return self.estimates.get(MetricName(metric).under(name.condition), UNDEFINED)

        unfinished, own = beside(UNFINISHED), self.estimates.get(name, UNDEFINED)
        of_finished = name.family.startswith("mean_") or name.family.endswith(OF_WON_GAMES)
        if of_finished and own.fraction is None and unfinished.low > target.most_unfinished:
            return (
                f"it leaves out the {unfinished.value:.0%} of games that did not finish. If you "
                f"accept those, say how many with a target on {UNFINISHED}"
            )
        if name.family in LENGTHS and beside("longest_turns").value == 0:
            return 'no game had a turn. Have the rules return "turns"'
        if name.family in OF_THE_LEAD and all(beside(each).value == 0 for each in OF_THE_LEAD):
            return "no game ended with one seat ahead. For partners, return a figure of your own"
        return self.doubts.get(name)

    def _edge_at_risk(self, target: Target) -> float | None:
        tail = self.tails.get(target.metric)
        return None if tail is None else target.edge_at_risk(tail)

    def _lacks_games(self, target: Target) -> bool:
        return self.games < self.enough and self._edge_at_risk(target) is not None


def measure(
    game: Game[Any],
    design: Any,
    tally: Tally,
    alpha: float = ALPHA,
    enough: int = FEWEST_GAMES_FOR_A_MEAN,
) -> Measurement:
    metrics = [each for each in game.metrics(design) if not each.is_absent(tally)]
    estimates: dict[str, Estimate] = {each.name: each.estimate(tally, alpha) for each in metrics}
    tails: dict[str, Tail] = {each.name: each.tail for each in metrics if each.tail}
    for metric in metrics:
        if tail := metric.tail:
            name, own = metric.name, alpha * tail.share
            estimates[name] = allowing_for(estimates[name], tail.sums(tally), own, tail.factor)
    return Measurement(design, tally, estimates, tails, enough)


def omissions_of(game: Game[Any], measurement: Measurement) -> Sequence[str]:
    return game.omissions(measurement.design, measurement.estimates)


def views_of(game: Game[Any], measurement: Measurement, stream: Stream) -> tuple[View, ...]:
    return tuple(game.views(measurement.design, measurement.tally, measurement.estimates, stream))


def _roughly(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"

"""A design's metrics over some games, and the verdicts that follow."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from balance.model.game import Game
from balance.model.views import HasViews, View
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target, Verdict


@dataclass(frozen=True)
class Measurement:
    design: Any
    tally: Tally
    estimates: Mapping[str, Estimate]  # in the order of the game's metrics

    @property
    def games(self) -> int:
        return self.tally.games

    def verdict(self, target: Target) -> Verdict:
        """A band of its own on a metric that the design lacks is never met."""
        if not target.applies(self.estimates):
            return Verdict.MET
        estimate = self.estimates.get(target.metric)
        return Verdict.MISSED if estimate is None else target.verdict(estimate)

    def meets(self, targets: Iterable[Target]) -> bool:
        return all(self.verdict(target) is Verdict.MET for target in targets)


def measure(game: Game[Any], design: Any, tally: Tally, alpha: float = ALPHA) -> Measurement:
    metrics = game.metrics(design)
    return Measurement(design, tally, {each.name: each.estimate(tally, alpha) for each in metrics})


def views_of(game: Game[Any], measurement: Measurement, stream: Stream) -> tuple[View, ...]:
    if not isinstance(game, HasViews):
        return ()
    return tuple(game.views(measurement.design, measurement.tally, measurement.estimates, stream))

"""Playing on until the targets are decided, without letting the repeated looks flatter them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.model.game import Game, Workload
from balance.simulation.batches import Simulator
from balance.simulation.measurement import FEWEST_GAMES_FOR_A_MEAN, Measurement, measure
from balance.stats.intervals import ALPHA
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target, Verdict

GROWTH = 4
SIMULATIONS_FOR_A_MEAN = 10
FEWEST_BATCHES, MOST_BATCHES_JOINED = 32, 8


def look_sizes(workload: Workload, growth: float = GROWTH) -> list[int]:
    """The numbers of games at which verdicts are read. They are fixed before any is played."""
    sizes = [max(1, workload.default_games // 2)]
    while sizes[-1] < workload.most_games:
        sizes.append(min(math.ceil(growth * sizes[-1]), workload.most_games))
    return sizes


def games_for_a_mean(workload: Workload, alpha: float) -> int:
    """A smaller `alpha` takes more games to be as sure of meeting a game of the same rarity."""
    games = max(FEWEST_GAMES_FOR_A_MEAN, SIMULATIONS_FOR_A_MEAN * workload.default_games)
    return int(round(games * math.log(alpha) / math.log(ALPHA), -3))


@dataclass
class SequentialTest:
    """One design's sequential test: ever larger looks, whose intervals share `alpha`."""

    design: Any
    stream: Stream
    alpha: float
    first: int  # the index of its first game
    sizes: Sequence[int]
    enough: int  # games, for an unbounded mean to be met
    targets: Sequence[Target]
    tally: Tally = field(default_factory=Tally)
    latest: Measurement | None = None

    @classmethod
    def of(
        cls,
        game: Game[Any],
        design: Any,
        targets: Sequence[Target],
        stream: Stream,
        alpha: float = ALPHA,
        first: int = 0,
        growth: float = GROWTH,
    ) -> "SequentialTest":
        workload = game.workload(design)
        sizes, enough = look_sizes(workload, growth), games_for_a_mean(workload, alpha)
        tails = {each.name: each.tail for each in game.metrics(design)}
        if any(tails.get(each.metric) for each in targets):
            sizes = sorted({*sizes, enough})
        return cls(design, stream, alpha, first, sizes, enough, targets)

    @property
    def next_size(self) -> int | None:
        seen = self.latest.games if self.latest else 0
        return next((size for size in self.sizes if size > seen), None)

    def look(self, simulator: Simulator, task: str) -> Measurement:
        """The next look, or the last again."""
        games = range(self.first + self.tally.games, self.first + (self.next_size or 0))
        alpha, game = self.alpha / len(self.sizes), simulator.game
        if games and self.latest:
            verdicts = ((each, self.latest.verdict(each)) for each in self.targets)
            undecided = [each for each, verdict in verdicts if verdict is Verdict.UNDECIDED]
            game = game.focused(self.design, undecided, self.tally, alpha)
        if games:
            size = _batch_size(game.workload(self.design), len(games))
            playing = replace(simulator, game=game)
            batches = playing.each_batch(game.play, self.design, self.stream, games, task, size)
            self.tally += sum(batches, Tally())
        self.latest = measure(simulator.game, self.design, self.tally, alpha, self.enough)
        return self.latest


def _batch_size(workload: Workload, games: int) -> int:
    """Handing a batch to a worker can cost more than playing it, so long looks join them."""
    joined = games // (workload.batch_games * FEWEST_BATCHES) if workload.runs_users_python else 1
    return workload.batch_games * min(max(joined, 1), MOST_BATCHES_JOINED)


def confirm(
    simulator: Simulator, design: Any, targets: Sequence[Target], stream: Stream
) -> Measurement:
    """The first look at which every target is decided, or else the last."""
    final = SequentialTest.of(simulator.game, design, targets, stream)
    while True:
        look = final.look(simulator, "Confirming")
        if not final.next_size or is_decided(look, targets):
            return look


def is_decided(measurement: Measurement, targets: Sequence[Target]) -> bool:
    # A figure that is undefined after so many games, as when nobody ever wins, stays so.
    return all(
        measurement.verdict(each) is not Verdict.UNDECIDED
        or measurement.doubt_about(each)
        or math.isnan(measurement.estimates[each.metric].value)
        for each in targets
    )

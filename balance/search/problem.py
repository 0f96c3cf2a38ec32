"""What to search, for what, and who plays the games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from balance.model.game import Workload
from balance.search.racing import Observation, race
from balance.simulation.batches import Simulator
from balance.space.knobs import Point
from balance.space.space import Space
from balance.stats.streams import Purpose, Stream
from balance.stats.targets import Target


@dataclass(frozen=True)
class Problem:
    space: Space[Any]
    targets: Sequence[Target]
    simulator: Simulator
    seed: int
    workload: Workload  # of the starting design

    def race(
        self,
        point: Point,
        stages: Sequence[int],
        first: int = 0,
        *,
        with_leads: bool = False,
        task: str | None = None,
    ) -> Iterator[Observation]:
        """On the search's games, from game `first` on."""
        design, stream = self.space.design(point), Stream(self.seed, Purpose.SEARCH)
        return race(
            self.simulator,
            design,
            self.targets,
            stream,
            stages,
            first,
            with_leads=with_leads,
            task=task,
        )

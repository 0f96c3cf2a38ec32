"""What to search, for what, and who plays the games."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from balance.base.errors import UnplayableError
from balance.model.game import Workload
from balance.search.outcome import Unplayable
from balance.search.racing import Observation, race
from balance.simulation.batches import Simulator
from balance.space.knobs import Point
from balance.space.space import Space
from balance.stats.streams import Purpose, Stream
from balance.stats.targets import Target


class SetAsideError(Exception):
    """A design proved unplayable and has been recorded, so the search can go on without it."""


@dataclass(frozen=True)
class Problem:
    space: Space[Any]
    targets: Sequence[Target]
    simulator: Simulator
    seed: int
    workload: Workload  # of the starting design
    # By design, in the order found. Copies of a problem share it.
    unplayable: dict[Any, Unplayable] = field(default_factory=dict, compare=False)

    @property
    def stream(self) -> Stream:
        return Stream(self.seed, Purpose.SEARCH, self.space.start)

    def race(
        self,
        point: Point,
        stages: Sequence[int],
        first: int = 0,
        *,
        with_leads: bool = False,
        task: str | None = None,
        stream: Stream | None = None,
    ) -> Iterator[Observation]:
        """Race a design from game `first` on, in the search's stream unless another is given."""
        design, stream = self.space.design(point), stream or self.stream
        simulator, targets = self.simulator, self.targets
        try:
            with self.playing(design):
                yield from race(
                    simulator,
                    design,
                    targets,
                    stream,
                    stages,
                    first,
                    with_leads=with_leads,
                    task=task,
                )
        except SetAsideError:
            yield Observation.unplayable(self.unplayable[design].error, targets)

    @contextmanager
    def playing(self, design: Any) -> Iterator[None]:
        """Raise SetAsideError if the design is unplayable. The starting design has to play."""
        if self.unplayable and design in self.unplayable:
            raise SetAsideError
        try:
            yield
        except UnplayableError as error:
            if design == self.space.start:
                raise
            self.set_aside(design, str(error))
            raise SetAsideError from None

    def set_aside(self, design: Any, error: str) -> None:
        changes = tuple(change.text for change in self.space.changes(design))
        self.unplayable.setdefault(design, Unplayable(changes, error))

    def has_few_policies(self, design: Any) -> bool:
        """Whether learners play its trials, which train too few policies to support a claim."""
        return bool(self.simulator.game.preparations(design, self.stream, range(1)))

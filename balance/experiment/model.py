"""An experiment: a game's design, what may change, and what is wanted."""

from dataclasses import dataclass, field, replace
from typing import Any

from balance.experiment.targets import Bands, Catalogue
from balance.model.game import Game
from balance.space.space import Space
from balance.stats.targets import Target

FORMAT = 1  # of experiment files


@dataclass(frozen=True)
class Experiment:
    """Validated and complete. Get one from `balance.load`. Its members are private."""

    game: Game[Any]
    design: Any
    space: Space[Any]
    targets: tuple[Target, ...]
    bands: Bands  # the targets as written, with each family whole
    source: str = field(compare=False)  # the preset or file that it came from, for messages

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.game, self.design, self.space)

    def with_design(self, design: Any) -> "Experiment":
        return replace(self, design=design, space=self.game.space(design, self.space.tables))

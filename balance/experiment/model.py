"""An experiment: a game's design, what may change, and what is wanted."""

from dataclasses import dataclass, field
from typing import Any

from balance.base.tables import Table
from balance.model.game import Game
from balance.space.knobs import Space
from balance.stats.targets import Target

FORMAT = 1  # of experiment files


@dataclass(frozen=True)
class Experiment:
    """Validated and complete. Get one from `balance.load`. Its members are private."""

    game: Game[Any]
    design: Any
    limits: Table  # `[search]`
    prices: Table  # `[change_cost]`
    targets: tuple[Target, ...]
    source: str = field(compare=False)  # the preset or file that it came from, for messages
    fixed: tuple[str, ...] = ()  # design keys that the search must leave alone

    def space(self) -> Space[Any]:
        return self.game.space(self.design, self.limits, self.prices, self.fixed)

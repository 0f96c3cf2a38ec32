"""An experiment: a game's design, what may change, and what is wanted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from balance.experiment.conditions import Across
from balance.experiment.judge import AcrossGame
from balance.experiment.targets import Bands, Catalogue, targets_of
from balance.experiment.varying import VariedSpace, space_of, tables_under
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
    across: Across = field(default_factory=Across)
    unwritten: frozenset[str] = field(default=frozenset(), compare=False)  # bands that are defaults

    @property
    def catalogue(self) -> Catalogue:
        """The catalogue of the metrics as bands name them, with no condition."""
        variants = self.across.variants(self.game, self.design)
        return Catalogue(self.game, self.design, self.space, variants)

    @cached_property
    def judge(self) -> Game[Any]:
        """The game whose metrics the targets name."""
        if not (conditions := self.across.conditions):
            return self.game
        games = self.across.games or (self.game,) * len(conditions)
        return cast("Game[Any]", AcrossGame(self.game, conditions, games))

    def alone(self) -> "Experiment":
        """The experiment with no conditions, for commands that play the design as it is written."""
        if not self.across.conditions:
            return self
        condition = self.across.condition_of(self.game, self.design)
        design, space = self.across.as_played(self.game, self.design), self.space
        if isinstance(space, VariedSpace):
            space = self.game.space(design, replace(tables_under("", space.tables), vary=()))
        catalogue = Catalogue(self.game, design, space)
        bands = self.across.bands_under(condition, self.bands, catalogue)
        targets = targets_of(bands, catalogue)
        return replace(
            self, design=design, space=space, across=Across(), bands=bands, targets=targets
        )

    def for_design(self, game: Game[Any], design: Any) -> "Experiment":
        """Another design, played as it is written, and judged by the metrics that it has."""
        condition = self.across.condition_of(self.game, design)
        catalogue = Catalogue(game, design := self.across.as_played(self.game, design))
        bands = self.across.bands_under(condition, self.bands, catalogue)
        targets = targets_of(bands, catalogue)
        return replace(
            self, game=game, design=design, across=Across(), bands=bands, targets=targets
        )

    def with_tables(self, **changes: Any) -> "Experiment":
        """The experiment with other parts in its `SearchTables`."""
        return replace(self, space=self.space.with_tables(**changes))

    def with_design(self, design: Any) -> "Experiment":
        space = space_of(self.game, design, self.across.conditions, self.space.tables)
        return replace(self, design=design, space=space)

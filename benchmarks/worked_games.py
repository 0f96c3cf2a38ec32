"""The games in experiments/, loaded as the commands load them, but played in this process."""

from collections.abc import Mapping
from pathlib import Path

import balance
from balance.games.own.file.design import OwnDesign
from balance.games.own.game import OwnGame

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def worked_game(name: str, settings: Mapping[str, object]) -> tuple[OwnGame, OwnDesign]:
    """With no targets, so that it plays no games on the side."""
    experiment = balance.load(EXPERIMENTS / f"{name}.py", settings=settings)
    assert isinstance(experiment.game, OwnGame)
    return experiment.game.surveyed(experiment.design).asked_for(()), experiment.design

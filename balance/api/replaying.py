"""Watching one game."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from balance.api.arguments import Source, checked, loaded, log, note_as_written
from balance.api.outputs import Described
from balance.base.errors import InputError, blaming
from balance.base.validation import shown
from balance.experiment.model import Experiment
from balance.experiment.overrides import Overrides, amended, read_settings
from balance.model.replay import STOPPED, Story
from balance.model.views import DesignViews
from balance.report.description import (
    Description,
    Steps,
)
from balance.stats.streams import Purpose, Stream

if TYPE_CHECKING:
    import pandas as pd

    from balance.games.own.game import OwnGame

Hand = str | Iterable[str | int]


@dataclass(frozen=True)
class Replay(Described):
    """One game, step by step."""

    experiment: Experiment = field(repr=False)
    seed: int
    index: int
    _story: Story = field(repr=False)
    _heading: str = field(repr=False)

    def table(self) -> "pd.DataFrame":
        """One row a step; in War, a turn."""
        import pandas as pd

        return pd.DataFrame({name: pd.array(list(each)) for name, each in self._story.log.items()})

    def to_json(self) -> dict[str, Any]:
        """What `balance replay --json` prints."""
        game, steps = self.experiment.game, self._story.log
        return {
            "game": game.info.name,
            "seed": self.seed,
            "index": self.index,
            **self._story.facts,
            "design": dict(game.dump(self._story.design)),
            "log": [
                dict(zip(steps, row, strict=True)) for row in zip(*steps.values(), strict=True)
            ],
        }

    @property
    def _stopped(self) -> bool:
        return STOPPED in self._story.facts

    def _describe(self) -> Description:
        return Description(self._heading, [Steps(self._story)])

    def _views(self) -> DesignViews:
        return {"": self._story.views}


def replay(
    source: Experiment | Source,
    index: int = 0,
    *,
    seed: int = 0,
    hands: Iterable[Hand] | None = None,
    stream: str = Purpose.SIMULATION,
    seat: int | None = None,
    start: Overrides = (),
) -> Replay:
    """The game that a simulation with this seed has at `index`, or the one from given `hands`.

    A hand lists its cards top first: `["3", "2", "A"]` or `"3,2,A"`. A search's own games are
    in the streams "search" and "confirmation". A trial's learners build on those of the design
    from which its search began, and `start` has the settings in which that differs.
    """
    given = checked(index=index, seed=seed, stream=stream, seat=seat)
    # With no survey, so that a game in which the rules fail can be watched.
    experiment = loaded(source)
    note_as_written("replay", experiment)
    experiment = experiment.alone()
    game, title = experiment.game, experiment.game.info.title
    if seat is not None and not game.info.has_rules:
        raise InputError("only a game of your own with `rules` knows what a seat saw.", "--seat")
    with blaming(experiment.source if hands is None else "--hand"):
        named = None if hands is None else [_cards(hand) for hand in hands]
        began = amended(game, experiment.design, read_settings(start)) if start else None
        chosen = experiment.design, Stream(given.seed, given.stream, began), given.index
        if given.seat is None or named is not None:
            story = game.replay(*chosen, named)
        else:
            story = cast("OwnGame", game).replay_for(*chosen, given.seat)
    if STOPPED in story.facts:
        log.warning("%s", story.facts[STOPPED])
    which = f"game {given.index} of seed {given.seed}" if hands is None else "the given hands"
    return Replay(experiment, given.seed, given.index, story, f"{title}: {which}")


def _cards(hand: Hand) -> list[str]:
    """The names of a hand's cards. As in CSV, quotes protect a name that holds a comma."""
    try:
        if isinstance(hand, str):
            return [name.strip() for name in next(csv.reader([hand], skipinitialspace=True))]
        return [str(card) for card in hand]
    except (csv.Error, TypeError):
        raise InputError(f"expected cards such as 3,2,A, not {shown(hand)}") from None

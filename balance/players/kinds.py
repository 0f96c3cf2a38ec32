"""The kinds of player that a lineup can name. All that is particular to one is in its record."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from types import ModuleType
from typing import Any

from balance.base.words import counted
from balance.model.players import LEARNER, MISFITS, RANDOM, SEARCH
from balance.players.ismcts.search import DEFAULT_PLAYOUTS, SearchPlayer
from balance.players.learner.player import Learner, train
from balance.players.simple import RandomPlayer, Strategy
from balance.table.log import Event
from balance.table.table import Player, Rules

Settings = Mapping[str, Any]


@dataclass(slots=True)
class Sitting:
    """All that a player is handed for one game. It never gets the table, so it cannot peek."""

    name: str  # of its kind
    effort: int | None  # the 64 of "search:64"
    seat: int
    rng: Random
    rules: Rules
    module: ModuleType  # the designer's file
    seen: Callable[[], Sequence[Event]]  # by its seat so far, if its kind needs the log
    policy: Any  # what its kind prepared for this design


@dataclass(frozen=True)
class PlayerKind:
    take_seat: Callable[[Sitting], Player]
    # Makes one policy from a seed. Several take turns, and intervals allow for their luck.
    prepare: Callable[[Rules, Settings, int], Any] | None = None
    needs_log: bool = False
    slowdown: int = 1  # how many times fewer games it can play
    efforts: tuple[int, str] | None = None  # the most that its name may ask for, and of what
    # A metric and its meaning. Each player's `report()` gives a game's share of it, as x and y.
    reports: tuple[str, str] | None = None
    assumption: Callable[[Settings], str] | None = None  # that its figures rest on


def _random(sitting: Sitting) -> Player:
    return RandomPlayer(sitting.rng)


def _strategy(sitting: Sitting) -> Player:
    return Strategy(getattr(sitting.module, sitting.name), sitting.rng)


def _learner(sitting: Sitting) -> Player:
    return Learner(sitting.policy, sitting.seat, sitting.rng)


def _trained(rules: Rules, settings: Settings, seed: int) -> Any:
    return train(rules, settings["learner_training"], seed)


def _training(settings: Settings) -> str:
    choices = settings["learner_training"]
    length = f"for {counted(choices, 'choice')}" if choices else "for as long as suits its length"
    return (
        f"A learner has practised this design against itself {length}. "
        "Intervals include the luck of that."
    )


def _searcher(sitting: Sitting) -> Player:
    playouts = sitting.effort or DEFAULT_PLAYOUTS
    return SearchPlayer(sitting.rules, sitting.seat, sitting.seen, playouts, sitting.rng)


STRATEGY = PlayerKind(_strategy)  # each name in a designer's STRATEGIES
KINDS = {
    RANDOM: PlayerKind(_random),
    LEARNER: PlayerKind(_learner, prepare=_trained, assumption=_training),
    SEARCH: PlayerKind(
        _searcher,
        needs_log=True,
        slowdown=50,
        efforts=(100_000, "playouts"),
        reports=(MISFITS, "Choices for which search found no hidden cards that fit"),
    ),
}

"""The kinds of player that a lineup can name. All that is particular to one is in its record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from balance.base.words import counted
from balance.model.players import LEARNER, MISFITS, RANDOM, SEARCH
from balance.players.ismcts.search import DEFAULT_PLAYOUTS, SearchPlayer
from balance.players.learner.schooling import BAN_PARTS, Adapting, Fresh, Warm
from balance.players.simple import RandomPlayer, Strategy
from balance.players.steps import Settings, Step
from balance.table.log import Seen
from balance.table.names import EVERY
from balance.table.table import Player, Rules


@dataclass(slots=True)
class Sitting:
    """All that a player is handed for one game. It never gets the table, so it cannot peek."""

    name: str  # of its kind
    effort: int | None  # the 64 of "search:64"
    seat: int
    rng: Random
    rules: Rules
    seen: Seen  # if its kind needs the log, or its policy `reads_log`
    policy: Any  # what its kind prepared for this design


@dataclass(frozen=True)
class PlayerKind:
    take_seat: Callable[[Sitting], Player]
    # The step that makes a policy, by its number and by whether a search's starting design has
    # one to build on. Several policies take turns, and intervals allow for their luck.
    prepare: Callable[[int, bool], Step] | None = None
    # The steps that adapt a policy to bans on these options. Each gives some, by their options.
    adapt: Callable[[Step, tuple[str, ...]], Sequence[Step]] | None = None
    needs_log: bool = False
    slowdown: int = 1  # how many times fewer games it can play
    efforts: tuple[int, str] | None = None  # the most that its name may ask for, and of what
    # A metric and its meaning. Each player's `report()` gives a game's share of it, as x and y.
    reports: tuple[str, str] | None = None
    assumption: Callable[[Settings], str] | None = None  # that its figures rest on


def _random(sitting: Sitting) -> Player:
    return RandomPlayer(sitting.rng)


def _strategy(sitting: Sitting) -> Player:
    return Strategy(sitting.rules.strategies[sitting.name], sitting.rng)


def _learner(sitting: Sitting) -> Player:
    player: Player = sitting.policy.take_seat(
        sitting.rules, sitting.seat, sitting.rng, sitting.seen
    )
    return player


def _trained(number: int, is_warm: bool) -> Step:
    return Warm(number) if is_warm else Fresh(number)


def _adapted(policy: Step, options: tuple[str, ...]) -> Sequence[Step]:
    parts = BAN_PARTS if EVERY in options else min(len(options), BAN_PARTS)
    return [Adapting(policy, options, part) for part in range(parts)]


def _training(settings: Settings) -> str:
    choices = settings["learner_training"]
    length = f"for {counted(choices, 'choice')}" if choices else "for as long as suits its length"
    return (
        f"A learner has practised this design against itself {length}. "
        "Intervals include the luck of that, but not of the search for plans."
    )


def _searcher(sitting: Sitting) -> Player:
    playouts = sitting.effort or DEFAULT_PLAYOUTS
    return SearchPlayer(sitting.rules, sitting.seat, sitting.seen, playouts, sitting.rng)


STRATEGY = PlayerKind(_strategy)  # each name in a designer's STRATEGIES
KINDS = {
    RANDOM: PlayerKind(_random),
    LEARNER: PlayerKind(_learner, _trained, _adapted, assumption=_training),
    SEARCH: PlayerKind(
        _searcher,
        needs_log=True,
        slowdown=50,
        efforts=(100_000, "playouts"),
        reports=(MISFITS, "Choices for which search found no hidden cards that fit"),
    ),
}

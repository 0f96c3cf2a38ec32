"""Players that compete for the seats of one game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol, TypeVar
from urllib.parse import unquote

from balance.stats.streams import Stream

# The players that any game with rules may seat.
RANDOM, LEARNER, SEARCH = "random", "learner", "search"
MISFITS = "search_misfit_rate"

D = TypeVar("D")


class Habit(StrEnum):
    """How a player departs from its usual play. It follows the name: "learner/never:Gold"."""

    NEVER = "never"  # takes the option only if nothing else is offered
    ALWAYS = "always"  # takes the option whenever it is offered
    FIRST = "first"  # takes the first option of every choice
    LAST = "last"
    PLAN = "plan"  # the learner follows the strongest plan that was found


def with_habit(player: str, habit: Habit, option: str = "") -> str:
    """The name under which a lineup seats that player."""
    escaped = option.replace("%", "%25").replace("/", "%2F").replace(",", "%2C")
    return f"{player}/{habit}:{escaped}" if option else f"{player}/{habit}"


def habits_of(name: str) -> tuple[str, list[tuple[str, str]]]:
    """The player under a name's habits, and each habit with its option."""
    player, *habits = name.split("/")
    return player, [(kind, unquote(rest)) for kind, _, rest in (h.partition(":") for h in habits)]


@dataclass(frozen=True)
class Bout:
    """How one game went. Seats are counted from 0."""

    winner: int | None
    illegal_moves: Mapping[int, int] = field(default_factory=dict)  # by seat
    faults: Mapping[int, str] = field(default_factory=dict)  # why its first was illegal
    forfeits: Mapping[int, str] = field(default_factory=dict)  # and why
    allies: Sequence[int] = ()  # the seats that won with the winner
    group: int | None = None  # games of one group share their players' training
    misfits: int = 0  # choices for which a searching player found no hidden cards that fit


class Players(Protocol[D]):
    """Seats named players for a tournament. What is dealt never depends on who plays."""

    def lineup(self, design: D) -> Sequence[str]:
        """The player in each seat."""

    def seated(self, design: D, players: Sequence[str]) -> D:
        """The design with these players, and with more of them if they are too few for a game."""

    def turned(self, design: D, seats: int) -> D:
        """The design with every player moved on by that many seats."""

    def bouts(self, design: D, stream: Stream, games: range) -> Sequence[Bout]:
        """The same games as `play`."""

    def refuse_unless_ranked(self, design: D, *, realtime: bool) -> None:
        """Raise InputError if such a tournament cannot be played."""

    def realtime_bout(self, design: D, stream: Stream, index: int) -> Bout:
        """The deals of game `index`, played against the clock. For workers."""

"""What an audit asks of a game, and what it keeps."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Protocol, runtime_checkable

from balance.model.game import Game
from balance.model.players import LEARNER
from balance.model.views import Figure
from balance.stats.streams import Stream


class Twist(StrEnum):
    """How a probe's player departs from its usual play."""

    NONE = "none"
    BAN = "ban"  # it may not take the option
    ALWAYS = "always"  # it takes the option whenever it can
    FIRST = "first"  # it takes the first option of every choice
    LAST = "last"
    EVERY_SEAT = "every seat"  # it plays for the whole of a co-operative table


@dataclass(frozen=True)
class Probe:
    """An experiment: one player sits among others of one kind, in each seat in turn."""

    player: str
    among: str = LEARNER
    twist: Twist = Twist.NONE
    option: str = ""


class DealResult(NamedTuple):
    """How one deal went for a probe's seat."""

    won: bool
    counts: bool  # towards a win rate, as a draw does not
    lead: float  # over one of the others in its place
    group: int  # deals of one group share their players' training
    choices: int  # in the games that were played for this probe alone
    searches: int = 0  # choices made by the search player
    misfits: int = 0  # those for which it found no hidden cards that fit


class NamedChoice(NamedTuple):
    """One choice, as far as its options have names."""

    names: frozenset[str]
    size: int  # different options, with a name or not
    taken: str | None
    new: frozenset[str]  # those of the names that the seat was not offered earlier in the game
    drawn: frozenset[str]  # those of the names that the seat drew before it was first offered them


@dataclass(frozen=True)
class Outline:
    """What sort of game a design is."""

    seats: int
    cooperative: bool  # or solo
    has_choices: bool
    has_secret_choices: bool
    strategies: tuple[str, ...]
    choices_a_game: float  # under random play
    calls_a_game: float  # likewise, of the table


@runtime_checkable
class CanBeAudited(Protocol):
    """A game with choices, whose players we bring."""

    def for_audit(self, design: Any, deadline: float | None) -> tuple[Game[Any], Any]:
        """The game as this design has it, and the design with learners in all seats."""

    def measuring(self, options: Iterable[str]) -> Game[Any]:
        """With a pick rate for each of these too."""

    def outline(self, design: Any, deadline: float | None) -> Outline: ...

    def offers(self, design: Any, stream: Stream, games: range) -> Counter[NamedChoice]: ...

    def probe(
        self, plan: Mapping[Probe, range], design: Any, stream: Stream, games: range
    ) -> Mapping[Probe, Sequence[DealResult]]:
        """Each probe plays those of `games` that are in its range."""

    def leaks(self, design: Any, stream: Stream, games: range) -> Sequence[str]:
        """From a search for each of `games`, which seats that game's factions."""


@dataclass(frozen=True)
class Probed:
    probe: Probe
    games: int
    win_rate: Figure
    lead: Figure  # for a ban, what it costs is the opposite of this


class Fault(StrEnum):
    """In the order in which they are told."""

    TOO_STRONG = "too strong"
    STRONG_FACTION = "strong faction"
    WEAK_FACTION = "weak faction"
    NEVER_TAKEN = "never taken"
    HABIT_WINS = "habit wins"
    HABIT_SUFFICES = "habit suffices"
    NO_SKILL = "no skill"
    WEAK_LEARNER = "weak learner"


class Excuse(StrEnum):
    """Why an option's figures are no fault, though they look like one."""

    NEEDED = "needed"  # a ban is costly, but so is always taking it
    CLOGS = "clogs"  # a ban leaves it stuck in the hand, and other cards are better to draw
    DEAREST = "dearest"  # it is offered only when all its rivals are
    FALLBACK = "fallback"  # it is a way to do nothing
    KEPT = "kept"  # it is a card to hold, not to play
    NICHE = "niche"  # it is the choice when little else is offered


@dataclass(frozen=True)
class Suspicion:
    fault: Fault
    name: str = ""  # of an option or a faction
    probe: Probe | None = None  # that shows a habit, or a player's strength


@dataclass(frozen=True)
class AuditRecord:
    """The figures behind a suspicion come from its check, on fresh games."""

    design: Any  # with learners in all seats
    outline: Outline
    games: int  # the most that any one figure of the screening rests on
    usual_win_rate: float  # of one learner among learners
    metrics: dict[str, Figure]
    probed: tuple[Probed, ...]
    leaks: tuple[str, ...]
    confirmed: tuple[Suspicion, ...]
    undecided: tuple[Suspicion, ...]
    excused: dict[str, Excuse]
    checks: int  # that shared the 5% chance of a false finding
    searches: int
    misfits: int

"""What an audit asks of a game, and what it keeps."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Protocol, runtime_checkable

from balance.base.words import printable
from balance.model.game import Game
from balance.model.players import LEARNER, RANDOM, Habit, with_habit
from balance.model.views import Figure
from balance.stats.streams import Stream


@dataclass(frozen=True)
class Probe:
    """An experiment: one player sits among others of one kind, in each seat in turn."""

    player: str
    among: str = LEARNER
    habit: Habit | None = None
    option: str = ""  # of the habit
    whole_team: bool = False  # it plays every seat of a co-operative table

    @property
    def name(self) -> str:
        """As a lineup would have it."""
        return with_habit(self.player, self.habit, self.option) if self.habit else self.player

    @property
    def in_words(self) -> str:
        if not self.habit:
            return "random play" if self.player == RANDOM else f"the strategy {self.player}"
        if not self.option:
            return f"always taking the {self.habit} option"
        otherwise = "at random" if self.player == RANDOM else "as the learner does"
        return f"{self.habit} taking {self.option} (and else choosing {otherwise})"


@dataclass(frozen=True)
class Challenge:
    """Whether a design's learners withstood simple players, and were told nothing hidden."""

    held: bool
    player: str | None = None  # the strongest challenger, as a lineup would name it
    win_rate: Figure | None = None  # in which a draw counts as an equal share
    leaks: tuple[str, ...] = ()
    weakness: str = ""  # who beat the learners, or what kept the challenge from its end

    @property
    def claim(self) -> str:
        """Why it failed, in a few words and with no full stop."""
        if self.leaks:
            return "A seat is told what it has not seen"
        return self.weakness.partition(". ")[0].removesuffix(".")

    @property
    def reason(self) -> str:
        """Why it failed, with the evidence."""
        leaks = (f"A leak at {printable(leak)}" for leak in self.leaks)
        return " ".join([f"{self.claim}.", *leaks]) if self.leaks else self.weakness


class DealResult(NamedTuple):
    """How one deal went for a probe's seat."""

    won: bool
    counts: bool  # towards a win rate, as a draw does not
    par: float  # the share of the seats that won
    lead: float  # over one of the others in its place
    group: int  # deals of one group share their players' training
    choices: int  # in the games that were played for this probe alone
    role: str | int  # the seat's faction, or else the seat
    offered: bool  # for a ban, whether the seat was offered the option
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
    has_factions: bool
    strategies: tuple[str, ...]
    options: tuple[str, ...]  # those that have text
    choices_a_game: float  # under random play
    calls_a_game: float  # likewise, of the table


@runtime_checkable
class CanBeAudited(Protocol):
    """A game with choices, whose players we bring."""

    def for_audit(self, design: Any, deadline: float | None) -> tuple[Game[Any], Any]:
        """The game as this design has it, and the design with learners in all seats."""

    def is_challenged(self, design: Any) -> bool:
        """Whether there are choices, and learners make them all."""

    def measuring(self, options: Iterable[str]) -> Game[Any]:
        """With a pick rate for each of these too."""

    def outline(self, design: Any, deadline: float | None) -> Outline: ...

    def offers(self, design: Any, stream: Stream, games: range) -> Counter[NamedChoice]: ...

    def probe(
        self, plan: Mapping[Probe, range], design: Any, stream: Stream, games: range
    ) -> Mapping[Probe, Sequence[DealResult]]:
        """Each probe plays those of `games` that are in its range."""

    def leaks(self, design: Any, stream: Stream, games: range) -> Sequence[str]:
        """A sentence for each line and key that is shown to leak, in these games."""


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
    challenge: Challenge | None  # if it failed, nothing more was played
    usual_win_rate: float = math.nan  # of one learner among learners
    metrics: dict[str, Figure] = field(default_factory=dict)
    probed: tuple[Probed, ...] = ()
    confirmed: tuple[Suspicion, ...] = ()
    undecided: tuple[Suspicion, ...] = ()
    excused: dict[str, Excuse] = field(default_factory=dict)
    checks: int = 0  # that shared the 5% chance of a false finding
    searches: int = 0
    misfits: int = 0

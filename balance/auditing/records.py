"""What an audit keeps of its games, and what it finds."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from balance.games.own.restricted import Probe
from balance.model.challenge import Challenge
from balance.model.views import Figure, View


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
    outscores: float = 0.5  # whether a team ended above the usual one in the standings, or level


class NamedChoice(NamedTuple):
    """One choice, as far as its options have names."""

    names: frozenset[str]
    size: int  # different options, with a name or not
    taken: str | None
    new: frozenset[str]  # those of the names that the seat was not offered earlier in the game
    drawn: frozenset[str]  # those of the names that the seat drew before it was first offered them
    uses: frozenset[str] = frozenset()  # of a card that it drew, and first met as another option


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


@dataclass(frozen=True)
class Probed:
    probe: Probe
    games: int
    win_rate: Figure
    lead: Figure  # for a ban, what it costs is the opposite of this


class Fault(StrEnum):
    """What an audit can find wrong, in the order of telling."""

    TOO_STRONG = "too strong"
    STRONG_FACTION = "strong faction"
    WEAK_FACTION = "weak faction"
    NEVER_TAKEN = "never taken"
    HABIT_WINS = "habit wins"
    HABIT_SUFFICES = "habit suffices"
    NO_SKILL = "no skill"
    WEAK_LEARNER = "weak learner"


class Exemption(StrEnum):
    """Why an option's figures are no fault, though they look like one."""

    NEEDED = "needed"  # a ban is costly, but so is always taking it
    CLOGS = "clogs"  # a ban leaves it stuck in the hand, and other cards are better to draw
    DEAREST = "dearest"  # it comes within reach after most of its rivals, and yields to dearer ones
    USE = "use"  # it plays or gives up a card, which is judged where it is taken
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
    excused: dict[str, Exemption] = field(default_factory=dict)
    checks: int = 0  # that shared the 5% chance of a false finding
    searches: int = 0
    misfits: int = 0
    lead_chart: View | None = None
    plan: tuple[str, ...] = ()  # the strongest, with a line for each kind of choice
    cut_short: str = ""  # the work that the timeout came before

"""What a search is asked to do, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from balance.simulation.measurement import Measurement
from balance.space.knobs import Change, Value
from balance.stats.intervals import Estimate

MOST_FIXES = 50  # that a run offers; only a trade-off has more than a few
MORE_TRIALS = "trials"  # the key of the relaxation that gives up nothing


class SamplerName(StrEnum):
    GUIDED = "guided"
    TPE = "tpe"
    RANDOM = "random"


class Direction(StrEnum):
    LOW = "low"
    HIGH = "high"
    BAND = "band"


# Raise a sampler's number when one seed would give other trials than before.
SAMPLER_VERSIONS = {SamplerName.GUIDED: 3, SamplerName.TPE: 1, SamplerName.RANDOM: 1}


@dataclass(frozen=True)
class SearchOptions:
    trials: int = 500
    seed: int = 0
    sampler: SamplerName = SamplerName.GUIDED
    timeout: float | None = None  # seconds
    tradeoff: str | None = None  # the metric, if it is one
    goal: Direction | None = None  # of a trade-off


@dataclass(frozen=True)
class TrialRow:
    """One trial, as the search saw it. Its figures are noisy and favour the lucky."""

    number: int
    cost: float
    miss: float  # 0 when every figure was inside its band
    games: int
    settings: Mapping[str, Value]
    figures: Mapping[str, float]  # the targeted metrics that were measured


@dataclass(frozen=True)
class Fix:
    """A design that the search offers, measured on fresh games."""

    measurement: Measurement
    cost: float
    changes: tuple[Change, ...]
    kinds: tuple[str, ...] = ()  # those of which it is the best found


@dataclass(frozen=True)
class Reason:
    """What happens when one change of the best design is undone."""

    change: str
    needed_by_limits: bool
    broken: Mapping[str, Estimate]  # the targets that are then shown to be missed
    unplayable: bool = False


@dataclass(frozen=True)
class Unplayable:
    """A design at which the designer's code raised an error."""

    changes: tuple[str, ...]
    error: str  # with its line, and the command that shows it again


class FailureKind(StrEnum):
    PROVED_IMPOSSIBLE = "proved impossible"
    NOT_FOUND = "not found"
    TOO_CLOSE = "too close to call"
    UNFOUNDED = "no verdict"  # the players failed their challenge


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    text: str  # why, and what to try
    undefined: tuple[str, ...] = ()  # the targets for which no design that was played has a figure


@dataclass(frozen=True)
class Settled:
    """Whether a longer search would be likely to find a cheaper fix."""

    trial: int  # that last lowered the cost
    more_trials_may_help: bool
    text: str


@dataclass(frozen=True)
class Relaxation:
    """What giving up one target, or loosening one limit, would buy."""

    key: str  # "targets.seat_gap", "search.counts", "max_cost", or "trials" for just more
    text: str
    fix: Fix | None  # confirmed, if the short search found one
    failure: FailureKind | None = None  # if it did not
    note: str = ""  # what the trials show, where that is more than nothing


@dataclass(frozen=True)
class SettingEffect:
    """What one step of one setting does to one figure."""

    setting: str
    start: Value
    end: Value
    metric: str
    change: Estimate


@dataclass(frozen=True)
class SettingEffects:
    moves: tuple[SettingEffect, ...]  # the clear ones, largest first
    idle: tuple[str, ...]  # settings that were shown to do next to nothing
    unclear: tuple[str, ...]
    metrics: tuple[str, ...]  # that were modelled


@dataclass(frozen=True)
class TradeoffNotes:
    """What the points, which are a run's fixes, are the best at."""

    metric: str
    goal: Direction
    bands: dict[str, tuple[float | None, float | None]]  # its own, by condition
    figures: tuple[str, ...]  # for each point, the metric's name under its worst condition
    at_the_start: str  # likewise, for the starting design
    complete: bool  # no point is missing
    complete_to: float | None  # failing that, the cost up to which none is
    undecided: int  # designs that might have been points
    by_changes: tuple[str, ...] = ()  # like `figures`, for each row of the table of changes
    complete_changes: int = 0  # up to so many changes, every design was worked out

    @property
    def edges(self) -> tuple[float, ...]:
        return tuple(sorted({e for each in self.bands.values() for e in each if e is not None}))


@dataclass(frozen=True)
class SearchOutcome:
    trials: tuple[TrialRow, ...]
    baseline: Measurement
    best: Fix  # the cheapest confirmed design, or else the nearest
    exhausted: bool  # every allowed design was tried
    rejected: frozenset[int] = frozenset()  # trials that were ruled out later
    others: tuple[Fix, ...] = ()  # confirmed fixes of other kinds
    kinds_not_found: tuple[str, ...] = ()
    reasons: tuple[Reason, ...] = ()
    settled: Settled | None = None
    effects: SettingEffects | None = None
    unfinished: tuple[str, ...] = ()  # the steps that a timeout cut short
    tradeoff: TradeoffNotes | None = None
    by_changes: tuple[Fix, ...] = ()  # a trade-off's best with at most 0 changes, 1, and so on
    unplayable: tuple[Unplayable, ...] = ()
    with_the_learner: str = ""  # how the best design fares, if the designer chose other players
    # Only when no design was confirmed:
    failure: Failure | None = None
    obstacles: tuple[str, ...] = ()
    relaxations: tuple[Relaxation, ...] = ()

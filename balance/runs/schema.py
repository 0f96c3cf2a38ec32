"""The JSON files of a run. A field added later needs a default, so that older runs still open."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, PlainSerializer, model_validator

from balance.model.challenge import Challenge
from balance.model.views import Figure, Trials, View
from balance.search.outcome import (
    Direction,
    Failure,
    FailureKind,
    SamplerName,
    Settled,
    TradeoffNotes,
    Unplayable,
)
from balance.space.knobs import Change, Value
from balance.stats.metrics import MetricName, Unit
from balance.stats.targets import Verdict

FORMAT = 1


def figure_json(figure: Figure) -> dict[str, Any]:
    entries = asdict(figure)
    if not figure.unbounded:
        del entries["unbounded"]
    if figure.index is None:
        del entries["index"]
    return entries


def challenge_json(challenge: Challenge | None) -> dict[str, Any] | None:
    if challenge is None:
        return None
    return vars(challenge) | {
        "win_rate": challenge.win_rate and figure_json(challenge.win_rate),
        "leaks": list(challenge.leaks),
    }


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Manifest(Stored):
    """run.json: how the run was started."""

    format: int = Field(ge=1)
    program_version: str
    rules_version: int
    grid_version: int = 1  # of how `[search]` is read
    seed: int
    sampler: SamplerName
    sampler_version: int = 1
    learner_version: int = 1  # which stays 1 in a game that has no learner
    tradeoff: str | None = None  # its metric, if the run is one
    goal: Direction | None = None  # of a trade-off
    trials: int | None = None  # that it was last asked for
    created: AwareDatetime
    inputs: dict[str, str]  # by file, its text at the start: the folder's copies can be edited
    # By Python file, the SHA-256 of each file that belongs to it. Early runs kept none.
    files: dict[str, dict[str, str]] | None = None
    # By full path, the SHA-256 of each file that a game read from outside its folder.
    outside: dict[str, str] = Field(default_factory=dict)
    # By Python file, where its original lay: from the run's folder, and then in full.
    originals: dict[str, tuple[str, ...]] = Field(default_factory=dict)


StoredFigure = Annotated[Figure, PlainSerializer(figure_json)]


class Judged(Stored):
    metric: str
    min: float | None
    max: float | None
    verdict: Verdict

    @model_validator(mode="after")
    def _has_an_edge(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a target needs a min or a max")
        return self


class UnderCondition(Stored):
    label: str  # "players=4"
    settings: dict[str, Any]
    design: dict[str, Any] = Field(default_factory=dict)  # in full, as it is played under it
    games: int
    metrics: dict[str, StoredFigure]
    targets: tuple[Judged, ...]


class Measured(Stored):
    design: dict[str, Any]
    games: int
    metrics: dict[str, StoredFigure]  # with conditions, those of the design's own or the first
    across: tuple[UnderCondition, ...] = Field(default=(), exclude_if=lambda across: not across)
    challenge: Annotated[Challenge | None, PlainSerializer(challenge_json)] = None

    def figure(self, name: str) -> Figure | None:
        """A name may have a condition."""
        metric = MetricName(name)
        under = (each.metrics for each in self.across if each.label == metric.condition)
        return self.metrics.get(name) or next(under, {}).get(metric.under(""))

    @property
    def targets_by_condition(self) -> list[Judged]:
        """Each figure's conditions are side by side, and each name has its condition."""
        pairs = [(target, each.label) for each in self.across for target in each.targets]
        order = list(dict.fromkeys(target.metric for target, _ in pairs))
        return [
            target.model_copy(update={"metric": MetricName(target.metric).under(label)})
            for target, label in sorted(pairs, key=lambda pair: order.index(pair[0].metric))
        ]


class StoredFix(Measured):
    """A design that is confirmed to meet the targets."""

    kinds: tuple[str, ...]
    change_cost: int | float
    changes: tuple[str, ...]


class JudgedFix(StoredFix):
    """A design that need not meet the targets, with its verdict on each."""

    targets: tuple[Judged, ...]


class StoredReason(Stored):
    change: str
    needed_by_limits: bool
    breaks: dict[str, StoredFigure]
    unplayable: bool = False


class StoredRelaxation(Stored):
    key: str
    text: str
    fix: StoredFix | None
    failure: FailureKind | None = None
    note: str = ""


class StoredAudit(Stored):
    """The audit of the best design. Its charts are among that design's views."""

    headline: str
    findings: tuple[str, ...]
    answers: dict[str, list[str]] = {}
    method: str = ""


class Revision(Stored):
    """The fix that a run revises, and what was asked of it."""

    of: str  # the earlier run's folder
    pick: int
    change_cost: int | float
    changes: tuple[str, ...]
    vetoed: dict[str, str]  # by setting, the change; earlier revisions' too
    kept: dict[str, str]
    edits: dict[str, str]  # whatever else is new in the experiment


class Summary(Stored):
    """summary.json, which is also what `tune --json` prints."""

    format: int
    game: str
    run: str
    trials: int
    met: bool
    change_cost: int | float
    changes: tuple[str, ...]
    baseline: Measured
    best: Measured
    targets: tuple[Judged, ...]
    fixes: tuple[StoredFix, ...]  # the menu, which the best design opens if it met the targets
    kinds_not_found: tuple[str, ...]
    reasons: tuple[StoredReason, ...]
    obstacles: tuple[str, ...]
    relaxations: tuple[StoredRelaxation, ...]
    failure: Failure | None = None
    settled: Settled | None = None
    unfinished: tuple[str, ...] = ()  # the steps that a timeout cut short
    unplayable: tuple[Unplayable, ...] = ()
    caveats: tuple[str, ...] = ()
    # With a lineup of the designer's, how the best design fares when the learner plays it.
    with_the_learner: str = Field(default="", exclude_if=lambda text: not text)
    audit: StoredAudit | None = Field(default=None, exclude_if=lambda audit: audit is None)
    revision: Revision | None = None
    tradeoff: TradeoffNotes | None = Field(default=None, exclude_if=lambda notes: notes is None)
    by_changes: tuple[JudgedFix, ...] = Field(default=(), exclude_if=lambda rows: not rows)

    @property
    def offered(self) -> Sequence[StoredFix]:
        """What `--pick` numbers: the menu, or else the nearest design alone."""
        own = {"kinds": (), "change_cost": self.change_cost, "changes": self.changes}
        return self.fixes or [StoredFix.model_validate(dict(self.best) | own)]

    @property
    def every_target(self) -> Sequence[Judged]:
        return self.best.targets_by_condition or self.targets


class MetricNote(Stored):
    unit: Unit
    meaning: str
    exact: bool


class DesignNotes(Stored):
    verdicts: dict[str, Verdict]
    doubts: dict[str, str] = {}  # by metric, why its interval alone does not decide it
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    cards: dict[str, int]  # empty if the game does not list its cards
    views: tuple[Annotated[View, Field(discriminator="kind")], ...]


class SettingNote(Stored):
    """How often the trials changed one setting."""

    name: str
    among_nearest: float
    among_others: float
    usual: str  # its commonest new value among the nearest


class StoredEffect(Stored):
    setting: str
    start: Value
    end: Value
    metric: str
    change: StoredFigure


class StoredEffects(Stored):
    moves: tuple[StoredEffect, ...]
    idle: tuple[str, ...]
    unclear: tuple[str, ...]
    metrics: tuple[str, ...]


class SearchNotes(Stored):
    progress: Trials
    on_target: int  # trials in which no target was shown to be missed
    nearest: int  # those, or if there are none, the tenth that missed least, with ties
    settings: tuple[SettingNote, ...]


class StoredRow(Stored):
    name: str
    cells: tuple[str, ...]
    was: dict[int, str]  # by column, where the search changed it


class StoredSheet(Stored):
    name: str
    file: str
    headings: tuple[str, ...]
    rows: tuple[StoredRow, ...]


class Details(Stored):
    """report.json: all else that a report shows, so that reading a run needs no game."""

    title: str
    finished: AwareDatetime
    exhausted: bool
    limits: tuple[str, ...]
    prices: dict[str, float]
    command: str
    changes: tuple[Change, ...]
    forced: tuple[str, ...] = ()  # the changes, of any fix, that are kept or that the limits force
    search: SearchNotes
    effects: StoredEffects | None = None
    sheets: tuple[StoredSheet, ...] = ()
    metrics: dict[str, MetricNote]
    baseline: DesignNotes
    best: DesignNotes

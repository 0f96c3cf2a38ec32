"""What a search is asked to do, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from balance.core.space import Change, Setting
from balance.simulation.measurement import Measurement


class SamplerName(StrEnum):
    GUIDED = "guided"
    TPE = "tpe"
    RANDOM = "random"


@dataclass(frozen=True)
class SearchOptions:
    trials: int = 500
    seed: int = 0
    sampler: SamplerName = SamplerName.GUIDED
    timeout: float | None = None  # seconds of trials; confirmation follows


@dataclass(frozen=True)
class TrialRow:
    """One trial, as the search saw it. Its figures are noisy and favour the lucky."""

    number: int
    cost: float
    miss: float  # 0 when every figure was inside its band
    games: int
    settings: Mapping[str, Setting]
    figures: Mapping[str, float]  # the targeted metrics that were measured


@dataclass(frozen=True)
class Fix:
    """A design that the search offers, measured on fresh games."""

    measurement: Measurement
    cost: float
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class SearchOutcome:
    trials: tuple[TrialRow, ...]
    baseline: Measurement
    best: Fix  # the cheapest confirmed design, or else the nearest
    exhausted: bool  # every allowed design was tried

"""The steps by which a kind of player prepares for a design. Each is a job for one core."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, NamedTuple

from balance.table.table import Rules

Settings = Mapping[str, Any]


class Bench(NamedTuple):
    """What a step works with."""

    rules: Rules
    settings: Settings
    key: int  # of the stream

    def rng(self, purpose: object) -> Random:
        return Random(f"{self.key}:{purpose!r}")


@dataclass(frozen=True)
class Step(ABC):
    """Its result depends on nothing but its fields, its bench and the results of its needs."""

    is_shared: ClassVar[bool] = False  # by all the streams of one seed
    is_stored: ClassVar[bool] = True  # for later commands, so its result is of plain values
    effort: ClassVar[float] = 1  # as a share of one training, for telling progress

    def needs(self, settings: Settings) -> Sequence["Step | AtTheStart"]:
        return ()

    @abstractmethod
    def __call__(self, bench: Bench, needed: Sequence[Any]) -> Any: ...


class AtTheStart(NamedTuple):
    """A step that is taken for the design from which a search began."""

    step: Step

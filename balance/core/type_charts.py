"""Type charts: the ways to read one, and the ability to make a design from it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Protocol, runtime_checkable

Beats = Mapping[str, Sequence[str]]  # each type, and the types that it beats


class Reading(StrEnum):
    """When one type beats another."""

    HIGHER = "higher"  # its multiplier is the higher of the two
    SUPER_EFFECTIVE = "super-effective"  # its multiplier is above 1, and the other's is not


class Side(StrEnum):
    """What a type is doing, in lists with headings such as `weaknesses`."""

    ATTACKING = "attacking"
    DEFENDING = "defending"


@runtime_checkable
class StartsFromChart(Protocol):
    """The ability to start an experiment from a designer's own types."""

    def default_beats(self) -> Beats: ...

    def experiment_for(self, counts: Mapping[str, int], beats: Beats) -> str:
        """A commented experiment file, with limits and targets that suit the deck."""

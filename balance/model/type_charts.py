"""The ability to make a design from a type chart."""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

Beats = Mapping[str, Sequence[str]]  # each type, and the types that it beats


@runtime_checkable
class StartsFromChart(Protocol):
    """The ability to start an experiment from a designer's own types."""

    def default_beats(self) -> Beats: ...

    def experiment_for(self, counts: Mapping[str, int], beats: Beats) -> str:
        """A commented experiment file, with limits and targets that suit the deck."""

"""From a chart's multipliers to who beats whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from balance.sheets.formats.entries import NEUTRAL, Entry, Multipliers, multipliers
from balance.sheets.formats.ticks import ticked_wins
from balance.sheets.type_charts.readings import ChartReading


@dataclass(frozen=True)
class TypeChart:
    types: Sequence[str]
    multipliers: Multipliers

    @classmethod
    def of(cls, types: Sequence[str], entries: Sequence[Entry], notes: list[str]) -> "TypeChart":
        wins = ticked_wins(entries, notes)
        return cls(types, multipliers(entries, notes) if wins is None else wins)

    def transposed(self) -> "TypeChart":
        swapped = {(b, a): factor for (a, b), factor in self.multipliers.items()}
        return TypeChart(self.types, swapped)

    def example(self) -> tuple[str, str] | None:
        """A winner and its loser."""
        beats = matchups(self, ChartReading.HIGHER).beats
        return next(((name, losers[0]) for name, losers in beats.items() if losers), None)


@dataclass(frozen=True)
class Matchups:
    beats: Mapping[str, Sequence[str]]  # has every type
    mutual: Sequence[tuple[str, str]]  # each is strong against the other, so they tie
    selves: Sequence[str]  # strong against themselves, which a deck cannot express


def matchups(chart: TypeChart, reading: ChartReading) -> Matchups:
    def strength(attacker: str, defender: str) -> float:
        factor = chart.multipliers.get((attacker, defender), NEUTRAL)
        return float(factor) if reading is ChartReading.HIGHER else 1 + (factor > NEUTRAL)

    types = chart.types
    return Matchups(
        beats={a: [b for b in types if strength(a, b) > strength(b, a)] for a in types},
        mutual=[(a, b) for a, b in combinations(types, 2) if strength(a, b) == strength(b, a) > 1],
        selves=[name for name in types if strength(name, name) > 1],
    )

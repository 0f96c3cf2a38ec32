"""The designs of Pit that a search may try."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.games.pit.design import DURATIONS, MOST_CYCLES, MOST_DURATION, MOST_POINTS, PitDesign
from balance.space.knobs import Change, ChangeKind, FixKind, Knob, Point
from balance.space.limits import SearchTables, numbers_in_words
from balance.space.settings import Limit, Setting, Span
from balance.space.space import LooserLimit, Space

HIGHEST = {
    **dict.fromkeys([*DURATIONS, "offer_lifetime"], MOST_DURATION),
    "winning_score": MOST_POINTS,
    "max_cycles": MOST_CYCLES,
    "penalty": MOST_POINTS,
}
USUAL_LONGEST = 6  # of a duration
SCORE_STEPS = 10  # up to the starting score, where the limits are loosened


class PitSpace(Space[PitDesign]):
    def __init__(self, start: PitDesign, tables: SearchTables) -> None:
        settings = {}
        for key, highest in HIGHEST.items():
            current, lowest = getattr(start, key), 0 if key == "penalty" else 1
            twice = min(2 * (current or getattr(PitDesign, key)), highest)
            usual = max(USUAL_LONGEST, current) if key in DURATIONS else twice
            settings[key] = Setting(current, int, lowest, highest, usual=Span(max=usual))
        super().__init__(start, settings | {"bull_bear": Setting(start.bull_bear, bool)}, tables)

    def under(self, tables: SearchTables) -> "PitSpace":
        return PitSpace(self.start, tables)

    def design(self, point: Point) -> PitDesign:
        return replace(self.start, **self.values_at(point))

    def changes(self, design: PitDesign) -> Sequence[Change]:
        found = [
            Change(key, f"Change the {_in_words(key)} from {old:,} to {new:,}")
            for key in HIGHEST
            if (old := getattr(self.start, key)) != (new := getattr(design, key))
        ]
        if design.bull_bear != self.start.bull_bear:
            verb = "Put in" if design.bull_bear else "Take out"
            kind = ChangeKind.PUT_IN if design.bull_bear else ChangeKind.TAKE_OUT
            found.append(Change("bull_bear", f"{verb} the Bull and the Bear", kind))
        return found

    def value_in(self, design: PitDesign, key: str) -> Any:
        return getattr(design, key)

    def limits(self) -> Sequence[str]:
        return [
            f"{_in_words(knob.name).capitalize()}: {numbers_in_words(knob.values)}"
            if knob.name in HIGHEST
            else f"The Bull and the Bear: {' or '.join('in' if v else 'out' for v in knob.values)}"
            for knob in self.knobs
        ]

    def fix_kinds(self) -> Sequence[FixKind]:
        others = [knob for knob in self.knobs if knob.name not in DURATIONS]
        allowed = [
            range(knob.home, knob.home + 1) if knob in others else knob.indices
            for knob in self.knobs
        ]
        kind = FixKind("durations only", allowed, {})
        can_stay = all(not knob.forced for knob in others)
        return [kind] if others and can_stay and kind.free else []

    def looser_limits(self) -> Sequence[LooserLimit]:
        return [*self._looser_durations(), *self._looser_score()]

    def _knob(self, key: str, limit: Limit) -> Knob:
        if key == "bull_bear" and isinstance(limit, tuple):  # the current one comes first
            limit = tuple(sorted(limit, key=lambda choice: choice != self.start.bull_bear))
        return super()._knob(key, limit)

    def _looser_durations(self) -> Iterator[LooserLimit]:
        free = [key for key in DURATIONS if not self.is_fixed(key)]
        if not free:
            return
        longest = max(USUAL_LONGEST, *(max(self.allowed(key)) for key in free))
        if all(len(self.allowed(key)) == longest for key in free):
            longest = min(2 * longest, MOST_DURATION)
        entries = {key: {"min": 1, "max": longest} for key in free}
        yield LooserLimit(free[0], f"Allow durations of 1 to {longest:,}", entries)

    def _looser_score(self) -> Iterator[LooserLimit]:
        if not self.is_fixed("winning_score") and "winning_score" not in self.tables.held:
            score = self.start.winning_score
            step = max(1, score // SCORE_STEPS)
            low = score % step or step
            high = min(2 * max(score, *self.allowed("winning_score")), MOST_POINTS)
            entries = {"winning_score": {"min": low, "max": high, "step": step}}
            text = f"Allow a winning score of {low:,} to {high:,}"
            yield LooserLimit("winning_score", text, entries)


def _in_words(key: str) -> str:
    return "cycle limit" if key == "max_cycles" else key.replace("_", " ")

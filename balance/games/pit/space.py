"""The designs of Pit that a search may try."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.games.pit.design import DURATIONS, MOST_CYCLES, MOST_DURATION, MOST_POINTS, PitDesign
from balance.model.guide import LooserLimit
from balance.space.knobs import Change, ChangeKind, FixKind, Knob, Point
from balance.space.limits import (
    STEP_PRICE,
    Span,
    check_not_empty,
    cost_of,
    number_knob,
    read_prices,
    span_in_words,
)

NUMBERS = {
    **dict.fromkeys([*DURATIONS, "offer_lifetime"], range(1, MOST_DURATION + 1)),
    "winning_score": range(1, MOST_POINTS + 1),
    "max_cycles": range(1, MOST_CYCLES + 1),
}
KEYS = (*NUMBERS, "bull_bear")
USUAL_LONGEST = 6  # of a duration
SCORE_STEPS = 10  # up to the starting score, where the limits are loosened


class PitSpace:
    """A knob for each number that is searched, then one for the Bull and the Bear."""

    def __init__(
        self, start: PitDesign, limits: Table, prices: Table, fixed: Collection[str]
    ) -> None:
        for key in limits:
            if key not in KEYS:
                raise unknown("key", key, KEYS, f"search.{key}")
        self.start, self._fixed = start, fixed
        self.prices = read_prices(prices, dict.fromkeys(KEYS, STEP_PRICE))
        given = {key: entry for key, entry in limits.items() if entry is not False}
        numbers = {key: self._read_range(key, given[key]) for key in NUMBERS if key in given}
        self.numbers = {key: values for key, values in numbers.items() if key not in fixed}
        self.knobs = [
            number_knob(key, values, getattr(start, key), self.prices[key], per=values.step)
            for key, values in self.numbers.items()
            if values
        ]
        if "bull_bear" in given:
            knob = self._bull_bear_knob(given["bull_bear"])
            self.knobs += [] if "bull_bear" in fixed else [knob]

    def design(self, point: Point) -> PitDesign:
        pairs = zip(self.knobs, point, strict=True)
        settings: dict[str, Any] = {knob.name: knob.values[index] for knob, index in pairs}
        return replace(self.start, **settings)

    def cost(self, point: Point) -> float:
        return cost_of(self.knobs, point)

    def breaches(self, point: Point) -> int:
        """No limit of Pit spans knobs."""
        return 0

    def changes(self, design: PitDesign) -> Sequence[Change]:
        found = [
            Change(key, f"Change the {_in_words(key)} from {old:,} to {new:,}")
            for key in NUMBERS
            if (old := getattr(self.start, key)) != (new := getattr(design, key))
        ]
        if design.bull_bear != self.start.bull_bear:
            verb = "Put in" if design.bull_bear else "Take out"
            kind = ChangeKind.PUT_IN if design.bull_bear else ChangeKind.TAKE_OUT
            found.append(Change("bull_bear", f"{verb} the Bull and the Bear", kind))
        return found

    def limits(self) -> Sequence[str]:
        return [
            f"{_in_words(knob.name).capitalize()}: {span_in_words(knob.values)}"
            if isinstance(knob.values, range)
            else f"The Bull and the Bear: {' or '.join('in' if v else 'out' for v in knob.values)}"
            for knob in self.knobs
        ]

    def fix_kinds(self) -> Sequence[FixKind]:
        others = [knob for knob in self.knobs if knob.name not in DURATIONS]
        allowed = [
            range(knob.home, knob.home + 1) if knob in others else range(len(knob.values))
            for knob in self.knobs
        ]
        kind = FixKind("durations only", allowed, {})
        can_stay = all(getattr(self.start, knob.name) in knob.values for knob in others)
        return [kind] if others and can_stay and kind.free else []

    def looser_limits(self) -> Sequence[LooserLimit]:
        """What the designer fixed with `--set` stays fixed."""
        return [*self._looser_durations(), *self._looser_score()]

    def check_feasible(self) -> None:
        check_not_empty(self.numbers)

    def _read_range(self, key: str, entry: object) -> range:
        span = Span.read(entry, f"search.{key}", NUMBERS[key])
        if span.max is None:
            raise InputError("needs a max", f"search.{key}")
        return span.within(Span(NUMBERS[key][0])).values(getattr(self.start, key))

    def _bull_bear_knob(self, entry: object) -> Knob:
        listed = [True, False] if entry is True else entry
        if not isinstance(listed, list) or {type(each) for each in listed} != {bool}:
            raise InputError("must be true, or a list such as [true, false]", "search.bull_bear")
        choices = sorted(set(listed), key=lambda choice: choice != self.start.bull_bear)
        costs = [self.prices["bull_bear"] * (each != self.start.bull_bear) for each in choices]
        return Knob("bull_bear", choices, costs, home=0, ordered=False)

    def _allowed(self, key: str) -> Sequence[int]:
        return self.numbers.get(key) or [getattr(self.start, key)]

    def _looser_durations(self) -> Iterator[LooserLimit]:
        free = [key for key in DURATIONS if key not in self._fixed]
        if not free:
            return
        longest = max(USUAL_LONGEST, *(self._allowed(key)[-1] for key in free))
        if all(len(self._allowed(key)) == longest for key in free):
            longest = min(2 * longest, MOST_DURATION)
        entries = {key: {"min": 1, "max": longest} for key in free}
        yield LooserLimit(free[0], f"Allow durations of 1 to {longest:,}", entries)

    def _looser_score(self) -> Iterator[LooserLimit]:
        if "winning_score" not in self._fixed:
            allowed, score = self._allowed("winning_score"), self.start.winning_score
            step = max(1, score // SCORE_STEPS)
            low = score % step or step
            high = min(2 * max(score, allowed[-1]), MOST_POINTS)
            entries = {"winning_score": {"min": low, "max": high, "step": step}}
            text = f"Allow a winning score of {low:,} to {high:,}"
            yield LooserLimit("winning_score", text, entries)


def _in_words(key: str) -> str:
    return "cycle limit" if key == "max_cycles" else key.replace("_", " ")

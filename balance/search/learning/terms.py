"""What a response may depend on. A term is the product of two factors, each 0 at the centre."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.search.learning.responses import Floats
from balance.space.knobs import Knob, Point

Integers = NDArray[np.int64]

ONE = 0  # the factor that is always 1
CONSTANT, AMOUNT, AT_LEAST, EQUALS = range(4)  # the forms of a factor
UNITS_ACROSS = 8  # a knob's range, in the units of its amount
MOST_THRESHOLDS, MOST_CHOICES = 10, 40  # of one knob
MOST_CHOICES_CROSSED = 5

# The families of term. Each has its own chance of mattering, and its own usual size.
INTERCEPT, MAIN, CURVE, INTERACTION, THRESHOLD = range(5)


class Factors(NamedTuple):
    knob: Integers
    form: Integers
    mark: Integers  # the index that the knob's is compared with
    at_centre: Floats
    amounts: Floats  # of every value of every knob, end to end
    starts: Integers  # by knob, into `amounts`


class Terms(NamedTuple):
    first: Integers  # factor
    second: Integers
    family: Integers


def amounts_of(knob: Knob) -> Floats | None:
    """A knob's values, if they are numbers, on a common scale: by ratios where none is 0."""
    has_words = not knob.ordered and any(isinstance(value, str | bool) for value in knob.values)
    if len(knob.values) < 3 or has_words:
        return None
    values = np.array(knob.values, float)
    values = np.log(values) if values.min() > 0 else values
    amounts: Floats = values * min(len(values) - 1, UNITS_ACROSS) / float(np.ptp(values))
    return amounts


class Basis:
    """The factors around one design."""

    def __init__(
        self, knobs: Sequence[Knob], amounts: Sequence[Floats | None], centre: Point, seen: Integers
    ) -> None:
        rows: list[tuple[int, int, int, float]] = [(0, CONSTANT, 0, 0)]
        self._main: dict[int, list[int]] = {}
        self._thresholds: dict[int, list[int]] = {}

        def added(which: int, form: int, indices: Sequence[int], at_centre: Any) -> list[int]:
            rows.extend((which, form, index, at_centre(index)) for index in indices)
            return list(range(len(rows) - len(indices), len(rows)))

        for which, (knob, amount, at) in enumerate(zip(knobs, amounts, centre, strict=True)):
            tried = np.unique(seen[:, which]).tolist()
            if amount is not None:
                self._main[which] = added(which, AMOUNT, [at], amount.__getitem__)
            if amount is not None and knob.ordered:
                cuts = _thinned(tried[1:], at)
                self._thresholds[which] = added(which, AT_LEAST, cuts, at.__ge__)
                continue
            others = [
                each for each in dict.fromkeys([*tried, *range(len(knob.values))]) if each != at
            ]
            choices = added(which, EQUALS, others[:MOST_CHOICES], at.__eq__)
            (self._main if amount is None else self._thresholds)[which] = choices
        owners, forms, marks, at_centre = map(np.array, zip(*rows, strict=True))
        sizes = [0 if amount is None else len(amount) for amount in amounts]
        joined = np.concatenate([[0.0], *(each for each in amounts if each is not None)])
        starts = np.cumsum([1, *sizes])[:-1]
        self.factors = Factors(owners, forms, marks, at_centre.astype(float), joined, starts)

    def levels(self, points: Integers) -> Floats:
        """The level of each factor, by point and factor."""
        factors = self.factors
        indices, form = points[:, factors.knob], factors.form
        amounts = factors.amounts[(factors.starts[factors.knob] + indices) * (form == AMOUNT)]
        compared = np.where(form == AT_LEAST, indices >= factors.mark, indices == factors.mark)
        levels: Floats = np.where(form == AMOUNT, amounts, compared | (form == CONSTANT))
        return levels - factors.at_centre

    def terms(self, knobs: Sequence[int], curved: Sequence[int], strongest: Sequence[int]) -> Terms:
        """Main effects of `knobs`, and thresholds and interactions among the `strongest`."""
        main, form = self._main, self.factors.form
        rows = [(ONE, ONE, INTERCEPT), *((f, ONE, MAIN) for each in knobs for f in main[each])]
        rows += [(f, f, CURVE) for each in curved for f in main[each] if form[f] == AMOUNT]
        rows += [(f, ONE, THRESHOLD) for each in strongest for f in self._thresholds.get(each, ())]
        for pair in combinations(strongest, 2):
            crossed = product(*(main[each][:MOST_CHOICES_CROSSED] for each in pair))
            rows += [(a, b, INTERACTION) for a, b in crossed]
        return Terms(*np.array(rows).T.copy())


def _thinned(cuts: Sequence[int], centre: int) -> list[int]:
    """The cuts next to the centre, and an even sample of the rest."""
    by_nearness = sorted(cuts, key=lambda cut: abs(cut - centre - 0.5))
    near, far = by_nearness[: MOST_THRESHOLDS // 2], sorted(by_nearness[MOST_THRESHOLDS // 2 :])
    return [*near, *far[:: -(-len(far) // (MOST_THRESHOLDS // 2)) or 1]]

"""The designs of War that a search may try."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from balance.base.errors import InputError
from balance.base.tables import Table
from balance.games.war.design import WarDesign, ladder
from balance.games.war.ranks import rank_names
from balance.games.war.search import changes
from balance.games.war.search.breaches import limit_breaches
from balance.games.war.search.limits import (
    CHOICES,
    NUMBERS,
    SHORTHANDS,
    Edit,
    current_number,
    read_limits,
)
from balance.games.war.search.loosening import looser_limits
from balance.model.guide import LooserLimit
from balance.space.knobs import Change, FixKind, Knob, Point
from balance.space.limits import (
    STEP_PRICE,
    check_not_empty,
    choice_knob,
    number_knob,
    read_prices,
    span_in_words,
)
from balance.space.moves import first_allowed

CARD_PRICE = 1
MATCHUP_PRICE = 3
KNOB_NAMES = {**changes.RULE_NAMES, "copies": "copies, the same for every rank"}


@dataclass(frozen=True)
class Pair:
    """A matchup that may change. Each result is 1 if `first` wins, 0 for a tie, or -1."""

    first: int
    second: int
    results: tuple[int, ...]  # the current one comes first


class WarSpace:
    """The knobs are the counts, then the pairs, then the rules (with `ranks` and `copies`)."""

    def __init__(
        self, start: WarDesign, limits: Table, prices: Table, fixed: Collection[str]
    ) -> None:
        self.start = start
        self.allowed = read_limits(start, limits, fixed)
        self._table, self._fixed = limits, fixed
        defaults = {"counts": CARD_PRICE} | ({} if start.ranked else {"beats": MATCHUP_PRICE})
        defaults |= dict.fromkeys([*NUMBERS, *CHOICES], STEP_PRICE)
        self.prices = read_prices(prices, defaults, [f"counts.{name}" for name in start.types])

        self.counted = [kind for kind, values in self.allowed.counts.items() if values]
        self.pairs = list(self._editable_pairs())
        self.first_rule = len(self.counted) + len(self.pairs)
        self.knobs = [
            *map(self._count_knob, self.counted),
            *map(self._pair_knob, self.pairs),
            *self._rule_knobs(),
        ]

    def design(self, point: Point) -> WarDesign:
        counts = list(self.start.counts)
        for kind, index in zip(self.counted, point, strict=False):
            counts[kind] = self.allowed.counts[kind][index]
        beats = self.start.beats
        for pair, index in zip(self.pairs, point[len(self.counted) :], strict=False):
            if index:
                forward, backward = (pair.first, pair.second), (pair.second, pair.first)
                result = pair.results[index]
                beats -= {forward, backward}
                beats |= {forward if result > 0 else backward} if result else set()
        rules: dict[str, Any] = {}
        for knob, index in zip(
            self.knobs[self.first_rule :], point[self.first_rule :], strict=True
        ):
            value = knob.values[index]
            rules[knob.name] = CHOICES[knob.name](str(value)) if knob.name in CHOICES else value
        ranks, copies = rules.pop("ranks", None), rules.pop("copies", None)
        design = replace(self.start, counts=tuple(counts), beats=beats, **rules)
        return _restacked(design, ranks, copies) if ranks or copies else design

    def cost(self, point: Point) -> float:
        pairs = zip(self.knobs, point, strict=True)
        cost = sum(knob.costs[index] for knob, index in pairs if knob.name not in SHORTHANDS)
        if SHORTHANDS.keys() & self.allowed.numbers.keys():
            moved = changes.card_differences(self.start, self.design(point))
            cost += sum(self._card_price(name) * abs(cards) for name, cards in moved.items())
        return round(cost, 9)  # so that prices such as 0.1 add up evenly

    def breaches(self, point: Point) -> int:
        return sum(amount for amount, _ in self._breaches(point))

    def changes(self, design: WarDesign) -> Sequence[Change]:
        return changes.changes(self.start, design)

    def limits(self) -> Sequence[str]:
        allowed, types = self.allowed, self.start.types
        by_range: dict[range, list[str]] = {}
        for kind in self.counted:
            by_range.setdefault(allowed.counts[kind], []).append(types[kind])
        lines = [
            f"Cards of {'each type' if len(names) == len(types) else ', '.join(names)}: "
            + span_in_words(values)
            for values, names in by_range.items()
        ]
        if allowed.deck_size:
            lines.append(f"Cards in the deck: {span_in_words(allowed.deck_size)}")
        if allowed.matchups and self.pairs:
            most = allowed.matchups.max_edits
            edits = " or ".join(allowed.matchups.allow) + (
                "" if most is None else f" at most {most}"
            )
            lines.append(f"Matchups: {edits}, among {len(self.pairs)} pairs")
        if allowed.matchups:
            lines.append("Every type in the deck must beat a type and lose to a type")
        for knob in self.knobs[self.first_rule :]:
            name = KNOB_NAMES.get(knob.name, knob.name).capitalize()
            if isinstance(knob.values, range):
                lines.append(f"{name}: {span_in_words(knob.values)}")
            else:
                lines.append(f"{name}: {', '.join(map(str, knob.values))}")
        return lines

    def fix_kinds(self) -> Sequence[FixKind]:
        anything = FixKind.cheapest(self.knobs).allowed
        counts_only, taking_out = [], []
        for knob, every in zip(self.knobs, anything, strict=True):
            at_home = range(knob.home, knob.home + 1)
            moves_cards = knob.name.startswith("counts.") or knob.name in SHORTHANDS
            counts_only.append(every if moves_cards else at_home)
            taking_out.append(range(knob.home + 1) if moves_cards else at_home)
        kinds = [FixKind("counts only", counts_only, {})] if counts_only != anything else []
        if self.pairs:
            unedited = dict.fromkeys(range(len(self.counted), self.first_rule), 0)
            kinds.append(FixKind("fewest matchup edits", anything, unedited))
        if taking_out != anything:
            kinds.append(FixKind("only taking cards out", taking_out, {}))
        return [kind for kind in kinds if kind.free and self._true_to_its_name(kind)]

    def looser_limits(self) -> Sequence[LooserLimit]:
        return list(looser_limits(self.start, self.allowed, self._table, self._fixed))

    def check_feasible(self) -> None:
        ranges = {f"counts.{self.start.types[k]}": each for k, each in self.allowed.counts.items()}
        ranges |= self.allowed.numbers
        if self.allowed.deck_size is not None:
            ranges["deck_size"] = self.allowed.deck_size
        check_not_empty(ranges)
        for _, error in self._breaches(first_allowed(self)):
            raise InputError(f"the limits allow no design: {error.problem}", error.key)

    def _breaches(self, point: Point) -> Iterator[tuple[int, InputError]]:
        edits = sum(map(bool, point[len(self.counted) : self.first_rule]))
        return limit_breaches(self.design(point), self.start, self.allowed, self._fixed, edits)

    def _true_to_its_name(self, kind: FixKind) -> bool:
        """Limits that force a rule to change, or cards to go in, rule some kinds out."""
        if kind.sparing:
            return True
        largest = self.design(tuple(allowed[-1] for allowed in kind.allowed))
        if any(not change.key.startswith("counts.") for change in self.changes(largest)):
            return False
        added = any(cards > 0 for cards in changes.card_differences(self.start, largest).values())
        return kind.name == "counts only" or not added

    def _card_price(self, name: str) -> float:
        return self.prices.get(f"counts.{name}", self.prices["counts"])

    def _count_knob(self, kind: int) -> Knob:
        name, count = self.start.types[kind], self.start.counts[kind]
        return number_knob(
            f"counts.{name}", self.allowed.counts[kind], count, self._card_price(name)
        )

    def _editable_pairs(self) -> Iterator[Pair]:
        limits = self.allowed.matchups
        if limits is None or limits.max_edits == 0:
            return
        for first, second in combinations(range(len(self.start.types)), 2):
            now = changes.matchup(self.start, first, second)
            edits = {Edit.REMOVE: [0], Edit.REVERSE: [-now]} if now else {Edit.ADD: [1, -1]}
            others = [result for edit in edits if edit in limits.allow for result in edits[edit]]
            if others and frozenset((first, second)) not in limits.locked:
                yield Pair(first, second, (now, *others))

    def _pair_knob(self, pair: Pair) -> Knob:
        types = self.start.types
        words = {1: f"{types[pair.first]} wins", 0: "tie", -1: f"{types[pair.second]} wins"}
        choices = [words[result] for result in pair.results]
        name = changes.matchup_key(self.start, pair.first, pair.second)
        return choice_knob(name, choices, choices[0], self.prices["beats"])

    def _rule_knobs(self) -> Iterator[Knob]:
        # `ranks` and `copies` cost the cards that they move; alone, that is about this a step.
        cards_a_step = {"ranks": max(self.start.counts), "copies": len(self.start.types)}
        for key, values in self.allowed.numbers.items():
            current = current_number(self.start, key)
            if values and key in SHORTHANDS:
                yield number_knob(key, values, current, cards_a_step[key] * self.prices["counts"])
            elif values:
                yield number_knob(key, values, current, self.prices[key], per=values.step)
        for key, choices in self.allowed.choices.items():
            yield choice_knob(key, choices, getattr(self.start, key), self.prices[key])


def _restacked(design: WarDesign, ranks: int | None, copies: int | None) -> WarDesign:
    """The design with only its top `ranks` ranks, and `copies` of each."""
    ranks = ranks or len(design.types)
    types = design.types[-ranks:] if ranks <= len(design.types) else rank_names(ranks)

    def top(by_rank: tuple[int, ...], new: int) -> tuple[int, ...]:
        by_name = dict(zip(design.types, by_rank, strict=True))
        return tuple(by_name.get(name, new) for name in types)

    counts = (copies,) * ranks if copies else top(design.counts, max(design.counts))
    dealt = tuple(top(hand, 0) for hand in design.dealt)
    return replace(design, types=types, counts=counts, beats=ladder(ranks), dealt=dealt)

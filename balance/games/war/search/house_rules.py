"""The house rules in `[search]` that are no plain number: hand sizes, upsets and wars by rank."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from balance.base.errors import InputError
from balance.base.validation import Strict, validated
from balance.games.war.design import BY_RANK, JOKER, Upset, WarDesign
from balance.games.war.search.changes import hands_in_words, upset_key
from balance.games.war.tables import HandSizes, RankPairs, check_face_values, read_upsets
from balance.space.knobs import Knob
from balance.space.limits import SearchTables, choice_knob, knob_of
from balance.space.settings import Limit, Setting, Span


class _Entries(Strict):
    hand_sizes: list[HandSizes] = Field([])
    upsets: RankPairs = Field([])


@dataclass(frozen=True)
class HouseRules:
    deals: Mapping[str, tuple[int, ...]]  # the hand sizes to choose from, by their words
    upsets: list[Upset]  # each may be on or off

    @classmethod
    def read(cls, start: WarDesign, tables: SearchTables, may_add_jokers: bool) -> "HouseRules":
        entries = {key: tables.limits.get(key, False) for key in _Entries.model_fields}
        given = validated(_Entries, {k: v for k, v in entries.items() if v is not False}, "search")
        # Today's even deal is no change, however it is written.
        deals = [
            start.hand_sizes if tuple(each) == start.shares else tuple(each)
            for each in given.hand_sizes
        ]
        ranks = [*start.types, JOKER] if may_add_jokers and not start.has_jokers else [*start.types]
        upsets = read_upsets(given.upsets, ranks, "search.upsets")
        return cls(
            {} if "hand_sizes" in tables.fixed else {hands_in_words(each): each for each in deals},
            [] if "upsets" in tables.fixed else upsets,
        )

    def knobs(self, start: WarDesign, prices: Mapping[str, float]) -> list[Knob]:
        """The upsets come last."""
        deal = hands_in_words(start.hand_sizes)
        knobs = [choice_knob("hand_sizes", list(self.deals), deal, prices["hand_sizes"])]
        return (knobs if self.deals else []) + [
            choice_knob(upset_key(each), (False, True), each in start.upsets, prices["upsets"])
            for each in self.upsets
        ]

    def take_upsets(self, start: WarDesign, values: dict[str, Any]) -> list[Upset]:
        """The upsets in force at these values of the knobs. It removes its own from `values`."""
        kept = [each for each in start.upsets if each not in self.upsets]
        return kept + [each for each in self.upsets if values.pop(upset_key(each))]


class WarSize(Setting):
    """A number, or "rank", which a list may name and which a range keeps where it is in force."""

    def checked(self, value: object, key: str) -> Any:
        return value if value == BY_RANK else super().checked(value, key)

    def allowed(self, start: WarDesign, limit: Limit) -> Limit:
        key = "search.war_size"
        if isinstance(limit, Span):
            words = {BY_RANK, "current"} if self.current == BY_RANK else {BY_RANK}
            if words & {limit.min, limit.max}:
                raise InputError(f'a range cannot end at "{BY_RANK}": list the sizes instead', key)
            if self.current == BY_RANK:
                return (*knob_of("war_size", replace(self, current=-1), limit, 0).values, BY_RANK)
        elif BY_RANK in limit:
            check_face_values(start, key)
        return limit

"""`beats` in `[search]`: which matchups may change, and how."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import Annotated

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.validation import Choice, Strict, validated
from balance.games.war.design import WarDesign
from balance.games.war.search.changes import matchup
from balance.space.space import LooserLimit

KEY = "search.beats"


class Edit(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    REVERSE = "reverse"


class _Beats(Strict):
    max_edits: Annotated[int, Field(ge=0)] | None = None
    locked: list[Annotated[list[str], Field(min_length=2, max_length=2)]] = Field([])
    allow: list[Choice[Edit]] = Field([Edit.ADD, Edit.REMOVE])


@dataclass(frozen=True)
class Pair:
    """A matchup that may change. Each result is 1 if `first` wins, 0 for a tie, or -1."""

    first: int
    second: int
    results: tuple[int, ...]  # the current one comes first


@dataclass(frozen=True)
class MatchupLimits:
    max_edits: int | None
    locked: frozenset[frozenset[int]]
    allow: tuple[Edit, ...]

    @classmethod
    def read(cls, design: WarDesign, entry: object, fixed: Collection[str]) -> "MatchupLimits":
        given = validated(_Beats, {} if entry is True else entry, KEY)
        locked = {frozenset(_pair(design, names, f"{KEY}.locked")) for names in given.locked}
        for kind, name in enumerate(design.types):
            if f"beats.{name}" in fixed:
                locked.update(frozenset((kind, other)) for other in range(len(design.types)))
        return cls(given.max_edits, frozenset(locked), tuple(dict.fromkeys(given.allow)))

    def pairs(self, design: WarDesign) -> Iterator[Pair]:
        if self.max_edits == 0:
            return
        for first, second in combinations(range(len(design.types)), 2):
            now = matchup(design, first, second)
            edits = {Edit.REMOVE: [0], Edit.REVERSE: [-now]} if now else {Edit.ADD: [1, -1]}
            others = [result for edit in edits if edit in self.allow for result in edits[edit]]
            if others and frozenset((first, second)) not in self.locked:
                yield Pair(first, second, (now, *others))

    def looser(self) -> Iterator[LooserLimit]:
        if self.max_edits is not None or self.locked:
            text = "Allow any number of matchup edits" + ", locked pairs too" * bool(self.locked)
            yield LooserLimit("beats", text, {"beats": {"allow": list(map(str, self.allow))}})
        if len(self.allow) < len(Edit):
            text = "Allow any matchup edit, reversals too"
            yield LooserLimit("beats.allow", text, {"beats": {"allow": list(map(str, Edit))}})


def _pair(design: WarDesign, names: list[str], key: str) -> tuple[int, int]:
    for name in names:
        if name not in design.types:
            raise unknown("type", name, design.types, key)
    if names[0] == names[1]:
        raise InputError(f'a pair needs two types, not "{names[0]}" twice', key)
    return design.types.index(names[0]), design.types.index(names[1])

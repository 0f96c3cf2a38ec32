"""`beats` in `[search]`: which matchups may change, and how."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import Annotated

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable
from balance.base.validation import Choice, Strict, validated
from balance.base.words import counted, listed
from balance.games.war.design import WarDesign
from balance.games.war.search.changes import matchup, matchup_key
from balance.space.knobs import Value
from balance.space.space import Breach, LooserLimit

KEY = "search.beats"
TIE = "tie"

Names = Annotated[list[str], Field(min_length=2, max_length=2)]
Win = tuple[int, int]  # the winner and the loser


class Edit(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    REVERSE = "reverse"


class _Beats(Strict):
    max_edits: Annotated[int, Field(ge=0)] | None = None
    locked: list[Names] = Field([])
    allow: list[Choice[Edit]] = Field([Edit.ADD, Edit.REMOVE])
    only: list[Names] | None = None
    never: list[Names] = Field([])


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
    only: tuple[Win, ...] | None  # the wins that an edit may make, if not all
    never: tuple[Win, ...]
    written: _Beats

    @classmethod
    def read(cls, design: WarDesign, entry: object, fixed: Collection[str]) -> "MatchupLimits":
        given = validated(_Beats, {} if entry is True else entry, KEY)
        if given.only is not None and "allow" not in given.model_fields_set:
            # Whoever lists the matchups that may come expects the rest to stay as they are.
            given = given.model_copy(update={"allow": [Edit.ADD]})

        def wins(part: str, pairs: list[Names]) -> tuple[Win, ...]:
            return tuple(dict.fromkeys(_pair(design, names, f"{KEY}.{part}") for names in pairs))

        locked = set(map(frozenset, wins("locked", given.locked)))
        only = None if given.only is None else wins("only", given.only)
        never = wins("never", given.never)
        _check_only(given)
        for kind, name in enumerate(design.types):
            if f"beats.{name}" in fixed:
                locked.update(frozenset((kind, other)) for other in range(len(design.types)))
        allow = tuple(dict.fromkeys(given.allow))
        return cls(given.max_edits, frozenset(locked), allow, only, never, given)

    @property
    def has_lists(self) -> bool:
        return self.only is not None or bool(self.never)

    def pairs(self, design: WarDesign, held: Mapping[str, Value]) -> Iterator[Pair]:
        """Beside `only`, a pair that is held at a tie may be removed: that was asked by name."""
        if self.max_edits == 0:
            return
        for first, second in combinations(range(len(design.types)), 2):
            now = matchup(design, first, second)
            edits = {Edit.REMOVE: [0], Edit.REVERSE: [-now]} if now else {Edit.ADD: [1, -1]}
            is_asked = self.only is not None and held.get(matchup_key(design, first, second)) == TIE
            allow = (*self.allow, Edit.REMOVE) if is_asked else self.allow
            others = [result for edit in edits if edit in allow for result in edits[edit]]
            wins = {1: (first, second), -1: (second, first)}
            others = [result for result in others if not result or self._approves(wins[result])]
            if others and frozenset((first, second)) not in self.locked:
                yield Pair(first, second, (now, *others))

    def in_words(self, design: WarDesign, pairs: int) -> Iterator[str]:
        def words(wins: Collection[Win]) -> str:
            return listed([" beats ".join(design.types[kind] for kind in win) for win in wins])

        if pairs:
            most = "" if self.max_edits is None else f" at most {self.max_edits}"
            yield f"Matchups: {' or '.join(self.allow)}{most}, among {counted(pairs, 'pair')}"
        if self.only is not None:
            yield f"New matchups: only {words(self.only)}" if self.only else "New matchups: none"
        if self.never:
            yield f"New matchups: never {words(self.never)}"
        reversals = [win for win in self.only or () if win[::-1] in design.beats]
        if reversals and Edit.REVERSE not in self.allow:
            yield f'Approved, but closed until allow lists "reverse": {words(reversals)}'
        yield "Every type in the deck must beat a type and lose to a type"

    def breaches(
        self, design: WarDesign, edits: int, counts_allowed: Callable[[int], Sequence[int]]
    ) -> Iterator[Breach]:
        most = self.max_edits
        allowed = "that your lists allow" if self.has_lists else "allowed"
        if most is not None and edits > most:
            cause = f"every type must beat one and lose to one, which takes more edits than {most}"
            weight = 2 * max(design.counts) + 1  # more than the breach that one edit could mend
            yield weight * (edits - most), cause, f"{KEY}.max_edits"
        live = [pair for pair in design.beats if design.counts[pair[0]] and design.counts[pair[1]]]
        for side, lack in enumerate(("beat nothing", "lose to nothing")):
            covered = {pair[side] for pair in live}
            for kind, name in enumerate(design.types):
                if design.counts[kind] and kind not in covered:
                    # Where the type may leave the deck, each card less is a step toward a repair.
                    steps = 2 * design.counts[kind] if 0 in counts_allowed(kind) else 1
                    yield steps, f"{name} would {lack}, within the edits {allowed}", KEY

    def looser(self) -> Iterator[LooserLimit]:
        """The last is the widest."""

        def without(*parts: str) -> TomlTable:
            kept = self.written.model_dump(mode="json", exclude=set(parts), exclude_none=True)
            return {"beats": kept}

        is_capped = self.max_edits is not None or bool(self.locked)
        if self.has_lists:
            key = "beats.never" if self.only is None else "beats.only"
            outside, banned = "outside your approved list", "that you ruled out"
            lifted = [outside] * (self.only is not None) + [banned] * bool(self.never)
            text = f"Allow matchups {', and those '.join(lifted)}"
            yield LooserLimit(key, text, without("only", "never"))
        if is_capped:
            locked = ", locked pairs too" if self.locked else ""
            text = f"Allow any number of matchup edits{locked}"
            yield LooserLimit("beats", text, without("max_edits", "locked"))
        if len(self.allow) < len(Edit) or (self.has_lists and is_capped):
            text = "Allow any matchup edit, reversals too"
            yield LooserLimit("beats.allow", text, {"beats": {"allow": list(map(str, Edit))}})

    def _approves(self, win: Win) -> bool:
        return win not in self.never and (self.only is None or win in self.only)


def _check_only(given: _Beats) -> None:
    """Against the other lists. Not against the design, since a tuned one is read with them too."""
    for names in given.only or ():
        if names in given.never:
            clash = "never forbids it"
        elif names in given.locked or names[::-1] in given.locked:
            clash = "that pair is locked"
        elif not {Edit.ADD, Edit.REVERSE} & set(given.allow):
            clash = 'allow lists neither "add" nor "reverse"'
        else:
            continue
        raise InputError(f"approves {' beats '.join(names)}, but {clash}", f"{KEY}.only")


def _pair(design: WarDesign, names: list[str], key: str) -> tuple[int, int]:
    for name in names:
        if name not in design.types:
            raise unknown("type", name, design.types, key)
    if names[0] == names[1]:
        raise InputError(f'a pair needs two types, not "{names[0]}" twice', key)
    return design.types.index(names[0]), design.types.index(names[1])

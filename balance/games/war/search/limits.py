"""War's `[search]` table, validated."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.base.validation import Choice, Strict, validated
from balance.games.war.design import (
    MOST_CARDS,
    MOST_PLAYERS,
    MOST_TYPES,
    MOST_WAR_SIZE,
    Deal,
    LastCardTie,
    Pickup,
    ShortWar,
    WarDesign,
)
from balance.games.war.ranks import rank_names
from balance.space.limits import Span, read_choices

CHOICES: Mapping[str, type[StrEnum]] = {
    "pickup": Pickup,
    "short_war": ShortWar,
    "last_card_tie": LastCardTie,
    "deal": Deal,
}
NUMBERS = {"war_size": range(MOST_WAR_SIZE + 1), "players": range(2, MOST_PLAYERS + 1)}
SHORTHANDS = {"ranks": range(1, MOST_TYPES + 1), "copies": range(1, MOST_CARDS + 1)}
CARDS = range(MOST_CARDS + 1)


class Edit(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    REVERSE = "reverse"


class _Beats(Strict):
    max_edits: Annotated[int, Field(ge=0)] | None = None
    locked: list[Annotated[list[str], Field(min_length=2, max_length=2)]] = Field([])
    allow: list[Choice[Edit]] = Field([Edit.ADD, Edit.REMOVE])


@dataclass(frozen=True)
class MatchupLimits:
    max_edits: int | None
    locked: frozenset[frozenset[int]]
    allow: tuple[Edit, ...]


@dataclass(frozen=True)
class WarLimits:
    """Only what may change is listed. A range may be empty: that matters only to a search."""

    counts: Mapping[int, range]  # by type
    numbers: Mapping[str, range]
    choices: Mapping[str, list[str]]
    matchups: MatchupLimits | None
    deck_size: range | None


def read_limits(design: WarDesign, table: Table, fixed: Collection[str]) -> WarLimits:
    keys = [
        "counts",
        "deck_size",
        *(SHORTHANDS if design.ranked else ["beats"]),
        *NUMBERS,
        *CHOICES,
    ]
    for key in table:
        if key not in keys and not key.startswith("counts."):
            raise unknown("key", key, keys, f"search.{key}")
    table = {key: entry for key, entry in table.items() if entry is not False}
    counts = _counts(design, table)
    if counts and SHORTHANDS.keys() & table.keys():
        raise InputError("search either counts, or ranks and copies, not both", "search.counts")
    numbers = _numbers(design, table)
    choices = {
        key: read_choices(table[key], f"search.{key}", [choice.value for choice in options])
        for key, options in CHOICES.items()
        if key in table
    }
    matchups = _matchups(design, table["beats"], fixed) if "beats" in table else None
    deck_size = None
    if "deck_size" in table:
        span = Span.read(table["deck_size"], "search.deck_size", CARDS)
        deck_size = span.within(Span(0, MOST_CARDS)).values(design.cards)

    held = _held(design, fixed)
    return WarLimits(
        {kind: each for kind, each in counts.items() if f"counts.{design.types[kind]}" not in held},
        {key: values for key, values in numbers.items() if key not in held},
        {key: values for key, values in choices.items() if key not in held},
        None if "beats" in held else matchups,
        deck_size,
    )


def current_number(design: WarDesign, key: str) -> int:
    numbers = {
        "war_size": design.war_size,
        "players": design.players,
        "ranks": len(design.types),
        "copies": max(design.counts),
    }
    return numbers[key]


def _held(design: WarDesign, fixed: Collection[str]) -> set[str]:
    """The fixed keys, and the others that would undo them."""
    held = set(fixed)
    if "counts" in held:
        held.add("ranks")
    if held & {"counts", "copies"}:
        held.update(f"counts.{name}" for name in design.types)
    if any(key.startswith("counts.") for key in held):
        held.add("copies")
    return held


def _numbers(design: WarDesign, table: Table) -> dict[str, range]:
    numbers = {}
    for key, possible in (SHORTHANDS | NUMBERS).items():
        if key in table:
            span = Span.read(table[key], f"search.{key}", possible)
            if span.max is None:
                raise InputError("needs a max", f"search.{key}")
            numbers[key] = span.within(Span(possible[0])).values(current_number(design, key))
    if "ranks" in numbers:
        # Ranks can be added only where their names are known.
        ranks, most = numbers["ranks"], len(design.types)
        if design.types == rank_names(most):
            most = MOST_TYPES
        numbers["ranks"] = range(ranks.start, min(ranks.stop, most + 1), ranks.step)
    return numbers


def _counts(design: WarDesign, table: Table) -> dict[int, range]:
    own = {key.removeprefix("counts."): table[key] for key in table if key.startswith("counts.")}
    general = {} if table.get("counts") is True else table.get("counts")
    if isinstance(general, Mapping) and general:
        # TOML reads an unquoted `counts.Fire = {…}` as a table within `counts`.
        nested = {name: span for name, span in general.items() if isinstance(span, Mapping)}
        general = {key: end for key, end in general.items() if key not in nested} or None
        own |= nested
    spans = {}
    if general is not None:
        spans = dict.fromkeys(range(len(design.types)), Span.read(general, "search.counts", CARDS))
    for name, entry in own.items():
        key = f"search.counts.{name}"
        kind = _type_index(design, name, key)
        spans[kind] = Span.read(entry, key, CARDS).within(spans.get(kind, Span()))

    def values(kind: int, span: Span) -> range:
        count = design.counts[kind]
        least = span.min if isinstance(span.min, int) else 0
        most = min(2 * max(*design.counts, least), MOST_CARDS)
        fewest = min(1, count, span.max if isinstance(span.max, int) else 1)
        return span.within(Span(fewest, most)).values(count)

    return {kind: values(kind, spans[kind]) for kind in sorted(spans)}


def _matchups(design: WarDesign, entry: object, fixed: Collection[str]) -> MatchupLimits:
    beats = validated(_Beats, {} if entry is True else entry, "search.beats")
    locked = set()
    for names in beats.locked:
        pair = frozenset(_type_index(design, name, "search.beats.locked") for name in names)
        if len(pair) == 1:
            raise InputError(
                f'a pair needs two types, not "{names[0]}" twice', "search.beats.locked"
            )
        locked.add(pair)
    for kind, name in enumerate(design.types):
        if f"beats.{name}" in fixed:
            locked.update(frozenset((kind, other)) for other in range(len(design.types)))
    return MatchupLimits(beats.max_edits, frozenset(locked), tuple(dict.fromkeys(beats.allow)))


def _type_index(design: WarDesign, name: str, key: str) -> int:
    if name not in design.types:
        raise unknown("type", name, design.types, key)
    return design.types.index(name)

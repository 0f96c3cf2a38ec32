"""War's `[design]` table: reading it, writing it, and changing one entry."""

from collections.abc import Mapping, Sequence
from statistics import mode
from typing import Annotated, Any

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import Table
from balance.base.validation import Choice, Strict, check_name, validated
from balance.games.war.design import (
    MOST_CARDS,
    MOST_PLAYERS,
    MOST_TURNS,
    MOST_TYPES,
    MOST_WAR_SIZE,
    Deal,
    LastCardTie,
    Pickup,
    ShortWar,
    WarDesign,
    ladder,
    rank_names,
)

MOST_SECONDS_PER_TURN = 3_600

Counts = dict[str, Annotated[int, Field(ge=0, le=MOST_CARDS)]]
Ranks = Annotated[int, Field(ge=1, le=MOST_TYPES)]
Copies = Annotated[int, Field(ge=1, le=MOST_CARDS)]


class Rules(Strict):
    """The keys that both games share, in the order in which they are written."""

    players: int = Field(ge=2, le=MOST_PLAYERS)
    war_size: int = Field(ge=0, le=MOST_WAR_SIZE)
    pickup: Choice[Pickup]
    short_war: Choice[ShortWar]
    last_card_tie: Choice[LastCardTie]
    deal: Choice[Deal]
    max_turns: int = Field(ge=1, le=MOST_TURNS)
    seconds_per_turn: float = Field(gt=0, le=MOST_SECONDS_PER_TURN)


class ClassicTable(Rules):
    ranks: Ranks
    copies: Copies
    counts: Counts | None = None
    dealt: list[Counts] = Field(default_factory=list)


class ElementalTable(Rules):
    counts: Counts
    beats: dict[str, list[str]]
    dealt: list[Counts] = Field(default_factory=list)


def parse(table: Table, defaults: Table, ranked: bool) -> WarDesign:
    given: ClassicTable | ElementalTable
    if ranked:
        given = validated(ClassicTable, {**defaults, **table}, "design")
        counts = _ladder_counts(given, table)
        beats = ladder(len(counts))
    else:
        given = validated(ElementalTable, {**defaults, **table}, "design")
        counts = given.counts
        _check_types(counts)
        beats = _pairs(given.beats if "beats" in table else _inherited(given.beats, counts), counts)
    design = WarDesign(
        types=tuple(counts),
        counts=tuple(counts.values()),
        beats=beats,
        ranked=ranked,
        dealt=_sure_cards(given.dealt, counts, given.players),
        **{key: getattr(given, key) for key in Rules.model_fields},
    )
    _check_size(design, "design" if ranked and "counts" not in table else "design.counts")
    return design


def dump(design: WarDesign) -> Table:
    types = design.types
    table: dict[str, Any] = {key: _plain(getattr(design, key)) for key in Rules.model_fields}
    if design.dealt:
        table["dealt"] = [
            {name: count for name, count in zip(types, seat, strict=True) if count}
            for seat in design.dealt
        ]
    table["counts"] = dict(zip(types, design.counts, strict=True))
    if not design.ranked:
        table["beats"] = {name: [] for name in types}
        for winner, loser in sorted(design.beats):
            table["beats"][types[winner]].append(types[loser])
    return table


def amend(table: Table, key: str, value: object, ranked: bool) -> Table:
    """Only the shape of the result is checked, since a later change may complete it."""
    head, dot, name = key.partition(".")
    amended = _amend_type(table, head, name, value) if dot else {**table, key: value}
    if ranked:
        given = validated(ClassicTable, {"ranks": 1, "copies": 1, **amended}, "design")
        if key == "copies":
            return {**table, "counts": dict.fromkeys(table["counts"], given.copies)}
        if key == "ranks":
            return {**table, "counts": _top_ranks(table["counts"], given.ranks)}
        return amended
    deck = validated(ElementalTable, amended, "design")
    if key == "counts" and deck.counts.keys() <= table["counts"].keys():
        return {**amended, "beats": _among(deck.beats, deck.counts)}
    return amended


def _amend_type(table: Table, head: str, name: str, value: object) -> Table:
    tables = [key for key in ("counts", "beats") if key in table]
    if head not in tables:
        raise unknown("table", head, tables, f"design.{head}.{name}")
    if name not in table["counts"]:
        raise unknown("type", name, table["counts"], f"design.{head}.{name}")
    return {**table, head: {**table[head], name: value}}


def _top_ranks(counts: Counts, ranks: int) -> Counts:
    """A rank that the deck already has keeps its count; a new one gets the commonest."""
    usual = mode(counts.values()) if counts else 0
    return {name: counts.get(name, usual) for name in rank_names(ranks)}


def _plain(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, str) else value


def _ladder_counts(given: ClassicTable, table: Table) -> Counts:
    if given.counts is None:
        return dict.fromkeys(rank_names(given.ranks), given.copies)
    if "ranks" in table or "copies" in table:
        raise InputError("give either counts, or ranks and copies, not both", "design.counts")
    _check_types(given.counts)
    return given.counts


def _check_types(counts: Counts) -> None:
    if len(counts) > MOST_TYPES:
        problem = f"a deck has at most {MOST_TYPES} types, not {len(counts):,}"
        raise InputError(problem, "design.counts")
    for name in counts:
        check_name(name, "type", "design.counts")


def _inherited(beats: Mapping[str, Sequence[str]], counts: Counts) -> Mapping[str, Sequence[str]]:
    """The default matchups, for a deck that gives none and has only default types."""
    for name in counts:
        if name not in beats:
            error = unknown("type", name, beats, f"design.counts.{name}")
            problem = f"{error.problem} A deck with types of its own needs a beats table."
            raise InputError(problem, error.key)
    return _among(beats, counts)


def _among(beats: Mapping[str, Sequence[str]], kept: Table) -> Mapping[str, Sequence[str]]:
    return {
        winner: [loser for loser in losers if loser in kept]
        for winner, losers in beats.items()
        if winner in kept
    }


def _pairs(beats: Mapping[str, Sequence[str]], counts: Counts) -> frozenset[tuple[int, int]]:
    position = {name: index for index, name in enumerate(counts)}
    pairs: set[tuple[int, int]] = set()
    for winner, losers in beats.items():
        key = f"design.beats.{winner}"
        for name in (winner, *losers):
            if name not in position:
                raise unknown("type", name, counts, key)
        for loser in losers:
            if loser == winner:
                raise InputError(f"{winner} cannot beat itself", key)
            if (position[loser], position[winner]) in pairs:
                raise InputError(f"{winner} and {loser} cannot beat each other", key)
            pairs.add((position[winner], position[loser]))
    return frozenset(pairs)


def _sure_cards(
    dealt: Sequence[Counts], counts: Counts, players: int
) -> tuple[tuple[int, ...], ...]:
    if dealt and len(dealt) != players:
        problem = f"needs one entry for each of the {players} seats, not {len(dealt)}; {{}} is none"
        raise InputError(problem, "design.dealt")
    for seat, cards in enumerate(dealt, 1):
        for name in cards:
            if name not in counts:
                raise unknown("type", name, counts, f"design.dealt.{seat}.{name}")
    for name, count in counts.items():
        wanted = sum(cards.get(name, 0) for cards in dealt)
        if wanted > count:
            raise InputError(f"deals {wanted} {name}, but the deck has {count}", "design.dealt")
    seats = tuple(tuple(cards.get(name, 0) for name in counts) for cards in dealt)
    return seats if any(map(any, seats)) else ()


def check_cards(cards: int, key: str) -> None:
    if cards > MOST_CARDS:
        raise InputError(f"a deck has at most {MOST_CARDS:,} cards, not {cards:,}", key)


def _check_size(design: WarDesign, key: str) -> None:
    check_cards(design.cards, key)
    if design.cards < design.players:
        problem = f"{design.players} players need a card each, but the deck has {design.cards}"
        raise InputError(problem, key)
    for seat, (sure, share) in enumerate(zip(design.dealt, design.shares, strict=False), 1):
        if sum(sure) > share:
            problem = f"deals {sum(sure)} cards to seat {seat}, whose share is {share}"
            raise InputError(problem, f"design.dealt.{seat}")

"""War's `[design]` table: reading it, writing it, and changing one entry."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import mode
from typing import Annotated, Any, Literal

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable
from balance.base.validation import Choice, Strict, check_name, validated
from balance.games.war.design import (
    BY_RANK,
    JOKER,
    MOST_CARDS,
    MOST_PLAYERS,
    MOST_TURNS,
    MOST_TYPES,
    MOST_WAR_SIZE,
    Deal,
    LastCardTie,
    Pickup,
    ShortWar,
    Upset,
    WarDesign,
    face_value,
    rank_names,
    restacked,
)

MOST_SECONDS_PER_TURN = 3_600

Counts = dict[str, Annotated[int, Field(ge=0, le=MOST_CARDS)]]
Ranks = Annotated[int, Field(ge=1, le=MOST_TYPES)]
Copies = Annotated[int, Field(ge=1, le=MOST_CARDS)]
HandSizes = list[Annotated[int, Field(ge=1, le=MOST_CARDS)]]
RankPairs = list[Annotated[list[str | int], Field(min_length=2, max_length=2)]]


class SharedTable(Strict):
    """The keys that both games share, in the order in which they are written."""

    players: int = Field(ge=2, le=MOST_PLAYERS)
    war_size: Annotated[int, Field(ge=0, le=MOST_WAR_SIZE)] | Literal["rank"]
    pickup: Choice[Pickup]
    short_war: Choice[ShortWar]
    last_card_tie: Choice[LastCardTie]
    deal: Choice[Deal]
    max_turns: int = Field(ge=1, le=MOST_TURNS)
    seconds_per_turn: float = Field(gt=0, le=MOST_SECONDS_PER_TURN)


class ClassicTable(SharedTable):
    ranks: Ranks
    copies: Copies
    counts: Counts | None = None
    jokers: int = Field(0, ge=0, le=MOST_CARDS)
    upsets: RankPairs = Field(default_factory=list)
    dealt: list[Counts] = Field(default_factory=list)
    hand_sizes: HandSizes = Field(default_factory=list)


class ElementalTable(SharedTable):
    counts: Counts
    beats: dict[str, list[str]]
    dealt: list[Counts] = Field(default_factory=list)
    hand_sizes: HandSizes = Field(default_factory=list)


def parse(table: TomlTable, defaults: TomlTable, ranked: bool) -> WarDesign:
    given: ClassicTable | ElementalTable
    _check_house_rules(table, ranked)
    if ranked:
        given = validated(ClassicTable, {**defaults, **table}, "design")
        design = _classic(given, table)
    else:
        given = validated(ElementalTable, {**defaults, **table}, "design")
        design = _elemental(given, table)
    counts = dict(zip(design.types, design.counts, strict=True))
    dealt = _sure_cards(given.dealt, counts, given.players)
    design = replace(design, dealt=dealt, hand_sizes=tuple(given.hand_sizes))
    _check_size(design, "design" if ranked and "counts" not in table else "design.counts")
    if design.war_size == BY_RANK:
        check_face_values(design, "design.war_size")
    return design


def _check_house_rules(table: TomlTable, ranked: bool) -> None:
    """The likely slips, each with its remedy."""
    if not ranked:
        for key, remedy in (("jokers", "add a type to counts"), ("upsets", "change beats")):
            if key in table:
                raise InputError(f"is for classic War; here, {remedy} instead", f"design.{key}")
    upsets = table.get("upsets", [])
    if not isinstance(upsets, list) or not all(isinstance(pair, list) for pair in upsets):
        raise InputError('must be a list of pairs, such as [["2", "A"]]', "design.upsets")


def _classic(given: ClassicTable, table: TomlTable) -> WarDesign:
    ranks = _ladder_counts(given, table)
    if given.jokers and not ranks:
        raise InputError("needs a rank besides the jokers", "design.counts")
    if given.jokers and JOKER in ranks:
        raise InputError(f"give either jokers, or a count for {JOKER}, not both", "design.jokers")
    if given.jokers and len(ranks) == MOST_TYPES:
        raise InputError(f"a deck has at most {MOST_TYPES} types, jokers too", "design.jokers")
    upsets = read_upsets(
        given.upsets, [*ranks, JOKER] if given.jokers else [*ranks], "design.upsets"
    )
    no_cards = WarDesign((), (), frozenset(), ranked=True, **_rules(given))
    return restacked(no_cards, ranks, given.jokers, upsets)


def _elemental(given: ElementalTable, table: TomlTable) -> WarDesign:
    counts = given.counts
    _check_types(counts)
    beats = _pairs(given.beats if "beats" in table else _inherited(given.beats, counts), counts)
    return WarDesign(tuple(counts), tuple(counts.values()), beats, **_rules(given))


def _rules(source: SharedTable | WarDesign) -> dict[str, Any]:
    return {key: getattr(source, key) for key in SharedTable.model_fields}


def read_upsets(pairs: RankPairs, ranks: Sequence[str], key: str) -> list[Upset]:
    """`ranks` run from low to high. One that is a number needs no quotes."""
    upsets = list(dict.fromkeys((str(winner), str(loser)) for winner, loser in pairs))
    for winner, loser in upsets:
        for name in (winner, loser):
            if name not in ranks:
                raise unknown("rank", name, ranks, key)
        if winner == loser:
            raise InputError(f"{winner} cannot beat itself", key)
        if ranks.index(winner) > ranks.index(loser):
            problem = f"{winner} beats {loser} anyway; an upset names the lower rank first"
            raise InputError(problem, key)
    return upsets


def check_face_values(design: WarDesign, key: str) -> None:
    """Refuse a deck without face values, for wars whose size follows the tied cards."""
    if not design.ranked:
        raise InputError(f'"{BY_RANK}" is for classic War, whose cards have ranks', key)
    for name in design.types:
        if face_value(name) is None:
            problem = f'"{BY_RANK}" needs each rank to be a number up to 999, J, Q, K, A or {JOKER}'
            raise InputError(f'{problem}, not "{name}"', key)


def dump(design: WarDesign) -> TomlTable:
    types = design.types
    table: dict[str, Any] = {key: _plain(value) for key, value in _rules(design).items()}
    if design.has_jokers:
        table["jokers"] = design.jokers
    if design.upsets:
        table["upsets"] = list(map(list, design.upsets))
    if design.hand_sizes:
        table["hand_sizes"] = list(design.hand_sizes)
    if design.dealt:
        table["dealt"] = [
            {name: count for name, count in zip(types, seat, strict=True) if count}
            for seat in design.dealt
        ]
    table["counts"] = design.counts_but_jokers
    if not design.ranked:
        table["beats"] = {name: [] for name in types}
        for winner, loser in sorted(design.beats):
            table["beats"][types[winner]].append(types[loser])
    return table


def amend(table: TomlTable, key: str, value: object, ranked: bool) -> TomlTable:
    """Change one entry. Only the shape is checked, since a later change may complete it."""
    head, dot, name = key.partition(".")
    amended = _amend_type(table, head, name, value) if dot else {**table, key: value}
    _check_house_rules(amended, ranked)
    if ranked:
        given = validated(ClassicTable, {"ranks": 1, "copies": 1, **amended}, "design")
        if key == "copies":
            return {**table, "counts": dict.fromkeys(table["counts"], given.copies)}
        if key == "ranks":
            amended = {**table, "counts": _top_ranks(table["counts"], given.ranks)}
        gone = _ranks_in(table) - _ranks_in(amended)
        return {**amended, "upsets": _without(given.upsets, gone)}
    deck = validated(ElementalTable, amended, "design")
    if key == "counts" and deck.counts.keys() <= table["counts"].keys():
        return {**amended, "beats": _among(deck.beats, deck.counts)}
    return amended


def _amend_type(table: TomlTable, head: str, name: str, value: object) -> TomlTable:
    tables = [key for key in ("counts", "beats") if key in table]
    if head not in tables:
        raise unknown("table", head, tables, f"design.{head}.{name}")
    if name == JOKER and name not in table["counts"] and "beats" not in table:
        raise InputError("the number of jokers is set by jokers", f"design.{head}.{name}")
    if name not in table["counts"]:
        raise unknown("type", name, table["counts"], f"design.{head}.{name}")
    return {**table, head: {**table[head], name: value}}


def _ranks_in(table: TomlTable) -> set[str]:
    return {*table["counts"], JOKER} if table.get("jokers") else {*table["counts"]}


def _without(upsets: RankPairs, ranks: Collection[str]) -> RankPairs:
    return [pair for pair in upsets if not any(str(name) in ranks for name in pair)]


def _top_ranks(counts: Counts, ranks: int) -> Counts:
    """A rank that the deck already has keeps its count; a new one gets the commonest."""
    usual = mode(counts.values()) if counts else 0
    return {name: counts.get(name, usual) for name in rank_names(ranks)}


def _plain(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, str) else value


def _ladder_counts(given: ClassicTable, table: TomlTable) -> Counts:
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


def _among(beats: Mapping[str, Sequence[str]], kept: TomlTable) -> Mapping[str, Sequence[str]]:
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
    if (seats := len(design.hand_sizes)) not in (0, design.players):
        problem = f"needs one entry for each of the {design.players} players, not {seats}"
        raise InputError(problem, "design.hand_sizes")
    if (total := sum(design.hand_sizes)) not in (0, design.cards):
        problem = f"must add up to the deck's {design.cards:,} cards, not {total:,}"
        raise InputError(problem, "design.hand_sizes")
    for seat, (sure, share) in enumerate(zip(design.dealt, design.shares, strict=False), 1):
        if sum(sure) > share:
            problem = f"deals {sum(sure)} cards to seat {seat}, whose share is {share}"
            raise InputError(problem, f"design.dealt.{seat}")

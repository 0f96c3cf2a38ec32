"""The designs of War that a search may try."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

from balance.base.errors import InputError
from balance.base.tables import TomlTable
from balance.games.war.design import (
    BY_RANK,
    JOKER,
    MOST_CARDS,
    MOST_PLAYERS,
    MOST_TYPES,
    MOST_WAR_SIZE,
    STANDARD_RANKS,
    Deal,
    LastCardTie,
    Pickup,
    ShortWar,
    Upset,
    WarDesign,
    rank_names,
    restacked,
)
from balance.games.war.search import changes
from balance.games.war.search.house_rules import HouseRules, WarSize
from balance.games.war.search.matchups import TIE, MatchupLimits, Pair
from balance.space.budget import Budget
from balance.space.knobs import Change, ChangeKind, FixKind, Knob, Point, Value
from balance.space.limits import (
    Grid,
    SearchTables,
    choice_knob,
    knob_of,
    number_knob,
    numbers_in_words,
    read_limits,
    read_prices,
)
from balance.space.moves import first_allowed
from balance.space.settings import STEP_PRICE, Limit, Setting, Span
from balance.space.space import Breach, LooserLimit, Space, no_design

CARD_PRICE = 1
MATCHUP_PRICE = 3
USUAL_WAR_SIZE, USUAL_JOKERS = 6, 4  # at most
CHOICES: Mapping[str, type[StrEnum]] = {
    "pickup": Pickup,
    "short_war": ShortWar,
    "last_card_tie": LastCardTie,
    "deal": Deal,
}
SHORTHANDS = ("ranks", "copies")  # classic War's ways to change every count at once
KNOB_NAMES = {**changes.RULE_NAMES, "copies": "copies, the same for every rank"}
COUNTS_ONLY = "counts only"
HOUSE_PRICES = {"hand_sizes": STEP_PRICE, "upsets": MATCHUP_PRICE}


class WarSpace(Space[WarDesign]):
    """The knobs are the counts, then the pairs, then the rules (with `ranks` and `copies`)."""

    def __init__(self, start: WarDesign, tables: SearchTables) -> None:
        self.own_keys = ["deck_size", "hand_sizes", "upsets" if start.ranked else "beats"]
        self._count_keys = [f"counts.{name}" for name in start.counts_but_jokers]
        super().__init__(start, _settings(start), tables)
        counts = [knob for knob in self.knobs if self.settings[knob.name].groups]
        self.restacks = any(key in self.searched for key in SHORTHANDS)
        self.knobs_add_up = not self.restacks
        if counts and self.restacks:
            raise InputError("search either counts, or ranks and copies, not both", "search.counts")
        self.deck_sizes, self.matchups = self._read_deck_sizes(), self._read_matchups()
        self.counted = [self._count_keys.index(knob.name) for knob in counts]
        self.pairs = list(self.matchups.pairs(start, self.tables.held)) if self.matchups else []
        self.first_rule = len(counts) + len(self.pairs)
        self.knobs[len(counts) : len(counts)] = map(self._pair_knob, self.pairs)
        self._house = HouseRules.read(start, self.tables, "jokers" in self.searched)
        self.knobs += map(self._with_hold, self._house.knobs(start, HOUSE_PRICES | self.prices))
        # The guide and the proofs know only of `counts` and `beats`.
        self.changes_matchups_by_rule = "jokers" in self.searched or bool(self._house.upsets)

    def under(self, tables: SearchTables) -> "WarSpace":
        return WarSpace(self.start, tables)

    def counts_allowed(self, kind: int) -> Sequence[int]:
        return self.allowed([*self._count_keys, "jokers"][kind])

    def results_allowed(self) -> Iterator[tuple[Pair, Sequence[int]]]:
        for pair, knob in zip(self.pairs, self.knobs[len(self.counted) :], strict=False):
            yield pair, [pair.results[index] for index in knob.indices]

    def other_keys(self) -> Collection[str]:
        """A longer ladder has ranks that this one lacks."""
        ranks = [*rank_names(len(STANDARD_RANKS)), *rank_names(MOST_TYPES)]
        counts = [f"counts.{name}" for name in ranks] if self.start.ranked else []
        return {*self._pairs_by_key, *self._upsets_by_key, *counts, "hand_sizes"}

    def value_in(self, design: WarDesign, key: str) -> Value:
        group, _, name = key.partition(".")
        counts = design.counts_but_jokers
        if pair := self._pairs_by_key.get(key):
            return self._result_in_words(*pair, changes.matchup(design, *pair))
        if upset := self._upsets_by_key.get(key):
            return upset in design.upsets
        if group == "counts":
            return counts.get(name, 0)
        if key in SHORTHANDS:
            return len(counts) if key == "ranks" else max(counts.values())
        if key == "hand_sizes":
            return changes.hands_in_words(design.hand_sizes)
        value: Value = getattr(design, key)
        return str(value) if key in CHOICES else value

    def design(self, point: Point) -> WarDesign:
        counts: list[Any] = list(self.start.counts)
        for kind, knob, index in zip(self.counted, self.knobs, point, strict=False):
            counts[kind] = knob.values[index]
        beats = self.start.beats
        for pair, index in zip(self.pairs, point[len(self.counted) :], strict=False):
            if index:
                forward, backward = (pair.first, pair.second), (pair.second, pair.first)
                result = pair.results[index]
                beats -= {forward, backward}
                if result:
                    beats |= {forward if result > 0 else backward}
        rules: dict[str, Any] = {}
        for at, knob in enumerate(self.knobs[self.first_rule :], self.first_rule):
            value = knob.values[point[at]]
            rules[knob.name] = CHOICES[knob.name](str(value)) if knob.name in CHOICES else value
        ranks, copies = rules.pop("ranks", None), rules.pop("copies", None)
        jokers = rules.pop("jokers", self.start.jokers)
        upsets = self._house.take_upsets(self.start, rules)
        if "hand_sizes" in rules:
            rules["hand_sizes"] = self._house.deals[rules["hand_sizes"]]
        design = replace(self.start, counts=tuple(counts), beats=beats, **rules)
        if self.restacks or self.changes_matchups_by_rule:
            return restacked(design, _top_ranks(design, ranks, copies), jokers, upsets)
        return design

    def cost(self, point: Point) -> float:
        if not self.restacks:
            return super().cost(point)
        pairs = zip(self.knobs, point, strict=True)
        cost = sum(knob.costs[index] for knob, index in pairs if knob.name not in SHORTHANDS)
        for name, cards in changes.card_differences(self.start, self.design(point)).items():
            cost += abs(cards) * self.prices.get(f"counts.{name}", self.prices["counts"])
        return round(cost, 9)

    def changes(self, design: WarDesign) -> Sequence[Change]:
        return changes.changes(self.start, design)

    def limits(self) -> Sequence[str]:
        types, by_words = self.start.types, dict[str, list[str]]()
        for kind, knob in zip(self.counted, self.knobs, strict=False):
            by_words.setdefault(numbers_in_words(knob.values), []).append(types[kind])
        lines = [
            f"Cards of {'each type' if len(names) == len(types) else ', '.join(names)}: {words}"
            for words, names in by_words.items()
        ]
        if self.deck_sizes:
            lines.append(f"Cards in the deck: {numbers_in_words(self.deck_sizes)}")
        if self.start.hand_sizes and not self._house.deals:
            lines.append(f"The deck keeps its {self.start.cards} cards, to suit the hand sizes")
        if self.start.upsets and "upsets" in self.tables.fixed:
            lines.append("The deck keeps the ranks that the upsets name")
        if self._house.upsets:
            upsets = ", ".join(map(" beats ".join, self._house.upsets))
            lines.append(f"Upsets, each on or off: {upsets}")
        if self.matchups:
            lines += self.matchups.in_words(self.start, len(self.pairs))
        for knob in self.knobs[self.first_rule : len(self.knobs) - len(self._house.upsets)]:
            words = ", ".join(map(str, knob.values))
            words = words if knob.name in CHOICES else numbers_in_words(knob.values)
            lines.append(f"{KNOB_NAMES.get(knob.name, knob.name).capitalize()}: {words}")
        return lines

    def fix_kinds(self) -> Sequence[FixKind]:
        anything = FixKind.cheapest(self.knobs).allowed
        counts_only, taking_out = [], []
        for at, (knob, every) in enumerate(zip(self.knobs, anything, strict=True)):
            at_home = range(knob.home, knob.home + 1)
            moves_cards = at < len(self.counted) or knob.name in (*SHORTHANDS, "jokers")
            counts_only.append(every if moves_cards else at_home)
            taking_out.append(range(every[0], knob.home + 1) if moves_cards else at_home)
        kinds = [FixKind(COUNTS_ONLY, counts_only, {})] if counts_only != anything else []
        if self.pairs:
            unedited = dict.fromkeys(range(len(self.counted), self.first_rule), 0)
            kinds.append(FixKind("fewest matchup edits", anything, unedited))
        if taking_out != anything:
            kinds.append(FixKind("only taking cards out", taking_out, {}))
        return [kind for kind in kinds if kind.free and self._true_to_its_name(kind)]

    def is_fixed(self, key: str) -> bool:
        """Whether a key is fixed, or a change to it would undo a fixed one."""
        fixed = set(self.tables.fixed)
        undone = {"ranks": ["counts"], "copies": ["counts", *self._count_keys]}.get(key, [])
        undone = ["copies"] if self.settings[key].groups else undone
        return super().is_fixed(key) or not fixed.isdisjoint(undone)

    def size_breaches(self, design: WarDesign) -> Iterator[Breach]:
        """The breaches that follow from the number of cards and of players alone."""
        cards, sizes, players = design.cards, self.deck_sizes, design.players
        if sizes and cards not in sizes:
            cause = (
                f"the deck must have {numbers_in_words(sizes)} cards, and the counts give {cards}"
            )
            if isinstance(sizes, range):
                yield max(sizes[0] - cards, cards - sizes[-1], 1), cause, "search.deck_size"
            else:
                yield min(abs(size - cards) for size in sizes), cause, "search.deck_size"
        if not players <= cards <= MOST_CARDS:
            cause = f"a deck needs {players} to {MOST_CARDS:,} cards, not {cards:,}"
            yield max(players - cards, cards - MOST_CARDS), cause, "search.counts"
        if (total := sum(design.hand_sizes)) not in (0, cards):
            cause = f"hand_sizes add up to {total}, and the counts give {cards}"
            yield abs(total - cards), cause, "design.hand_sizes"
        if (seats := len(design.hand_sizes)) not in (0, players):
            cause = f"hand_sizes has an entry for each of {seats} seats"
            yield abs(seats - players), cause, "search.players"
        if len(design.types) > MOST_TYPES:
            yield 1, f"a deck has at most {MOST_TYPES} types, jokers too", "search.ranks"
        if design.dealt and len(design.dealt) != players:
            cause = f"dealt has an entry for each of {len(design.dealt)} seats"
            yield abs(len(design.dealt) - players), cause, "search.players"
        for seat, (sure, share) in enumerate(zip(design.dealt, design.shares, strict=False), 1):
            if sum(sure) > share:
                cause = f"seat {seat} is dealt {sum(sure)} cards for certain, of only {share}"
                yield (sum(sure) - share) * players, cause, "design.dealt"

    def check_feasible(self) -> None:
        self._check_knobs()
        if self.deck_sizes is not None and not self.deck_sizes:
            raise no_design(
                f"its range is empty, and it is {self.start.cards} now", "search.deck_size"
            )
        for _, cause, key in self._breaches(first_allowed(self)):
            if self.tables.budget:  # it is to blame only if the other limits allow a design
                unlimited = self.with_tables(budget=Budget())
                unlimited.check_feasible()
                _, cause, key = next(self._breaches(first_allowed(unlimited)), (0, cause, key))
            raise no_design(cause, key)

    def looser_limits(self) -> Sequence[LooserLimit]:
        return list(self._looser_limits())

    def _read_prices(self, table: TomlTable) -> dict[str, float]:
        defaults = {"counts": CARD_PRICE} | ({} if self.start.ranked else {"beats": MATCHUP_PRICE})
        defaults |= dict.fromkeys(["war_size", "players", *CHOICES], STEP_PRICE)
        house_rules = ["hand_sizes", *(["jokers", "upsets"] if self.start.ranked else [])]
        return read_prices(table, defaults, [*self._count_keys, *house_rules])

    def _price(self, key: str, prices: Mapping[str, float]) -> float:
        if key == "jokers":
            return prices.get(key, prices["counts"])
        # `ranks` and `copies` cost the cards that they move; alone, that is about this a step.
        cards = {"ranks": max(self.start.counts), "copies": len(self.start.types)}.get(key)
        return cards * prices["counts"] if cards else super()._price(key, prices)

    def _knob(self, key: str, limit: Limit) -> Knob:
        setting, types = self.settings[key], tuple(self.start.counts_but_jokers)
        if isinstance(setting, WarSize):
            return super()._knob(key, setting.allowed(self.start, limit))
        if isinstance(limit, Span) and setting.groups:
            # An end that is left out makes room for the one that is given.
            least, most = (end if isinstance(end, int) else 1 for end in (limit.min, limit.max))
            largest = min(2 * max(*self.start.counts, least), MOST_CARDS)
            limit = limit.within(Span(min(1, setting.current, most), largest))
        knob = super()._knob(key, limit)
        if key == "ranks" and types != rank_names(len(types)):  # further ranks would have no names
            named = knob.values[: sum(int(ranks) <= len(types) for ranks in knob.values)]
            return number_knob(key, named, len(types), self._price(key, self.prices))
        return knob

    def _read_deck_sizes(self) -> Sequence[Any] | None:
        """A limit on the counts and no setting, so its steps need not include today's size."""
        size = Setting(self.start.cards, int, 0, MOST_CARDS, usual=Span(max=MOST_CARDS))
        size = replace(size, priced_by_the_card=True)
        entry = {"deck_size": self.tables.limits.get("deck_size", False)}
        for key, limit in read_limits(entry, {"deck_size": size}).items():
            return knob_of(key, size, limit, 0, Grid.STEPS_FROM_CURRENT).values
        return None

    def _read_matchups(self) -> MatchupLimits | None:
        entry, fixed = self.tables.limits.get("beats", False), self.tables.fixed
        limits = None if entry is False else MatchupLimits.read(self.start, entry, fixed)
        return None if "beats" in fixed else limits

    @cached_property
    def _pairs_by_key(self) -> dict[str, tuple[int, int]]:
        pairs = combinations(range(0 if self.start.ranked else len(self.start.types)), 2)
        return {changes.matchup_key(self.start, *pair): pair for pair in pairs}

    @cached_property
    def _upsets_by_key(self) -> dict[str, Upset]:
        ranks = [*self.start.counts_but_jokers, JOKER] if self.start.ranked else []
        return {changes.upset_key(upset): upset for upset in permutations(ranks, 2)}

    def _pair_knob(self, pair: Pair) -> Knob:
        choices = [self._result_in_words(pair.first, pair.second, each) for each in pair.results]
        name = changes.matchup_key(self.start, pair.first, pair.second)
        return self._with_hold(choice_knob(name, choices, choices[0], self.prices["beats"]))

    def _result_in_words(self, first: int, second: int, result: int) -> str:
        return f"{self.start.types[first if result > 0 else second]} wins" if result else TIE

    def _can_be(self, key: str, value: Value) -> bool:
        return (self.restacks and key.startswith("counts.")) or super()._can_be(key, value)

    def _true_to_its_name(self, kind: FixKind) -> bool:
        """Limits that force a rule to change, or cards to go in, rule some kinds out."""
        if kind.sparing:
            return True
        largest = self.design(tuple(allowed[-1] for allowed in kind.allowed))
        allowed = {ChangeKind.TAKE_OUT}
        if kind.name == COUNTS_ONLY:
            allowed.add(ChangeKind.PUT_IN)
        return all(change.kind in allowed for change in self.changes(largest))

    def _breaches(self, point: Point) -> Iterator[Breach]:
        design = self.design(point)
        yield from super()._breaches(point)
        yield from self.size_breaches(design)
        if self.restacks or self.changes_matchups_by_rule:  # then one knob can move another's key
            for key, value in self.tables.held.items():
                if self.value_in(design, key) != value:
                    yield 1, "it would have to move", f"held.{key}"
        if self.start.dealt or self.tables.fixed:
            yield from self._lost_cards(design)
        if self.matchups:
            edits = sum(map(bool, point[len(self.counted) : self.first_rule]))
            yield from self.matchups.breaches(design, edits, self.counts_allowed)
        elif not design.decisive_share and self.start.decisive_share:
            # Types that only tie count as fair, which is no reason to leave nothing else.
            yield 1, "every turn would be a tie", "search.counts"

    def _lost_cards(self, design: WarDesign) -> Iterator[Breach]:
        """Cards that are dealt for certain, or whose count is fixed, must stay in the deck."""
        start, counts = self.start, dict(zip(design.types, design.counts, strict=True))
        for kind, name in enumerate(start.types):
            dealt = sum(hand[kind] for hand in start.dealt)
            needed = start.counts[kind] if f"counts.{name}" in self.tables.fixed else dealt
            if (lost := needed - counts.get(name, 0)) > 0:
                yield lost, f"the deck must keep {needed} of {name}", "search.counts"
        if "upsets" in self.tables.fixed:
            for name in sorted({name for upset in start.upsets for name in upset} - counts.keys()):
                yield 1, f"the deck must keep {name}, which an upset names", "design.upsets"

    def _looser_limits(self) -> Iterator[LooserLimit]:
        start, fixed = self.start, {*self.tables.fixed, *self.tables.held}
        by_ranks = start.ranked and not self.counted
        if self.deck_sizes is not None:
            yield LooserLimit("deck_size", "Allow any deck size", {"deck_size": None})
        if "counts" not in fixed:
            counts = [*start.counts, *(n for k in self.counted for n in self.counts_allowed(k))]
            if by_ranks:
                most = min(2 * max(self.allowed("copies")), MOST_CARDS)
                wider = _wider("copies", "{} copies of each rank", 1, most)
            else:
                most = min(2 * max(counts), MOST_CARDS)
                wider = _wider("counts", "{} cards of each type", min(1, *counts), most)
            yield replace(wider, entries=dict.fromkeys(self._count_keys) | dict(wider.entries))
        if by_ranks and not self.is_fixed("ranks"):
            yield _wider("ranks", "{} ranks", 2, min(2 * max(self.allowed("ranks")), MOST_TYPES))
        if self.matchups:
            yield from self.matchups.looser()
        elif not start.ranked and "beats" not in fixed:
            yield LooserLimit("beats", "Allow adding and removing matchups", {"beats": True})
        sizes = [size for size in self.allowed("war_size") if size != BY_RANK]
        most = max([USUAL_WAR_SIZE, *sizes])
        if "war_size" not in fixed and len(sizes) <= most:
            yield _wider("war_size", "a war size of {}", 0, most)
        if "pickup" not in fixed and len(self.allowed("pickup")) < len(Pickup):
            yield LooserLimit("pickup", "Allow any pickup", {"pickup": True})


def _settings(design: WarDesign) -> dict[str, Setting]:
    def number(current: int, low: int, high: int, usual: int, **rest: Any) -> Setting:
        return Setting(current, int, low, high, usual=Span(max=min(usual, high)), **rest)

    settings = {
        f"counts.{name}": Setting(
            count, int, 0, MOST_CARDS, priced_by_the_card=True, groups=("counts",)
        )
        for name, count in design.counts_but_jokers.items()
    }
    if design.ranked:
        ranks, copies = len(settings), max(design.counts_but_jokers.values())
        settings["ranks"] = number(ranks, 1, MOST_TYPES, ranks, priced_by_the_card=True)
        settings["copies"] = number(copies, 1, MOST_CARDS, 2 * copies, priced_by_the_card=True)
    if design.ranked and JOKER not in design.counts_but_jokers:
        usual = max(USUAL_JOKERS, 2 * design.jokers)
        settings["jokers"] = number(design.jokers, 0, MOST_CARDS, usual, priced_by_the_card=True)
    size = design.war_size
    usual = max(0 if size == BY_RANK else size, USUAL_WAR_SIZE)
    settings["war_size"] = WarSize(size, int, 0, MOST_WAR_SIZE, usual=Span(max=usual))
    settings["players"] = number(design.players, 2, MOST_PLAYERS, MOST_PLAYERS)
    for key, choices in CHOICES.items():
        settings[key] = Setting(str(getattr(design, key)), str, choices=tuple(map(str, choices)))
    return settings


def _wider(key: str, what: str, low: int, high: int) -> LooserLimit:
    text = "Allow " + what.format(f"{low} to {high}")
    return LooserLimit(key, text, {key: {"min": low, "max": high}})


def _top_ranks(design: WarDesign, ranks: int | None, copies: int | None) -> dict[str, int]:
    """The counts of the design's top `ranks` ranks, with `copies` of each."""
    counts = design.counts_but_jokers
    ranks = ranks or len(counts)
    names = list(counts)[-ranks:] if ranks <= len(counts) else rank_names(ranks)
    return {name: copies or counts.get(name, max(counts.values())) for name in names}

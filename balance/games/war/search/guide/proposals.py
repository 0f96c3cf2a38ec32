"""The guide: it picks the rules for a trial, and anneals the counts and matchups under them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from balance.base.tables import TomlTable
from balance.games.war.design import MOST_CARDS
from balance.games.war.search.guide.annealing import Aims, Floats, Integers, Knobs, Walk, anneal
from balance.games.war.search.guide.fairness import matchup_bands
from balance.games.war.search.guide.layout import KnobLayout
from balance.games.war.search.guide.trends import CARDS, Trends
from balance.games.war.search.space import WarSpace
from balance.kernels.compiling import compile_aside
from balance.kernels.hashing import Hashes
from balance.space.knobs import FixKind, Point
from balance.space.moves import home, nudged
from balance.stats.intervals import Estimate
from balance.stats.targets import Target, Verdict

EXACT = ("matchup_gap", "matchup_win_rate")
STEPS_A_MATCHUP = 250
FEWEST_STEPS, MOST_STEPS = 6_000, 90_000
LOOSE_WEIGHT, FIRM_WEIGHT, LAST_WEIGHT = 0.8, 2.0, 3.0
PRESSING_CHANCE, MOST_PRESSING = 0.2, 20
EDIT_DISCOUNTS = (0.25, 0.6)  # the least and the most, as shares of an edit's price
CEILING_CHANCE, HEADROOM = 0.75, 3.5  # in cards, over the dearest leader
GRAINS = (1, 1, 2, 3)

# A holder win rate is off by a few times (cards it beats − cards that beat it) ÷ deck size².
# The larger factors leave room for the interval too.
HOLDER_FACTORS = (2.0, 16.0)


@dataclass
class _Rules:
    """What is known under one setting of the rule knobs."""

    trends: Trends
    size_breaches: Floats
    tried: Hashes  # sorted


class WarGuide:
    def __init__(
        self, space: WarSpace, targets: Sequence[Target], conditions: Mapping[str, TomlTable]
    ) -> None:
        self._space, self._layout = space, KnobLayout(space)
        self._targets, self._conditions = targets, conditions
        names = [space.start.types[kind] for kind in self._layout.order]
        self._win_rates = np.array(matchup_bands(names, targets), float)
        self._simulated = [each for each in targets if each.metric.family not in EXACT]
        holder_gaps = [each.top for each in targets if each.metric.family == "holder_gap"]
        self._most_holder_gap = min(holder_gaps, default=math.inf)
        self._has_a_winner = space.start.decisive_share > 0
        self._rules: dict[Point, _Rules] = {}
        self._possible_fixes: set[Point] = set()
        steps = STEPS_A_MATCHUP * len(space.start.types) ** 2
        self._steps = min(max(steps, FEWEST_STEPS), MOST_STEPS)

    @property
    def unmodelled(self) -> Sequence[int]:
        rules = range(self._space.first_rule, len(self._space.knobs))
        return [which for which in rules if self._space.knobs[which].name != "war_size"]

    def get_ready(self) -> None:
        start = home(self._space.knobs)
        knobs = self._layout.knobs(FixKind.cheapest(self._space.knobs))
        aims, deck = self._aims(start, 0, Random(0)), self._layout.deck(start, knobs)
        tried, walk = self._under_rules_of(start).tried, Walk(0, 0.0, 0.0, 0.0, 0.0)
        compile_aside(anneal, knobs, aims, deck, tried, deck.point, walk, np.uint64(0))

    def learn(self, point: Point, estimates: Mapping[str, Estimate]) -> None:
        rules, key = self._under_rules_of(point), self._layout.hash(point)
        rules.tried = np.insert(rules.tried, np.searchsorted(rules.tried, key), key)
        design = self._space.design(point)
        rules.trends.learn(design.cards, design.decisive_share, estimates)
        if all(
            each.metric in estimates and each.verdict(estimates[each.metric]) is not Verdict.MISSED
            for each in self._targets
        ):
            self._possible_fixes.add(point)

    def propose(self, kind: FixKind, leaders: Sequence[Point], rng: Random) -> Point | None:
        knobs = self._layout.knobs(kind, self._grain(leaders, rng))
        if not _can_move(knobs):
            knobs = self._layout.knobs(kind)
        if not _can_move(knobs):
            return None
        start = kind.nearest(home(self._space.knobs))
        weight = LOOSE_WEIGHT
        if leaders and rng.random() < 0.5:
            start, weight = rng.choice(leaders), rng.uniform(LOOSE_WEIGHT, FIRM_WEIGHT)
        start = self._with_rules_drawn(start, kind, leaders, rng)
        rules, deck = self._under_rules_of(start), self._layout.deck(start, knobs)
        if self._space.overspends(self._point(deck.point, start)):  # as a grain can make it
            knobs = self._layout.knobs(kind)
            deck = self._layout.deck(start, knobs)
        aims = self._aims(start, self._most_edits(kind, leaders, rng), rng)
        # A cheap design that is nearly fair can hold the walk, unless it is pressed harder.
        pressing = MOST_PRESSING ** rng.random() if rng.random() < PRESSING_CHANCE else 1
        most_cost = self._most_cost(start, kind, leaders, rng)
        edit_price = self._space.prices.get("beats", 0) / self._layout.unit_price
        discount = 0.0 if kind.sparing else edit_price * rng.uniform(*EDIT_DISCOUNTS)
        walk = Walk(self._steps, weight, LAST_WEIGHT * pressing, most_cost, discount)
        best, seed = deck.point.copy(), np.uint64(rng.getrandbits(64))
        if not anneal(knobs, aims, deck, rules.tried, best, walk, seed):
            return None
        return self._point(best, start)

    def _point(self, indices: Integers, ruled_as: Point) -> Point:
        return self._layout.point(indices) + ruled_as[self._space.first_rule :]

    def _spent_on_rules(self, point: Point) -> tuple[int, float]:
        first = self._space.first_rule
        rules = list(zip(self._space.knobs[first:], point[first:], strict=True))
        changes = sum(knob.is_change(index) for knob, index in rules)
        return changes, sum(knob.costs[index] for knob, index in rules)

    def _grain(self, leaders: Sequence[Point], rng: Random) -> int:
        """Wins and losses cancel far more often when all counts share a factor.

        Each leader votes for the factor that its counts have.
        """
        counted = self._space.knobs[: len(self._space.counted)]
        grains = list(GRAINS)
        for leader in leaders:
            counts = [int(knob.values[at]) for knob, at in zip(counted, leader, strict=False)]
            grains.append(max(each for each in GRAINS if not math.gcd(*counts) % each))
        return rng.choice(grains)

    def _most_cost(
        self, start: Point, kind: FixKind, leaders: Sequence[Point], rng: Random
    ) -> float:
        """Once the leaders may all be fixes, most walks keep out of the many dearer ones."""
        fixed = leaders and self._possible_fixes.issuperset(leaders)
        if not fixed or kind.sparing or rng.random() > CEILING_CHANCE:
            return math.inf
        left = max(map(self._space.cost, leaders)) - self._spent_on_rules(start)[1]
        return max(left, 0) / self._layout.unit_price + HEADROOM

    def _with_rules_drawn(
        self, point: Point, kind: FixKind, leaders: Sequence[Point], rng: Random
    ) -> Point:
        """Mostly a leader's rules; otherwise the starting ones, or a step from either."""
        first = self._space.first_rule
        source = kind.nearest(home(self._space.knobs))
        if leaders and rng.random() < 0.7:
            source = rng.choice(leaders)
        point = kind.nearest(point[:first] + source[first:])
        held = [range(index, index + 1) for index in point[:first]]
        rules_only = replace(kind, allowed=[*held, *kind.allowed[first:]])
        if rules_only.free and rng.random() < 0.3:
            return nudged(point, self._space.knobs, rules_only, rng)
        return point

    def _most_edits(self, kind: FixKind, leaders: Sequence[Point], rng: Random) -> int:
        """Where edits are to be spared, try for fewer than the leader has, or for a cheaper tie."""
        limits = self._space.matchups
        most = len(self._space.pairs)
        if limits and limits.max_edits is not None:
            most = min(most, limits.max_edits)
        if kind.sparing and leaders:
            most = min(most, max(0, kind.unspared(leaders[0]) - rng.randrange(2)))
        return most

    def _aims(self, start: Point, most_edits: int, rng: Random) -> Aims:
        rules = self._under_rules_of(start)
        changes, cost = self._space.tables.budget.left_after(*self._spent_on_rules(start))
        factor = math.exp(rng.uniform(*map(math.log, HOLDER_FACTORS)))
        return Aims(
            self._win_rates,
            self._most_holder_gap / factor * CARDS**2,
            *rules.trends.drawn(rng),
            rules.size_breaches,
            most_edits,
            float(changes),
            cost / self._layout.unit_price,
            needs_a_winner=self._has_a_winner,
            needs_rivals=self._space.matchups is not None,
        )

    def _under_rules_of(self, point: Point) -> _Rules:
        space = self._space
        setting = point[space.first_rule :]
        if setting not in self._rules:
            design = space.design(home(space.knobs)[: space.first_rule] + setting)
            breaches = np.zeros(MOST_CARDS + 1)
            for cards in self._layout.sizes:
                sized = replace(design, counts=(cards,))
                breaches[cards] = sum(amount for amount, *_ in space.size_breaches(sized))
            trends = Trends(
                replace(design, counts=space.start.counts), self._simulated, self._conditions
            )
            self._rules[setting] = _Rules(trends, breaches, np.empty(0, np.uint64))
        return self._rules[setting]


def _can_move(knobs: Knobs) -> bool:
    return bool(len(knobs.free_counts) or len(knobs.free_pairs))

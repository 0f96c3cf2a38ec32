"""Rosters of four to eight fighters, in which every pairing must lie between 45% and 55%.

The next blow is a fighter's with a chance in proportion to speed. It takes from 1 to `damage` hit
points, all equally likely; armour stops 1 of them, but never the last.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from balance.experiment.model import Experiment
from balance.stats.targets import Target
from benchmarks.suite.exact_game import exact_experiment, number
from benchmarks.suite.puzzle import HIGHEST_COST, MARGIN, Puzzle, first_worth_solving, is_inside

NAMES = ("Knight", "Rogue", "Mage", "Ogre", "Archer", "Monk", "Pirate", "Witch")
FEWEST_FIGHTERS, GAMES = 4, 6_000
BAND = {"min": 0.45, "max": 0.55}
RANGES = {"hp": (10, 48), "damage": (3, 12), "speed": (1, 9)}
PRICES = {"hp": 1, "damage": 2, "speed": 2}
MOST_HP, MOST_DAMAGE = RANGES["hp"][1], RANGES["damage"][1]

Ranges = Mapping[str, tuple[int, int]]


class Fighter(NamedTuple):
    hp: int
    damage: int
    speed: int
    armour: int


def duels(seed: int) -> Puzzle:
    size = FEWEST_FIGHTERS + seed % (len(NAMES) - FEWEST_FIGHTERS + 1)
    return first_worth_solving(f"duels {seed}", lambda rng: solved(_roster(rng, size)))


def solved(roster: Sequence[Fighter], ranges: Ranges = RANGES) -> Puzzle | None:
    """None if no fix costs `HIGHEST_COST` or less."""
    experiment = _experiment(roster, ranges)
    games = experiment.game.workload(experiment.design).most_games
    search = _BranchAndBound([_Builds.of(each, ranges) for each in roster], games)
    if (fixed := search.cheapest()) is None:
        return None
    values = {
        f"{stat}.{name}": getattr(fighter, stat)
        for name, fighter in zip(NAMES, fixed, strict=False)
        for stat in ranges
    }
    return Puzzle(experiment, experiment.design.changed(values), sum(map(_cost, roster, fixed)))


@lru_cache(maxsize=10_000)
def win_chance(first: Fighter, second: Fighter) -> float:
    needs = _blows_needed()[second.armour, first.damage, second.hp]
    survives = _blows_needed()[first.armour, second.damage, first.hp]
    return min(1.0, float(needs @ _race(first.speed, second.speed) @ survives))


def _roster(rng: Random, size: int) -> list[Fighter]:
    """As a designer would guess it: hit points make up for a weak attack, but only roughly."""
    strength, error, roster = rng.uniform(350, 600), rng.uniform(0.3, 0.9), []
    while len(roster) < size:
        damage, speed = rng.randint(4, 11), rng.randint(2, 8)
        hp = round(strength * rng.lognormvariate(0, error) / (speed * (damage + 1) / 2))
        if 12 <= hp <= 46:
            roster.append(Fighter(hp, damage, speed, int(rng.random() < 0.2)))
    return roster


def _experiment(roster: Sequence[Fighter], ranges: Ranges) -> Experiment:
    named = dict(zip(NAMES, roster, strict=False))
    pairings = {f"{a}_{b}_rate".lower(): (a, b) for a, b in combinations(named, 2)}

    def formula(settings: Mapping[str, Any]) -> dict[str, float]:
        now = {
            name: fighter._replace(**{stat: settings[f"{stat}.{name}"] for stat in ranges})
            for name, fighter in named.items()
        }
        return {figure: win_chance(now[a], now[b]) for figure, (a, b) in pairings.items()}

    settings = {
        stat: {name: number(getattr(named[name], stat), *ends, PRICES[stat]) for name in named}
        for stat, ends in ranges.items()
    }
    title = f"{len(roster)} fighters"
    return exact_experiment(title, settings, formula, dict.fromkeys(pairings, BAND), GAMES)


def _cost(old: Fighter, new: Fighter) -> int:
    return sum(PRICES[stat] * abs(getattr(old, stat) - getattr(new, stat)) for stat in PRICES)


@cache
def _blows_needed() -> NDArray[np.float64]:
    """By armour, damage, hit points and n: the chance that blow n + 1 is the one that wins."""
    chances = np.zeros((2, MOST_DAMAGE + 1, MOST_HP + 1, MOST_HP))
    for armour, damage, hp in product(range(2), range(1, MOST_DAMAGE + 1), range(1, MOST_HP + 1)):
        by_hp = chances[armour, damage]
        for roll in range(1, damage + 1):
            left = hp - max(1, roll - armour)
            if left > 0:
                by_hp[hp, 1:] += by_hp[left, :-1] / damage
            else:
                by_hp[hp, 0] += 1 / damage
    return chances


@cache
def _race(speed: int, other_speed: int) -> NDArray[np.float64]:
    """By i and j: the chance of landing i + 1 blows before the other fighter lands j + 1."""
    blows = np.arange(1, MOST_HP + 1)
    return betainc(blows[:, None], blows, speed / (speed + other_speed))


@cache
def _even_pairings(games: int) -> NDArray[np.bool_]:
    """By both speeds, the blows that the first fighter needs, and those that the second needs."""
    blows, speeds = _blows_needed().reshape(-1, MOST_HP), range(1, RANGES["speed"][1] + 1)
    even = np.zeros((speeds.stop, speeds.stop, len(blows), len(blows)), bool)
    real = np.flatnonzero(blows.any(axis=1))
    band, cells = Target("pairing_rate", **BAND), np.ix_(real, real)
    for speed, other in product(speeds, repeat=2):
        if speed <= other:
            chances = blows[real] @ _race(speed, other) @ blows[real].T
            even[speed, other][cells] = is_inside(band, chances, games, MARGIN)
            even[other, speed] = even[speed, other].T
    return even


@dataclass(frozen=True)
class _Builds:
    """All that one fighter may become, cheapest first. A set of them is the bits of an integer."""

    fighters: Sequence[Fighter]
    costs: Sequence[int]
    columns: Fighter  # of arrays

    @classmethod
    def of(cls, start: Fighter, ranges: Ranges) -> "_Builds":
        stats = product(*(range(low, high + 1) for low, high in ranges.values()))
        builds = (Fighter(*each, start.armour) for each in stats)
        costs, fighters = zip(*sorted((_cost(start, each), each) for each in builds), strict=True)
        return cls(fighters, costs, Fighter(*np.array(fighters).T))

    def even_with(self, rival: Fighter, games: int) -> int:
        shape, own = _blows_needed().shape[:-1], self.columns
        needs = np.ravel_multi_index((own.armour, rival.damage, own.hp), shape)
        survives = np.ravel_multi_index((rival.armour, own.damage, rival.hp), shape)
        even = _even_pairings(games)[rival.speed, own.speed, needs, survives]
        return int.from_bytes(np.packbits(even, bitorder="little").tobytes(), "little")


class _BranchAndBound:
    """Settles one fighter at a time. The bound adds the others' cheapest builds that still fit."""

    def __init__(self, builds: Sequence[_Builds], games: int) -> None:
        self._builds = builds
        self._even_with = cache(lambda who, rival: builds[who].even_with(rival, games))

    def cheapest(self) -> list[Fighter] | None:
        everything = {who: (1 << len(each.costs)) - 1 for who, each in enumerate(self._builds)}
        for budget in range(HIGHEST_COST + 1):
            if (found := self._within(budget, everything)) is not None:
                return [found[who] for who in everything]
        return None

    def _within(self, budget: int, unsettled: Mapping[int, int]) -> dict[int, Fighter] | None:
        if not unsettled:
            return {}
        if not all(unsettled.values()):
            return None
        least = {who: self._builds[who].costs[_lowest_bit(bits)] for who, bits in unsettled.items()}
        who = max(least, key=least.__getitem__)
        builds, bits = self._builds[who], unsettled[who]
        affordable = budget - sum(least.values()) + least[who]
        while bits and builds.costs[at := _lowest_bit(bits)] <= affordable:
            fighter = builds.fighters[at]
            rest = {
                other: left & self._even_with(other, fighter)
                for other, left in unsettled.items()
                if other != who
            }
            if (found := self._within(budget - builds.costs[at], rest)) is not None:
                return {who: fighter, **found}
            bits &= bits - 1
        return None


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1

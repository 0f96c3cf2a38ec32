"""The search for plans, by a Gaussian evolution strategy (Salimans and others, 2017) in lanes.

1. One lane is free. Each other lane is built on an option that the network takes little of, and at
   first must take a lot. Some cards pay only in bulk, which no small step would show.
2. In each generation, every seat of every game plays its own random variation on one lane's plan.
3. Each gene steps towards the variations that did well, by the evidence of the games in which its
   option was offered. The lanes learn most things together, such as how to play a card.
4. The worst lanes are dropped, until the free one and one other are left, which then go their own
   ways. Their plans are the means of their last generations.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.players.duels import UNFINISHED_PAYOFF, Entrant, Referee
from balance.players.plans.genes import CAP, FIRST, IS_IN, NOW_AND_THEN, PRIORITY, Genes, Genome
from balance.players.plans.habits import Habits, Sitting, sittings_of
from balance.players.plans.plan import NO_CAP, Plan, Wish, options_by_name
from balance.table.table import choices_and_draws, choices_made

FREE = -1  # in place of the option that a lane is built on
MOST_LANES = 24
A_LOT = 0.25  # of a seat's picks
# Points in the search's progress.
DROPPING, BUILT_IN_UNTIL, AVERAGE_FROM = (0.07, 0.45), 0.5, 0.7
STEP, OWN_STEP = 0.6, 0.3  # in spreads, for each standard error of evidence
LAST_STEP, LAST_SPREAD = 0.7, 0.75  # as shares of the first
MEMORY = 0.6  # of a lane's results, from one generation to the next
MARGIN_CREDIT = 0.2  # of a win, for each standard deviation in the standings
DRAGS_ON = 3  # times the usual length
SELDOM = 0.05  # of games


class Evidence(NamedTuple):
    """What some games showed, by lane."""

    slopes: Genes  # each gene's variation times the result, summed
    counts: Genes  # of the seats for which that gene mattered
    results: NDArray[np.float64]  # their sum, and their number


@dataclass(frozen=True)
class Population:
    genome: Genome
    game_length: float  # in choices
    built_on: NDArray[np.int_]  # by lane
    lanes: Genes
    results: NDArray[np.float64]  # as in `Evidence`, but fading
    first_lanes: int
    recent: Sequence[Genes] = ()  # the lanes of each generation that is to be averaged

    @classmethod
    def of(cls, habits: Habits, game_length: float) -> "Population":
        genome = Genome.of(habits)
        a_lot, games = A_LOT * genome.picks, len(habits.usual)
        offers = {name: len(habits.offers[name]) / games for name in habits.kinds[0]}
        names = [n for n in offers if habits.copies(n) < a_lot / 2 and offers[n] >= a_lot]
        names = sorted(names, key=offers.__getitem__, reverse=True)[:MOST_LANES]
        built_on = np.array([FREE, *map(genome.names.index, names)])
        lanes, results = np.array([genome.start] * len(built_on)), np.zeros((len(built_on), 2))
        return cls(genome, game_length, built_on, lanes, results, len(lanes))

    def tried(
        self,
        referee: Referee,
        entrant: Callable[[Plan], Entrant],
        choices: float,
        games: float,
        progress: float,
    ) -> Evidence:
        """Play about that many choices or that many games, whichever come first."""
        genome, seats, rng = self.genome, referee.rules.seats, referee.rng
        noise = np.random.Generator(np.random.PCG64(rng.getrandbits(64)))
        spreads, places = self._spreads(progress), {n: at for at, n in enumerate(genome.names)}
        sides = seats if referee.payoffs.has_rivals else 1  # a team has one plan
        lanes, variations, mattered, endings = list[Any](), [], [], []
        while referee.choices < choices and len(lanes) < games:
            own = noise.integers(len(self.lanes), size=sides)
            strays = noise.standard_normal((sides, *spreads.shape))
            genes = self._built_in(self.lanes[own] + spreads * strays, own, progress)
            entrants = [entrant(genome.plan(each)) for each in genes] * (seats // sides)
            table, ends = referee.play(entrants, rng.getrandbits(64))
            referee.choices += len(places) // 4  # for the time that making plans takes
            offered = np.ones((sides, len(spreads)), bool)
            offered[:, : len(places)] = False
            for seat, options in {each[:2] for each in choices_and_draws(table)[0]}:
                known = places.keys() & options_by_name(options)
                offered[(seat - 1) % sides, [places[name] for name in known]] = True
            is_level = len({each.payoff for each in ends}) == 1 and ends[0].payoff < 1
            drags_on = is_level and choices_made(table) > DRAGS_ON * self.game_length
            for payoff, margin in ends[:sides]:
                endings.append((UNFINISHED_PAYOFF if drags_on else payoff, margin or 0))
            strays[..., IS_IN] = genes[..., IS_IN] > 0
            lanes.append(own)
            variations.append(strays)
            mattered.append(offered)
        payoffs, margins = np.array(endings).T
        results = (payoffs + MARGIN_CREDIT * margins / (margins.std() or 1)).reshape(-1, sides)
        results -= results.mean(axis=0)  # or the luck of the seat would count
        return self._evidence(*map(np.concatenate, (lanes, variations, mattered, results)))

    def moved(self, parts: Sequence[Evidence], progress: float) -> "Population":
        """The next generation."""
        slopes, counts, results = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
        slope, count = slopes.sum(axis=0), counts.sum(axis=0)
        together = STEP * _trusted(slope, count + 10)
        together = together + OWN_STEP * _trusted(
            slopes - slope * counts / (count + 1), counts + 50
        )
        is_main = np.arange(len(slope)) < self.genome.kinds.count(0)
        is_apart = is_main[:, None] & (progress >= DROPPING[1])
        steps = np.where(is_apart, STEP * _trusted(slopes, counts + 10), together)
        spreads = self._spreads(progress)
        lanes = self.lanes + (1 - (1 - LAST_STEP) * progress) * spreads * steps
        if progress < BUILT_IN_UNTIL:  # so that no option is given up before it is understood
            lanes[..., IS_IN] = np.maximum(lanes[..., IS_IN], NOW_AND_THEN * spreads[:, IS_IN])
        lanes = self._built_in(lanes, np.arange(len(lanes)), progress, by=0.1)
        results = MEMORY * self.results + results
        dropped = min(max((progress - DROPPING[0]) / (DROPPING[1] - DROPPING[0]), 0), 1)
        room = round(self.first_lanes ** (1 - dropped) * 2**dropped)
        form = np.where(self.built_on == FREE, np.inf, results[:, 0] / (results[:, 1] + 10))
        kept = np.sort(np.argsort(-form, kind="stable")[:room])
        recent = [*self.recent, lanes[kept]] if progress >= AVERAGE_FROM else []
        built_on, lanes, results = self.built_on[kept], lanes[kept], results[kept]
        return replace(self, built_on=built_on, lanes=lanes, results=results, recent=recent)

    def plans(self) -> list[Plan]:
        return list(map(self.genome.plan, np.mean(self.recent, axis=0)))

    def _spreads(self, progress: float) -> Genes:
        return self.genome.spreads * (1 - (1 - LAST_SPREAD) * progress)

    def _built_in(
        self, genes: Genes, lanes: NDArray[np.int_], progress: float, by: float = 1e-3
    ) -> Genes:
        """The genes, with a lot of each lane's own option put ahead of the staple."""
        genome = self.genome
        for own, at in zip(genes, self.built_on[lanes].tolist(), strict=True):
            if at != FREE and progress < BUILT_IN_UNTIL:
                own[at, PRIORITY] = max(own[at, PRIORITY], own[genome.staple, PRIORITY] + by)
                own[at, CAP], own[at, FIRST], own[at, IS_IN] = log(A_LOT * genome.picks), -0.18, 2
        return genes

    def _evidence(
        self, lanes: NDArray[np.int_], variations: Genes, offered: Genes, results: Genes
    ) -> Evidence:
        found = Evidence(*map(np.zeros_like, (self.lanes, self.lanes, self.results)))
        for lane in np.unique(lanes):
            strays, own = variations[lanes == lane], results[lanes == lane]
            is_in = strays[..., IS_IN].copy()
            share = is_in.mean(axis=0)
            strays[..., IS_IN] = (is_in - share) / np.sqrt(share * (1 - share) + 0.01)
            mattered = np.repeat(offered[lanes == lane, :, None], strays.shape[2], axis=2) * 1.0
            mattered[..., :IS_IN] *= is_in[..., None]
            count = found.counts[lane] = mattered.sum(axis=0)
            gains = (own - own.mean())[:, None, None] / (results.std() or 1) * mattered
            gains -= mattered * gains.sum(axis=0) / (count + 5)
            found.slopes[lane] = (gains * strays).sum(axis=0)
            found.results[lane] = own.sum(), len(own)
        return found


def _trusted(slope: Genes, count: Genes) -> Genes:
    """The evidence in standard errors, shrunk where it could well be luck."""
    errors = np.clip(slope / np.sqrt(count), -3, 3)
    trusted: Genes = errors * errors * errors / (errors * errors + 0.6)
    return trusted


def watched(referee: Referee, entrant: Entrant, choices: float) -> list[Sitting]:
    """Games of about that many choices in all, with one entrant in every seat."""
    end, seats, sittings = referee.choices + choices, referee.rules.seats, list[Sitting]()
    while referee.choices < end:
        table, _ = referee.play([entrant] * seats, referee.rng.getrandbits(64))
        sittings += sittings_of(choices_and_draws(table)[0], seats)
    return sittings


def tidied(plan: Plan, sittings: Sequence[Sitting]) -> Plan:
    """The plan without the wishes and the caps that hardly came into those games."""
    copies = [Counter(taken for _, taken in each) for each in sittings]

    def comes_to(name: str, times: int) -> bool:
        return sum(each[name] >= times for each in copies) >= SELDOM * len(copies)

    def plain(wish: Wish) -> Wish:
        return wish if comes_to(wish.name, wish.cap) else wish._replace(cap=NO_CAP)

    lists = (tuple(plain(e) for e in wishes if comes_to(e.name, 1)) for wishes in plan.lists)
    return Plan(tuple(filter(None, lists)))

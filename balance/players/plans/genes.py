"""Plans as numbers, so that evolution can move them.

Each name has four genes: its priority, the log of its cap, its first pick as a share of the usual
number, and whether it is in the plan at all. The kind of choice with the most offers uses all four.
The other kinds have only priorities, and a last row each, whose fourth gene leaves the whole kind
to the network.
"""

from dataclasses import dataclass
from math import log
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from balance.players.plans.habits import Habits
from balance.players.plans.plan import NO_CAP, Plan, Wish

Genes = NDArray[np.float64]

PRIORITY, CAP, FIRST, IS_IN = range(4)
# How far a trial plan strays. A priority starts as the share of its offers that are taken.
MAIN_SPREADS, OTHER_SPREADS, KIND_SPREADS = (0.28, 0.8, 0.09, 1), (0.22, 0, 0, 0), (0, 0, 0, 1)
ALWAYS, USUALLY, NOW_AND_THEN = 9.0, 1.5, -1.35  # in the plan, as spreads above nought
OFFERS_TO_JUDGE = 3  # in a game. With fewer, the network's habit says little
UNKNOWN, ABOVE_THE_STAPLE = 0.8, 0.15  # priorities: of such an option, and of one that it shuns
FEWEST_PICKS = 10


@dataclass(frozen=True)
class Genome:
    names: list[str]
    kinds: list[int]  # of each name; the main kind is 0
    picks: float  # of the main kind, in a seat's usual game
    staple: int  # the name that is taken most early on
    start: Genes
    spreads: Genes

    @classmethod
    def of(cls, habits: Habits) -> "Genome":
        """Genes that play much as the network does, and now and then try what it shuns."""
        main, *others = habits.kinds
        picks, free = max(sum(map(habits.copies, main)), FEWEST_PICKS), habits.forgoes_nothing()
        staple = max(main, key=lambda name: habits.copies(name, picks / 3))
        shunned = _habit(habits, staple, picks)[PRIORITY] + ABOVE_THE_STAPLE
        start = [_habit(habits, name, picks, shunned) for name in main]
        for name in (name for kind in others for name in kind):
            offers = habits.offers[name]
            refused = sum(not each.is_taken for each in offers) / (len(offers) + len(habits.usual))
            start.append((0.8 * free.get(name, 0) - refused / 2, log(NO_CAP), -1, ALWAYS))
        spreads = [MAIN_SPREADS] * len(main) + [OTHER_SPREADS] * (len(start) - len(main))
        return cls(
            [name for kind in habits.kinds for name in kind],
            [at for at, kind in enumerate(habits.kinds) for _ in kind],
            picks,
            main.index(staple),
            np.array(start + [(0, 0, 0, USUALLY)] * len(others), float),
            np.array(spreads + [KIND_SPREADS] * len(others), float),
        )

    def plan(self, genes: Genes) -> Plan:
        own, names, kinds = genes[: len(self.names)], self.names, self.kinds
        caps = np.rint(np.exp(np.clip(own[:, CAP], 0, log(NO_CAP)))).astype(int).tolist()
        firsts = np.rint(np.maximum(own[:, FIRST] * self.picks, 0) + 1).astype(int).tolist()
        order = np.argsort(-own[:, PRIORITY], kind="stable")
        lists: list[list[Wish]] = [[] for _ in range(kinds[-1] + 1)]
        for at in order[own[order, IS_IN] > 0].tolist():
            lists[kinds[at]].append(Wish(names[at], caps[at], firsts[at]))
        decided = [True, *(genes[len(names) :, IS_IN] > 0)]
        return Plan(
            tuple(tuple(e) if is_in else () for e, is_in in zip(lists, decided, strict=True))
        )


def _habit(
    habits: Habits, name: str, picks: float, shunned: float = 0
) -> tuple[float, float, float, float]:
    offers, games = habits.offers[name], len(habits.usual)
    taken = sorted(each.pick for each in offers if each.is_taken)
    if len(taken) < games / 2:
        if len(offers) < OFFERS_TO_JUDGE * games:
            return UNKNOWN, log(4 * picks), -1 / 4, ALWAYS
        return shunned, log(2), -MAIN_SPREADS[FIRST], NOW_AND_THEN
    first = taken[len(taken) // 8]
    if sum(each.pick < first for each in offers) < games:  # it is seldom offered any sooner
        first = -1
    cap = len(taken) / sum(each.is_taken and not each.copies for each in offers)
    rate = fmean(each.is_taken for each in offers if each.pick >= first and each.copies < cap)
    beyond = [each.is_taken for each in offers if each.copies >= cap]
    is_sated = bool(beyond) and fmean(beyond) <= rate / 2
    return rate, log(cap if is_sated else 2 * cap), (first - 2) / picks, ALWAYS

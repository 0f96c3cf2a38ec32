"""Playing probes within a budget, which counts the table's calls and never the clock."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

from balance.auditing import probing
from balance.auditing.records import DealResult, Outline, Probed
from balance.games.own.game import OwnGame
from balance.games.own.restricted import Probe
from balance.model.players import SEARCH
from balance.model.views import Figure
from balance.players.plans.plan import Plan
from balance.simulation.batches import Simulator
from balance.stats import metrics
from balance.stats.groups import allowing_for_groups, grouped
from balance.stats.intervals import Estimate
from balance.stats.streams import Stream
from balance.stats.tally import Ratio, Tally

PILOT, PILOT_WITH_SEARCH = 20, 4  # deals that show what a probe costs
BATCHES = 16
CALLS_TO_SET_UP = 20  # a game costs about as much as this many calls besides its own
REPLAYS_A_MISFIT = 2_000

_WIN_RATE = allowing_for_groups(metrics.share("win_rate", ""))
_SCORE = allowing_for_groups(metrics.share("score", ""))
_OUTSCORES = allowing_for_groups(metrics.share("outscores", ""))
_LEAD = allowing_for_groups(metrics.mean("lead", "", floor=-1))


def playouts_of(probe: Probe) -> int:
    kind, _, playouts = probe.player.partition(":")
    return int(playouts) if kind == SEARCH else 0


def batch_size(games: range) -> int:
    return math.ceil(len(games) / BATCHES)


def calls_in(outline: Outline, choices: float) -> float:
    """How many table calls a game with that many choices makes."""
    return CALLS_TO_SET_UP + outline.calls_a_game * (choices + 1) / (outline.choices_a_game + 1)


@dataclass
class Prober:
    """The deals that each probe has played on one stream."""

    simulator: Simulator
    game: OwnGame
    design: Any
    stream: Stream
    outline: Outline
    first: int = 0  # the index of each probe's first deal
    deals: dict[Probe, list[DealResult]] = field(default_factory=lambda: defaultdict(list))
    _tallies: dict[Probe, Tally] = field(default_factory=dict)

    def play(self, probes: Collection[Probe], most: int, calls: float, task: str) -> None:
        """Up to `most` deals each. They share the calls, and what one leaves goes to the rest."""
        pilot = PILOT_WITH_SEARCH if any(map(playouts_of, probes)) else PILOT
        self.play_up_to(dict.fromkeys(probes, min(pilot, most)), task)
        costs, wanted = {probe: self._calls_a_deal(probe) for probe in probes}, {}
        for done, probe in enumerate(sorted(probes, key=costs.__getitem__)):
            played, affordable = len(self.deals[probe]), calls / (len(probes) - done) / costs[probe]
            more = max(0, min(most - played, math.floor(affordable)))
            wanted[probe], calls = played + more, calls - more * costs[probe]
        self.play_up_to(wanted, task)

    def lead(self, probe: Probe, alpha: float) -> Estimate:
        return _LEAD.estimate(self._tally(probe), alpha)

    def score(self, probe: Probe, alpha: float) -> Estimate:
        """The win rate, in which a draw counts as an equal share of a win."""
        return _SCORE.estimate(self._tally(probe), alpha)

    def outscores(self, probe: Probe, alpha: float) -> Estimate:
        """The share of deals in which a team ends above the usual one. Level counts half."""
        return _OUTSCORES.estimate(self._tally(probe), alpha)

    def par(self, probe: Probe) -> float:
        """A seat's fair score, which is more than an equal share where teams win."""
        return fmean(each.par or 1 / self.outline.seats for each in self.deals[probe])

    def mean_lead(self, probe: Probe) -> float:
        return fmean(each.lead for each in self._telling(probe))

    def probed(self, probe: Probe, alpha: float) -> Probed:
        tally = self._tally(probe)
        win_rate, lead = (Figure.of(each.estimate(tally, alpha)) for each in (_WIN_RATE, _LEAD))
        return Probed(probe, tally.games, win_rate, lead)

    def best_plan(self) -> Plan:
        work = partial(probing.best_plan, self.game)
        (plan,) = self.simulator.each_batch(work, self.design, self.stream, range(1), None)
        return plan

    def play_up_to(self, wanted: Mapping[Probe, int], task: str) -> None:
        first = self.first
        plan = {at: range(first + len(self.deals[at]), first + wanted[at]) for at in wanted}
        plan = {probe: games for probe, games in plan.items() if games}
        if not plan:
            return
        games = range(min(each.start for each in plan.values()), first + max(wanted.values()))
        work, size = partial(probing.probe, self.game, plan), batch_size(games)
        for batch in self.simulator.each_batch(work, self.design, self.stream, games, task, size):
            for probe, deals in batch.items():
                self.deals[probe] += deals
                self._tallies.pop(probe, None)

    def _calls_a_deal(self, probe: Probe) -> float:
        deals, playouts, outline = self.deals[probe], playouts_of(probe), self.outline
        played = sum(calls_in(outline, each.choices) for each in deals if each.choices)
        imagined = sum(each.searches * playouts + each.misfits * REPLAYS_A_MISFIT for each in deals)
        return 1 + (played + imagined * calls_in(outline, outline.choices_a_game)) / len(deals)

    def _telling(self, probe: Probe) -> Sequence[DealResult]:
        """A ban tells nothing of a seat or a faction that is never offered the option."""
        roles = {each.role for each in self.deals[probe] if each.offered}
        return [each for each in self.deals[probe] if each.role in roles or not roles]

    def _tally(self, probe: Probe) -> Tally:
        if probe not in self._tallies:
            deals = self._telling(probe)
            scores = [each.won if each.counts else 1 / self.outline.seats for each in deals]

            def tally_of(places: Sequence[int]) -> Tally:
                win_rate = Ratio.of_pairs((deals[at].won, deals[at].counts) for at in places)
                lead = Ratio.of_pairs((deals[at].lead, 1) for at in places)
                score = Ratio.of_pairs((scores[at], 1) for at in places)
                outscores = Ratio.of_pairs((deals[at].outscores, 1) for at in places)
                parts = {"win_rate": win_rate, "lead": lead, "score": score, "outscores": outscores}
                return Tally(len(places), parts)

            self._tallies[probe] = grouped(tally_of, [each.group for each in deals])
        return self._tallies[probe]

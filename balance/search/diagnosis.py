"""When no design meets the targets: what stands in the way, and what relaxing it would buy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.base.errors import InputError
from balance.model.guide import Explains
from balance.search import parameters
from balance.search.confirmation import Confirmation, FreshGames
from balance.search.outcome import Fix, Relaxation, SearchOptions
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.study import run_trials
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.space.space import LooserLimit, Space
from balance.stats.streams import Purpose, Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target, Verdict

FEWEST_TRIALS, MOST_TRIALS = 40, 100  # of each short search
BUDGET = 1
LONGER = "Keep the limits, and run more trials of the guided sampler"


def obstacles(problem: Problem, nearest: Measurement) -> Sequence[str]:
    game = problem.simulator.game
    if not isinstance(game, Explains):
        return ()

    def sample(design: Any, batches: int) -> Tally:
        games = range(batches * problem.workload.batch_games)
        return problem.simulator.tally(design, Stream(problem.seed, Purpose.SEARCH), games)

    return game.obstacles(problem.space, problem.targets, nearest.estimates, sample)


@dataclass(frozen=True)
class WhatIf:
    """Short guided searches, each with one thing relaxed. What they find is confirmed."""

    problem: Problem
    trials: Sequence[Trial]
    fresh: FreshGames
    exhausted: bool

    def relaxations(self, nearest: Measurement, may_be_unlucky: bool) -> list[Relaxation]:
        """If a fix turns up within the limits, it was only the search that fell short."""
        if may_be_unlucky and (found := self._search(self.problem, LONGER)):
            return [Relaxation("trials", LONGER, found[1])]
        relaxations = list(self._without_each_target(nearest))
        if all(nearest.verdict(each) is not Verdict.MISSED for each in self.problem.targets):
            return relaxations  # it is games that are lacking, not room
        space = self.problem.space
        looser = space.looser_limits()
        helped = False
        for limit in [*looser, _all_at_once(looser)] if len(looser) > 1 else looser:
            if (helped and not limit.key) or (wider := self._loosened(limit)) is None:
                continue
            found = self._search(replace(self.problem, space=wider), limit.text)
            if found and _is_within(space, wider, found[0]):
                return [Relaxation("trials", LONGER, found[1])]
            helped |= found is not None
            key = f"search.{limit.key}".rstrip(".")
            relaxations.append(Relaxation(key, limit.text, found[1] if found else None))
        return relaxations

    def _without_each_target(self, nearest: Measurement) -> Iterator[Relaxation]:
        """Those that the nearest design misses, and those that alone stopped some trial."""
        targets = self.problem.targets
        played = [trial for trial in self.trials if trial.observed.games]
        for target in targets if len(targets) > 1 else ():
            forgiven = [_without_miss(each, target) for each in played if each.observed.miss]
            candidates = [each for each in forgiven if not each.observed.miss]
            if candidates or nearest.verdict(target) is not Verdict.MET:
                rest = replace(self.problem, targets=[each for each in targets if each != target])
                text = f"Drop the target on {target.metric}"
                found = self._search(rest, text, candidates)
                yield Relaxation(f"targets.{target.metric}", text, found[1] if found else None)

    def _loosened(self, limit: LooserLimit) -> Space[Any] | None:
        merged = {**self.problem.space.tables.limits, **limit.entries}
        limits = {key: entry for key, entry in merged.items() if entry is not None}
        try:
            space = self.problem.space.under(replace(self.problem.space.tables, limits=limits))
            space.check_feasible()
        except InputError:
            return None
        return space

    def _search(
        self, problem: Problem, task: str, known: Sequence[Trial] = ()
    ) -> tuple[Point, Fix] | None:
        budget = min(max(len(self.trials), FEWEST_TRIALS), MOST_TRIALS)
        options = SearchOptions(MOST_TRIALS if self.exhausted else budget, problem.seed)
        cheapest = FixKind.cheapest(problem.space.knobs)
        standings, _ = run_trials(problem, [cheapest], options, None, f"What if? {task}")
        trials = [*standings.trials, *(each for each in known if each.point not in standings.tried)]
        confirmation = Confirmation(problem, self.fresh)
        found = confirmation.winner(cheapest, trials, BUDGET)
        return found and (found[0].point, confirmation.fix(*found))


def _all_at_once(looser: Sequence[LooserLimit]) -> LooserLimit:
    entries = {key: entry for limit in looser for key, entry in limit.entries.items()}
    return LooserLimit("", "Loosen all of these limits at once", entries)


def _without_miss(trial: Trial, target: Target) -> Trial:
    misses = {name: miss for name, miss in trial.observed.misses.items() if name != target.metric}
    return replace(trial, observed=replace(trial.observed, misses=misses))


def _is_within(space: Space[Any], wider: Space[Any], point: Point) -> bool:
    """Whether a point of the wider space is a design of the first one too."""
    wanted = parameters.settings(wider.knobs, point)
    if any(wanted.get(knob.name) not in knob.values for knob in space.knobs):
        return False
    own = parameters.point_of(space.knobs, wanted)
    return not space.breaches(own) and space.design(own) == wider.design(point)

"""When no design meets the targets: what stands in the way, and what relaxing it would buy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.base.errors import InputError, UnplayableError
from balance.base.words import counted, listed
from balance.search.confirmation import Confirmation
from balance.search.evidence import FreshGames
from balance.search.lessons import judged_on
from balance.search.loosening import loosened, looser_limits
from balance.search.outcome import MORE_TRIALS, FailureKind, Relaxation, SearchOptions
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.study import run_trials
from balance.simulation.batches import Allowance
from balance.simulation.measurement import Measurement
from balance.space.budget import Budget
from balance.space.knobs import FixKind, Point
from balance.space.moves import carried
from balance.space.space import Space
from balance.stats.tally import Tally

# All what-if searches together, as shares of the run's own trials and of their games.
SHARE_OF_TRIALS, SHARE_OF_GAMES = 1 / 3, 2 / 3
# However short the run was: trials, and simulations' worth of games.
FEWEST_TRIALS, FEWEST_SIMULATIONS = 40, 8
SIMULATIONS_FOR_A_QUESTION = 3  # while they last: for a search, and two looks of a final
LONGER = "Keep the limits, and run more trials of the guided sampler"


def within(problem: Problem, games: Allowance) -> Problem:
    return replace(problem, simulator=replace(problem.simulator, allowance=games))


def obstacles(problem: Problem, nearest: Measurement) -> Sequence[str]:
    def sample(design: Any, batches: int) -> Tally:
        games = range(batches * problem.workload.batch_games)
        return problem.simulator.tally(design, problem.stream, games)

    try:
        return problem.simulator.game.obstacles(
            problem.space, problem.targets, nearest.estimates, sample
        )
    except UnplayableError:  # a Python player failed at an extreme that no trial need reach
        return ()


def budget_obstacles(budget: Budget, answers: Sequence[Relaxation]) -> Iterator[str]:
    for fix in (each.fix for each in answers if each.fix and each.key in budget.entries):
        for key in budget.exceeded_by(len(fix.changes), fix.cost):
            found = f"{counted(len(fix.changes), 'change')} at cost {fix.cost:,.10g}"
            yield f"{budget.as_written(key)} is in the way: every target is met with {found}."


@dataclass(frozen=True)
class Question:
    """One thing relaxed."""

    key: str
    text: str
    problem: Problem


class WhatIf:
    """Short guided searches from the run's trials, which share one budget of trials and games."""

    def __init__(self, problem: Problem, trials: Sequence[Trial], fresh: FreshGames) -> None:
        self._problem, self._trials, self._fresh = problem, trials, fresh
        played = sum(each.observed.games for each in trials)
        fewest_games = FEWEST_SIMULATIONS * problem.workload.default_games
        self._trials_left = max(int(SHARE_OF_TRIALS * len(trials)), FEWEST_TRIALS)
        self._games_left = max(int(SHARE_OF_GAMES * played), fewest_games)

    def relaxations(self, nearest: Measurement, may_be_unlucky: bool) -> Iterator[Relaxation]:
        """Try looser limits and targets. A fix within the limits shows the search fell short."""
        problem = self._problem
        if may_be_unlucky:  # a short search first gets as much again, with nothing relaxed
            longer = WhatIf(problem, self._trials, self._fresh)
            if (answer := longer._answer(Question(MORE_TRIALS, LONGER, problem), 1)).fix:
                yield answer
                return
        questions = list(self._without_each_target(nearest))
        if nearest.misses(problem.targets):  # otherwise it is games that are lacking, not room
            questions += self._with_each_limit_looser()
        helped = False
        if problem.space.tables.budget:  # the likeliest cause, so it has a search to itself
            yield (answer := self._without_a_budget())
            if answer.key == MORE_TRIALS:
                return
            helped = answer.fix is not None
        for done, question in enumerate(questions):
            if helped and question.key == "search":
                continue
            answer = self._answer(question, len(questions) - done)
            helped |= answer.fix is not None and question.key.startswith("search")
            yield answer
            if answer.key == MORE_TRIALS:
                return

    def _without_a_budget(self) -> Relaxation:
        own, space = self._problem, self._problem.space
        budget = space.tables.budget
        text = f"Lift {listed(list(map(budget.as_written, budget.entries)))}"
        unlimited = replace(own, space=space.with_tables(budget=Budget()))
        question = Question(next(iter(budget.entries)), text, unlimited)
        answer = WhatIf(own, self._trials, self._fresh)._answer(question, 1)
        exceeded = answer.fix and budget.exceeded_by(len(answer.fix.changes), answer.fix.cost)
        return replace(answer, key=exceeded[0]) if exceeded else answer

    def _without_each_target(self, nearest: Measurement) -> Iterator[Question]:
        """Drop in turn each target that the nearest design fails or that alone stopped a trial."""
        targets = self._problem.targets
        stopped = [each for each in self._trials if each.observed.games and each.observed.miss]
        missed_first = sorted(targets, key=lambda e: (not nearest.misses([e]), nearest.meets([e])))
        names = list(dict.fromkeys(each.metric.under("") for each in missed_first))
        if len(names) == 1:  # it can still be dropped under one condition
            names = [each.metric for each in missed_first]
        for name in names if len(names) > 1 else ():
            rest = [each for each in targets if not each.metric.is_meant_by(name)]
            alone = any(not judged_on(rest, each).observed.miss for each in stopped)
            if alone or not nearest.meets(each for each in targets if each not in rest):
                key, text = f"targets.{name}", f"Drop the target on {name}"
                yield Question(key, text, replace(self._problem, targets=rest))

    def _with_each_limit_looser(self) -> Iterator[Question]:
        space = self._problem.space
        for key, limit in looser_limits(space).items():
            try:
                wider = loosened(space, limit)
                wider.check_feasible()
            except InputError:
                continue
            yield Question(key, limit.text, replace(self._problem, space=wider))

    def _answer(self, question: Question, sharing: int) -> Relaxation:
        """Answer a question with its part of the games left, which `sharing` questions share."""
        own, asked = self._problem, question.problem
        known = list(self._known(asked))
        fewest = SIMULATIONS_FOR_A_QUESTION * own.workload.default_games
        games = min(self._games_left, max(self._games_left // sharing, fewest))
        searching = Allowance(games // 4)
        new = self._search(question, known, self._trials_left // sharing, searching)
        confirming = Allowance(games - games // 4 + searching.games)
        # The run's own confirmation has already judged its trials against every target.
        candidates = [*known, *new] if asked.targets != own.targets else new
        confirmation = Confirmation(within(asked, confirming), self._fresh)
        found = confirmation.quick_winner(candidates)
        self._trials_left -= len(new)
        self._games_left -= games - confirming.games
        if not found:
            return _unanswered(question, confirmation, candidates)
        fix = confirmation.fix(*found)
        allowed = _moved(found[0].point, asked.space, own.space) is not None
        if allowed and fix.measurement.meets(own.targets):
            return Relaxation(MORE_TRIALS, LONGER, fix)
        return Relaxation(question.key, question.text, fix)

    def _known(self, asked: Problem) -> Iterator[Trial]:
        for trial in self._trials:
            if (point := _moved(trial.point, self._problem.space, asked.space)) is not None:
                moved = replace(trial, point=point, cost=asked.space.cost(point))
                yield judged_on(asked.targets, moved)

    def _search(
        self, question: Question, known: Sequence[Trial], trials: int, games: Allowance
    ) -> Sequence[Trial]:
        """The new trials. One that was stopped before it played may be proposed again."""
        problem = within(question.problem, games)
        told = [each for each in known if each.observed.games or each.observed.miss]
        options = SearchOptions(len(told) + trials, problem.seed)
        kinds, task = [FixKind.cheapest(problem.space.knobs)], f"What if? {question.text}"
        leaderboard, _ = run_trials(problem, kinds, options, None, task, told)
        problem.simulator.check_time()
        return leaderboard.trials[len(told) :]


def _unanswered(
    question: Question, confirmation: Confirmation, trials: Sequence[Trial]
) -> Relaxation:
    hopeful = [each for each in trials if not each.observed.miss]
    kind, note = FailureKind.NOT_FOUND, ""
    if close := [each.cost for each in hopeful if not confirmation.rules_out(each)]:
        kind = FailureKind.TOO_CLOSE
        note = f"a design at cost {min(close):,.10g} is neither confirmed nor ruled out"
    elif hopeful:
        note = f"more games ruled out {counted(len(hopeful), 'design')} that seemed to do"
    return Relaxation(question.key, question.text, None, kind, note)


def _moved(point: Point, space: Space[Any], other: Space[Any]) -> Point | None:
    """The same design as a point of the other space, if its limits allow that."""
    if other is space:
        return point
    there = carried(space.values_at(point), other.knobs)
    if there is None or other.breaches(there):
        return None
    return there if other.design(there) == space.design(point) else None

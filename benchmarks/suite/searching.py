"""The trials and the confirmation of `tune`, without its menu or its diagnosis."""

from collections.abc import Sequence

from balance.experiment.model import Experiment
from balance.search.confirmation import Confirmation
from balance.search.evidence import FreshGames
from balance.search.outcome import SearchOptions
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.study import run_trials
from balance.search.tuning import BUDGET
from balance.simulation.batches import Simulator
from balance.space.knobs import FixKind


def problem_of(experiment: Experiment, seed: int) -> Problem:
    game = experiment.game
    workload = game.workload(experiment.design)
    return Problem(experiment.space, experiment.targets, Simulator(game, 1), seed, workload)


def own_trials(problem: Problem, options: SearchOptions) -> Sequence[Trial]:
    kinds = [FixKind.cheapest(problem.space.knobs), *problem.space.fix_kinds()]
    leaderboard, _ = run_trials(problem, kinds, options, None, "")
    return leaderboard.trials


def confirmed_fix(problem: Problem, trials: Sequence[Trial]) -> Trial | None:
    confirmation = Confirmation(problem, FreshGames(problem.seed))
    found = confirmation.winner(FixKind.cheapest(problem.space.knobs), trials, BUDGET)
    return found[0] if found else None

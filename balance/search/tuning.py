"""A whole search: the trials, the finals, and the starting design for comparison."""

from pathlib import Path

from balance.core.space import FixKind
from balance.experiment.model import Experiment
from balance.search import parameters
from balance.search.finals import Finals, FreshGames
from balance.search.outcome import Fix, SearchOptions, SearchOutcome, TrialRow
from balance.search.racing import Trial
from balance.search.study import Problem, run_trials
from balance.simulation.batches import Simulator
from balance.simulation.measurement import measure

PATIENCE = 5


def tune(
    experiment: Experiment, options: SearchOptions, simulator: Simulator, journal: Path | None
) -> SearchOutcome:
    """Trials already in the journal count, and new ones are added to it."""
    game, space = experiment.game, experiment.space()
    workload = game.workload(experiment.design)
    problem = Problem(space, experiment.targets, simulator, options.seed, workload)
    cheapest = FixKind.cheapest(space.knobs)
    kinds = [cheapest, *space.fix_kinds()]
    standings, exhausted = run_trials(problem, kinds, options, journal, "Searching")

    fresh = FreshGames(options.seed)
    games = fresh.take(problem.workload.default_games)
    tally = simulator.tally(experiment.design, fresh.stream, games, "Measuring the starting design")
    finals = Finals(problem, fresh)
    trials = standings.trials
    trial, measurement = finals.winner(cheapest, trials, PATIENCE) or finals.nearest(trials)
    return SearchOutcome(
        trials=tuple(_row(problem, each) for each in trials),
        baseline=measure(game, experiment.design, tally),
        best=Fix(measurement, trial.cost, tuple(space.changes(measurement.design))),
        exhausted=exhausted,
    )


def _row(problem: Problem, trial: Trial) -> TrialRow:
    reading = trial.reading
    return TrialRow(
        trial.number,
        trial.cost,
        reading.miss,
        reading.games,
        parameters.settings(problem.space.knobs, trial.point),
        {name: estimate.value for name, estimate in reading.estimates.items()},
    )

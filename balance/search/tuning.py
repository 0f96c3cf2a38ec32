"""A whole search: the trials, confirmation, and then the reasons for success or for failure."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.search import parameters
from balance.search.confirmation import Confirmation, FreshGames
from balance.search.diagnosis import FEWEST_TRIALS, WhatIf, obstacles
from balance.search.outcome import Fix, SamplerName, SearchOptions, SearchOutcome, TrialRow
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.reasons import reasons
from balance.search.study import run_trials
from balance.simulation.batches import Simulator
from balance.simulation.measurement import measure
from balance.space.knobs import FixKind, Point

# In full-length tests: for the cheapest fix, and for each other kind.
BUDGET, BUDGET_FOR_OTHERS = 5, 0.75


def tune(
    experiment: Experiment, options: SearchOptions, simulator: Simulator, journal: Path | None
) -> SearchOutcome:
    """Trials already in the journal count, and new ones are added to it."""
    game, space, start = experiment.game, experiment.space, experiment.design
    problem = Problem(space, experiment.targets, simulator, options.seed, game.workload(start))
    cheapest, others = FixKind.cheapest(space.knobs), space.fix_kinds()
    standings, exhausted = run_trials(problem, [cheapest, *others], options, journal, "Searching")

    trials, fresh = standings.trials, FreshGames(options.seed)
    games = fresh.take(problem.workload.default_games)
    tally = simulator.tally(start, fresh.stream, games, "Measuring the starting design")
    confirmation = Confirmation(problem, fresh)
    trial, measurement = confirmation.winner(cheapest, trials, BUDGET) or confirmation.nearest(
        trials
    )
    rows = tuple(_row(problem, each) for each in trials)
    outcome = SearchOutcome(
        rows,
        measure(game, start, tally),
        confirmation.fix(trial, measurement),
        exhausted,
        confirmation.rejected(trials),
    )
    if not measurement.meets(experiment.targets):
        return _diagnosed(outcome, WhatIf(problem, trials, fresh, exhausted), options)

    # A game that needs no change needs no menu either.
    others = others if outcome.best.changes else ()
    menu = _menu(
        confirmation, trials, {trial.point: replace(outcome.best, kinds=(cheapest.name,))}, others
    )
    best, *rest = menu.values()
    found = {name for fix in menu.values() for name in fix.kinds}
    return replace(
        outcome,
        best=best,
        others=tuple(rest),
        kinds_not_found=tuple(kind.name for kind in others if kind.name not in found),
        reasons=tuple(reasons(problem, next(iter(menu)), fresh)),
    )


def _diagnosed(outcome: SearchOutcome, what_if: WhatIf, options: SearchOptions) -> SearchOutcome:
    nearest, trials = outcome.best.measurement, len(what_if.trials)
    causes = tuple(obstacles(what_if.problem, nearest))
    if options.timeout is not None and trials < options.trials and not outcome.exhausted:
        stopped = f"The timeout ended the search after {counted(trials, 'trial')}: try --resume."
        return replace(outcome, obstacles=(*causes, stopped))
    short = options.sampler is not SamplerName.GUIDED or trials < FEWEST_TRIALS
    relaxations = what_if.relaxations(nearest, short and not causes and not outcome.exhausted)
    return replace(outcome, obstacles=causes, relaxations=tuple(relaxations))


def _menu(
    confirmation: Confirmation,
    trials: Sequence[Trial],
    menu: dict[Point, Fix],
    kinds: Sequence[FixKind],
) -> dict[Point, Fix]:
    """The menu with each kind's best fix added, by rising cost. A design is listed once."""
    for kind in kinds:
        if found := confirmation.winner(kind, trials, BUDGET_FOR_OTHERS):
            fix = menu.get(found[0].point) or confirmation.fix(*found)
            menu[found[0].point] = replace(fix, kinds=(*fix.kinds, kind.name))
    first, *_ = menu
    ordered = dict(sorted(menu.items(), key=lambda each: each[1].cost))
    best = next(iter(ordered))
    if best != first:  # the search for the cheapest ran out of budget and skipped this one
        title, *kept = menu[first].kinds
        ordered[best] = replace(menu[best], kinds=(title, *menu[best].kinds))
        ordered[first] = replace(menu[first], kinds=tuple(kept))
    return {point: fix for point, fix in ordered.items() if fix.kinds}


def _row(problem: Problem, trial: Trial) -> TrialRow:
    observed = trial.observed
    return TrialRow(
        trial.number,
        trial.cost,
        observed.miss,
        observed.games,
        parameters.settings(problem.space.knobs, trial.point),
        {name: estimate.value for name, estimate in observed.estimates.items()},
    )

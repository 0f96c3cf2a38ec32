"""How a search ended: which of three kinds a failure is, and how settled a success is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from balance.base.words import counted, listed, some_and_others
from balance.model.guide import Proof
from balance.search.confirmation import Confirmation
from balance.search.outcome import MORE_TRIALS, Failure, FailureKind, SearchOutcome, Settled
from balance.search.problem import Problem
from balance.search.racing import RACING_ALPHA, Trial
from balance.simulation.measurement import Measurement
from balance.space.moves import affordable
from balance.stats.targets import Verdict

MOST_POINTS_SCANNED = 5_000
FEWEST_TRIALS_TO_SETTLE = 40  # beside two for each setting
MOST_NAMED = 3
NOTHING_BETTER = "No design was shown to be better than the original"


def failure(outcome: SearchOutcome, confirmation: Confirmation, trials: Sequence[Trial]) -> Failure:
    found, best = _failure(outcome, confirmation, trials), outcome.best
    first = confirmation.problem.space.design(trials[0].point) if trials else None
    if not best.changes:
        return replace(found, text=f"{found.text} {NOTHING_BETTER}, so no changes are offered.")
    if first in (None, best.measurement.design):
        forced = "with only the changes that the limits force, which are those listed"
        return replace(found, text=f"{found.text} {NOTHING_BETTER} {forced}.")
    return found


def _failure(
    outcome: SearchOutcome, confirmation: Confirmation, trials: Sequence[Trial]
) -> Failure:
    problem, nearest = confirmation.problem, outcome.best.measurement
    if any(isinstance(each, Proof) for each in outcome.obstacles):
        text = "No design within the limits can meet the targets. Loosen a limit or a target."
        return Failure(FailureKind.PROVED_IMPOSSIBLE, text)
    if {"trials", "confirmation"} & set(outcome.unfinished):
        text = "No design was confirmed in the time allowed."
        return Failure(FailureKind.NOT_FOUND, text)
    if any(each.key == MORE_TRIALS for each in outcome.relaxations):
        text = "A fix exists within the limits, which this search was too short to reach."
        return Failure(FailureKind.NOT_FOUND, text)

    if undefined := _never_defined(problem, nearest, trials):
        text = (
            f"No design that was played has a figure for {some_and_others(undefined, MOST_NAMED)}: "
            "what it measures never happened. Check that it can happen in this game, "
            "or drop the target."
        )
        return Failure(FailureKind.NOT_FOUND, text, undefined)
    undecided = [
        each.metric
        for each in problem.targets
        if nearest.verdict(each) is Verdict.UNDECIDED
        and not math.isnan(nearest.estimates[each.metric].value)
    ]
    if undecided and not nearest.misses(problem.targets):
        return Failure(
            FailureKind.TOO_CLOSE,
            f"{counted(nearest.games, 'game')} of the best design neither confirm it nor rule it "
            f"out. Widen the band of {listed(undecided)}, or play more games of it.",
        )
    standing = [each for each in trials if not confirmation.rules_out(each)]
    close = [each for each in standing if _has_every_figure(each)]
    if close and outcome.exhausted:
        return Failure(
            FailureKind.TOO_CLOSE,
            f"{counted(len(close), 'design')}, such as that of trial {close[0].number}, could be "
            "neither confirmed nor ruled out. Widen the bands.",
        )
    is_proof = outcome.exhausted and all(map(confirmation.disproves, trials))
    if is_proof and nearest.misses(problem.targets):
        aside = "was unplayable or " if problem.unplayable else ""
        return Failure(
            FailureKind.PROVED_IMPOSSIBLE,
            f"Every design within the limits was tried, and each {aside}missed a target, exactly "
            f"or by its own games at {1 - RACING_ALPHA:.1%}. Loosen a limit or a target.",
        )
    if outcome.exhausted:
        text = "Every design was tried, but its games did not rule each one out. Try wider limits."
        return Failure(FailureKind.NOT_FOUND, text)
    text = f"{counted(len(trials), 'trial')} found no fix within the limits, though one may exist."
    return Failure(FailureKind.NOT_FOUND, text)


def _never_defined(
    problem: Problem, nearest: Measurement, trials: Sequence[Trial]
) -> tuple[str, ...]:
    """The targeted metrics that are undefined in the nearest design and in every trial."""
    readings = [nearest.estimates, *(each.observed.estimates for each in trials)]
    return tuple(
        name
        for name in (each.metric for each in problem.targets)
        if name in nearest.estimates
        and all(math.isnan(each[name].value) for each in readings if name in each)
    )


def _has_every_figure(trial: Trial) -> bool:
    return not any(math.isnan(each.value) for each in trial.observed.estimates.values())


def settled(outcome: SearchOutcome, problem: Problem, trials: Sequence[Trial]) -> Settled:
    """A search that found nothing cheaper in its whole second half is unlikely to."""
    cost, space = outcome.best.cost, problem.space
    kept = [each for each in trials if each.number not in outcome.rejected]
    as_cheap = [
        each
        for each in kept
        if each.cost == cost and not each.observed.miss
        if each.chance > 0.5 or space.design(each.point) == outcome.best.measurement.design
    ]
    last = (as_cheap or [each for each in trials if each.cost == cost])[0].number
    since = len(trials) - 1 - last
    if not outcome.best.changes:
        return Settled(last, False, "Nothing is cheaper, so more trials cannot help.")
    found = f"Trial {last} last lowered the cost, and {counted(since, 'trial')} followed."
    if outcome.exhausted or _tried_all_cheaper(problem, trials, cost):
        text = f"{found} Every cheaper design was tried, so more trials are unlikely to help."
        return Settled(last, False, text)
    likely = since < last or len(trials) < FEWEST_TRIALS_TO_SETTLE + 2 * len(space.knobs)
    outlook = "may well find a cheaper fix" if likely else "are unlikely to help"
    return Settled(last, likely, f"{found} More trials {outlook}.")


def _tried_all_cheaper(problem: Problem, trials: Sequence[Trial], cost: float) -> bool:
    space, tried = problem.space, {each.point for each in trials}
    if not space.knobs_add_up:  # then designs do not come in order of cost
        return False
    for point in islice(affordable(space), MOST_POINTS_SCANNED):
        if space.cost(point) >= cost:
            return True
        if point not in tried and not space.breaches(point):
            break
    return False

"""The grounds of a search's verdicts: every metric that its games show, and challenged players."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Any

from balance.auditing.judging import challenge, is_challenged, judge_design, usual_games
from balance.base.errors import ClusterError, RunError, TimeUp, UnplayableError
from balance.base.words import some_and_others
from balance.experiment.judge import variants_of
from balance.experiment.model import Experiment
from balance.experiment.surveying import check_targets, informed
from balance.model.challenge import Challenge
from balance.model.players import LEARNER
from balance.search.outcome import Failure, FailureKind, Fix, Relaxation, SearchOutcome
from balance.search.parameters import point_of
from balance.simulation.batches import Simulator
from balance.simulation.measurement import Measurement
from balance.stats.streams import Purpose, Stream
from balance.stats.targets import Verdict

TIME_FOR_THE_SEARCH = 0.8  # of a timeout, where a challenge must follow
MOST_NAMED = 6
GLANCE = range(100)  # games, that show whether a design has choices
CUT_SHORT = "The timeout came before the learner was challenged."
WEAK = (
    "No target can be judged on these players. Put more of what matters in the view, raise "
    "learner_training, or name the players that you trust in lineup."
)
LEAKY = "No target can be judged until that is mended."


def grounded(
    search: Callable[[Experiment, Simulator], SearchOutcome],
    experiment: Experiment,
    simulator: Simulator,
    seed: int,
) -> tuple[Experiment, SearchOutcome]:
    """The search is judged again if its designs show more than the survey did, as a new option."""
    simulator, deadline = replace(simulator, game=experiment.judge), simulator.deadline
    if deadline and is_challenged(experiment.judge, experiment.design):
        deadline -= (1 - TIME_FOR_THE_SEARCH) * max(0, deadline - time.monotonic())
    outcome = search(experiment, replace(simulator, deadline=deadline))
    fixes = outcome.best, *outcome.others, *outcome.by_changes
    fixes += tuple(each.fix for each in outcome.relaxations if each.fix)
    measured = outcome.baseline, *(each.measurement for each in fixes)
    played = [(each.design, each.tally) for each in measured]
    if not is_challenged(experiment.judge, experiment.design):  # others may yet have choices
        for _, design in _designs_in_a_proof(outcome, experiment):
            with suppress(TimeUp, UnplayableError):
                stream = Stream(seed, Purpose.SEARCH)
                played.append((design, simulator.tally(design, stream, GLANCE, "Surveying")))
    if wider := informed(experiment, played):
        check_targets(wider)
        return grounded(search, wider, simulator, seed)
    outcome = _challenged(outcome, experiment, simulator, seed)
    if outcome.failure or outcome.tradeoff:
        return experiment, outcome
    try:
        told = _with_the_learner(experiment, outcome.best.measurement.design, simulator, seed)
    except TimeUp:
        return experiment, replace(outcome, unfinished=(*outcome.unfinished, "learner's check"))
    return experiment, replace(outcome, with_the_learner=told)


def _challenged(
    outcome: SearchOutcome, experiment: Experiment, simulator: Simulator, seed: int
) -> SearchOutcome:
    """Challenge the learners, and drop every claim that rests on those who failed."""
    results: dict[Any, Challenge | None] = {}

    def result(design: Any, purpose: Purpose) -> Challenge | None:
        if design not in results:
            results[design] = _survived(simulator, design, Stream(seed, purpose))
        return results[design]

    def tried(measurement: Measurement, purpose: Purpose = Purpose.SIMULATION) -> Measurement:
        return replace(measurement, challenge=result(measurement.design, purpose))

    def proof_checked() -> Failure | None:
        for changes, design in _designs_in_a_proof(outcome, experiment):
            if (found := result(design, Purpose.CONFIRMATION)) and not found.held:
                text = f"The design with {changes} cannot be ruled out. {found.reason}"
                return Failure(FailureKind.NOT_FOUND, text)
        return outcome.failure

    def sound(fixes: tuple[Fix, ...]) -> Iterator[Fix]:
        each = (replace(fix, measurement=tried(fix.measurement)) for fix in fixes)
        return (fix for fix in each if not fix.measurement.is_unfounded)

    def checked(answer: Relaxation) -> Relaxation:
        if not answer.fix or (fix := next(sound((answer.fix,)), None)):
            return replace(answer, fix=answer.fix and fix)
        return replace(answer, fix=None, failure=FailureKind.UNFOUNDED)

    best = replace(outcome.best, measurement=tried(outcome.best.measurement))
    # These are the learners that measured the starting design, so they need no more training.
    baseline = tried(outcome.baseline, Purpose.CONFIRMATION)
    if (failed := best.measurement.challenge) and not failed.held:
        advice = LEAKY if failed.leaks else WEAK if failed.player else "Nothing can be judged yet."
        outcome = SearchOutcome(
            outcome.trials,
            baseline,
            best,
            outcome.exhausted,
            outcome.rejected,
            unfinished=outcome.unfinished,
            unplayable=outcome.unplayable,
            tradeoff=outcome.tradeoff and replace(outcome.tradeoff, figures=(), complete=False),
            failure=Failure(FailureKind.UNFOUNDED, advice),
        )
    else:
        others, answers = tuple(sound(outcome.others)), tuple(map(checked, outcome.relaxations))
        if (notes := outcome.tradeoff) and len(others) < len(outcome.others):
            kept = (not tried(each.measurement).is_unfounded for each in (best, *outcome.others))
            figures = tuple(compress(notes.figures, kept))
            notes = replace(notes, figures=figures, complete=False, complete_to=None)
        outcome = replace(
            outcome,
            baseline=baseline,
            best=best,
            others=others,
            relaxations=answers,
            tradeoff=notes,
            by_changes=tuple(
                replace(each, measurement=tried(each.measurement)) for each in outcome.by_changes
            ),
            failure=proof_checked(),
        )
    if any(each and each.weakness == CUT_SHORT for each in results.values()):
        outcome = replace(outcome, unfinished=(*outcome.unfinished, "challenge"))
    return outcome


def _designs_in_a_proof(
    outcome: SearchOutcome, experiment: Experiment
) -> Iterator[tuple[str, Any]]:
    """Each design, with its changes, on whose players "proved impossible" rests."""
    is_proof = outcome.failure and outcome.failure.kind is FailureKind.PROVED_IMPOSSIBLE
    space, unplayable = experiment.space, {each.changes for each in outcome.unplayable}
    for trial in outcome.trials if is_proof and experiment.game.info.has_rules else ():
        design = space.design(point_of(space.knobs, trial.settings))
        if (changes := tuple(each.text for each in space.changes(design))) not in unplayable:
            yield f"“{'; '.join(changes)}”" if changes else "no changes", design


def _survived(simulator: Simulator, design: Any, stream: Stream) -> Challenge | None:
    """A challenger can meet a mistake that the search's players did not. That loses no run."""
    try:
        return challenge(simulator, design, stream)
    except TimeUp:
        return Challenge(False, weakness=CUT_SHORT)
    except ClusterError:
        raise
    except RunError as error:
        return Challenge(False, weakness=f"The challenge could not finish. {error}")


def _with_the_learner(experiment: Experiment, design: Any, simulator: Simulator, seed: int) -> str:
    """The designer's own lineup is not challenged, but better players may give other figures."""
    judge = experiment.judge
    if not judge.info.has_rules:
        return ""
    experiment = replace(experiment, design=design.changed({"lineup": LEARNER}))
    is_same = variants_of(judge, experiment.design) == variants_of(judge, design)
    if is_same or not is_challenged(judge, experiment.design):
        return ""
    try:
        games, task = usual_games(experiment), "Playing with the learner"
        experiment, found = judge_design(simulator, experiment, Stream(seed), games, task)
    except (TimeUp, ClusterError):
        raise
    except RunError as error:
        return f"That is with your lineup. The learner could not play this design: {error}"
    if found.challenge and found.is_unfounded:
        return (
            f"That is with your lineup, and the learner is no check on it. {found.challenge.reason}"
        )
    missed = [each.metric for each in experiment.targets if found.verdict(each) is Verdict.MISSED]
    if missed:
        names = some_and_others(missed, MOST_NAMED)
        return f"That is with your lineup. With the learner in every seat, it would miss {names}."
    return (
        "That is with your lineup. With the learner in every seat, no target is shown to be missed."
    )

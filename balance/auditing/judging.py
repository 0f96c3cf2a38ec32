"""One design's verdicts: on every metric that its games show, by players who were challenged."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from balance.experiment.judge import variants_of
from balance.experiment.model import Experiment
from balance.experiment.surveying import check_targets, informed
from balance.model.challenge import Challenge
from balance.model.game import Game
from balance.model.players import LEARNER
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import confirm
from balance.simulation.measurement import Measurement, measure
from balance.stats.streams import Stream

if TYPE_CHECKING:
    from balance.games.own.game import OwnGame


def is_challenged(judge: Game[Any], design: Any) -> bool:
    """Whether learners make all of a design's choices, under some condition."""
    if not judge.info.has_rules:
        return False
    subjects = (cast("OwnGame", game).subject(at) for _, game, at in variants_of(judge, design))
    return any(
        each.known.has_choices and {*each.design["lineup"].split(",")} == {LEARNER}
        for each in subjects
    )


def challenge(simulator: Simulator, design: Any, stream: Stream) -> Challenge | None:
    """Challenge a design's learners, if it has any. Under `[across]`, give the worst result."""
    results = []
    for label, game, each in variants_of(simulator.game, design):
        if is_challenged(game, each):
            from balance.auditing.challenge import challenged  # which no built-in game waits for

            result, margin = challenged(replace(simulator, game=game), each, stream)
            if not result.held:
                where = f" That is under {label}." if label and result.weakness else ""
                return replace(result, weakness=result.weakness + where)
            results.append((margin, result))
    return max(results, key=lambda each: each[0])[1] if results else None


def usual_games(experiment: Experiment) -> int:
    return experiment.judge.workload(experiment.design).default_games


def judge_design(
    simulator: Simulator,
    experiment: Experiment,
    stream: Stream,
    games: int | None,
    task: str = "Playing",
) -> tuple[Experiment, Measurement]:
    """Measure and challenge a design, over `games` or else until every target is decided.

    If the games show more than the survey did, such as a rare option, they are measured again. The
    experiment that is returned knows it all.
    """
    design, judge = experiment.design, experiment.judge
    simulator = replace(simulator, game=judge)
    result = challenge(simulator, design, stream)
    if games or (result and not result.held):  # then more games would decide nothing
        played = range(games or usual_games(experiment))
        measurement = measure(judge, design, simulator.tally(design, stream, played, task))
    else:
        measurement = confirm(simulator, design, experiment.targets, stream)
    if wider := informed(experiment, [(design, measurement.tally)]):
        check_targets(wider)
        pairs = zip(variants_of(judge, design), variants_of(wider.judge, design), strict=True)
        if games and all(old.counts_all_of(new) for (_, old, _), (_, new, _) in pairs):
            return wider, replace(measure(wider.judge, design, measurement.tally), challenge=result)
        return judge_design(simulator, wider, stream, games, task)
    return experiment, replace(measurement, challenge=result)

"""One design's verdicts: on every metric that its games show, by players who were challenged."""

from dataclasses import replace

from balance.experiment.model import Experiment
from balance.experiment.surveying import check_targets, informed
from balance.simulation.audit.challenge import challenge
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import confirm
from balance.simulation.measurement import Measurement, measure
from balance.stats.streams import Stream


def usual_games(experiment: Experiment) -> int:
    return experiment.judge.workload(experiment.design).default_games


def judge_design(
    simulator: Simulator,
    experiment: Experiment,
    stream: Stream,
    games: int | None,
    task: str = "Playing",
) -> tuple[Experiment, Measurement]:
    """With no number of `games`, until every target is decided.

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
        return judge_design(simulator, wider, stream, games, task)
    return experiment, replace(measurement, challenge=result)

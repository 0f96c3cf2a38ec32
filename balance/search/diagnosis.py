"""When no design meets the targets: what stands in the way, and what relaxing it would buy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.core.errors import InputError
from balance.core.guide import Explains, LooserLimit, Relaxable
from balance.core.space import FixKind
from balance.core.targets import Target, Verdict
from balance.experiment.model import Experiment
from balance.search.finals import Finals, FreshGames
from balance.search.outcome import Fix, Relaxation, SearchOptions
from balance.search.racing import Trial
from balance.search.study import Problem, run_trials
from balance.simulation.measurement import Measurement

MOST_TRIALS = 100  # of each short search
PATIENCE = 1


def obstacles(problem: Problem, trials: Sequence[Trial], nearest: Measurement) -> Sequence[str]:
    game = problem.simulator.game
    if not isinstance(game, Explains):
        return ()
    never_met = [
        target
        for target in problem.targets
        if all(each.reading.misses.get(target.metric, 1) for each in trials)
    ]
    return game.obstacles(problem.space, problem.targets, never_met, nearest.estimates)


def relaxations(
    experiment: Experiment,
    problem: Problem,
    trials: Sequence[Trial],
    nearest: Measurement,
    fresh: FreshGames,
    exhausted: bool,
) -> Iterator[Relaxation]:
    """A short search for each target that may be to blame, and for each limit."""
    budget = MOST_TRIALS if exhausted else min(len(trials), MOST_TRIALS)
    for target in problem.targets if len(problem.targets) > 1 else ():
        forgiven = [_forgiven(trial, target) for trial in trials]
        in_the_way = any(
            before.reading.miss and before.reading.games and not after.reading.miss
            for before, after in zip(trials, forgiven, strict=True)
        )
        if in_the_way or nearest.verdict(target) is not Verdict.MET:
            rest = replace(problem, targets=[each for each in problem.targets if each != target])
            text = f"Drop the target on {target.metric}"
            fix = _short_search(rest, budget, forgiven, fresh, text)
            yield Relaxation(f"targets.{target.metric}", text, fix)

    if all(nearest.verdict(target) is not Verdict.MISSED for target in problem.targets):
        return  # it is games that are lacking, not room
    looser = problem.space.looser_limits() if isinstance(problem.space, Relaxable) else ()
    found = False
    for limit in [*looser, _all_at_once(looser)] if len(looser) > 1 else looser:
        if found and not limit.key:
            return
        limits = {**experiment.limits, **limit.entries}
        limits = {key: entry for key, entry in limits.items() if entry is not None}
        try:
            space = replace(experiment, limits=limits).space()
            space.check_feasible()
        except InputError:
            continue
        fix = _short_search(replace(problem, space=space), budget, [], fresh, limit.text)
        found |= fix is not None
        yield Relaxation(f"search.{limit.key}".rstrip("."), limit.text, fix)


def _all_at_once(looser: Sequence[LooserLimit]) -> LooserLimit:
    entries = {key: entry for limit in looser for key, entry in limit.entries.items()}
    return LooserLimit("", "Loosen all of these limits at once", entries)


def _forgiven(trial: Trial, target: Target) -> Trial:
    misses = {name: miss for name, miss in trial.reading.misses.items() if name != target.metric}
    return replace(trial, reading=replace(trial.reading, misses=misses))


def _short_search(
    problem: Problem, budget: int, known: Sequence[Trial], fresh: FreshGames, task: str
) -> Fix | None:
    cheapest = FixKind.cheapest(problem.space.knobs)
    options = SearchOptions(budget, problem.seed)
    standings, _ = run_trials(problem, [cheapest], options, None, f"What if? {task}")
    played = [each for each in known if each.reading.games and each.point not in standings.tried]
    finals = Finals(problem, fresh)
    found = finals.winner(cheapest, [*standings.trials, *played], PATIENCE)
    return found and finals.fix(*found)

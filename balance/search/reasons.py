"""Why each change is there: undo it alone, and see which target breaks."""

from collections.abc import Iterator, Mapping

from balance.search.evidence import FreshGames
from balance.search.outcome import Reason
from balance.search.problem import Problem
from balance.search.racing import stage_sizes
from balance.simulation.batches import Allowance
from balance.space.knobs import Point
from balance.space.moves import moved
from balance.stats.intervals import UNDEFINED, Estimate

LONGER_STAGES = (8, 48)  # times a trial's last stage, for a change whose effect is slight
MOST_ALWAYS_UNDONE = 12  # changes of a fix, where users' Python makes each a slow job


def reasons(problem: Problem, best: Point, fresh: FreshGames, games: int) -> Iterator[Reason]:
    """A reason for each change in order. Once `games` are spent, none plays the longest stage.

    Of a slow game's very many changes, the rest then get no reason.
    """
    space, left = problem.space, Allowance(games)
    changes = space.changes(space.design(best))
    unexplained = {change.text: change for change in changes}
    undoings: dict[str, tuple[str, Point]] = {}
    for which, knob in enumerate(space.knobs):
        if best[which] != knob.home:
            undone = moved(best, which, knob.home)
            kept = space.changes(space.design(undone))
            if texts := [change.text for change in changes if change not in kept]:
                undoings[texts[0]] = "; ".join(texts), undone
            for text in texts[1:]:
                unexplained.pop(text, None)
    is_too_many = problem.workload.runs_users_python and len(unexplained) > MOST_ALWAYS_UNDONE
    for done, text in enumerate(unexplained):
        if is_too_many and left.games <= 0:
            return
        problem.simulator.progress("Undoing each change", done, len(unexplained))
        if text not in undoings:  # the starting value is out of range
            yield Reason(text, True, {})
            continue
        label, undone = undoings[text]
        if space.breaches(undone):
            yield Reason(label, True, {})
            continue
        broken = _broken(problem, undone, fresh, left)
        is_unplayable = space.design(undone) in problem.unplayable
        yield Reason(label, False, {} if is_unplayable else broken, is_unplayable)


def _broken(
    problem: Problem, point: Point, fresh: FreshGames, left: Allowance
) -> Mapping[str, Estimate]:
    design, targets = problem.space.design(point), problem.targets
    if (known := fresh.strict_measurement(problem, design)) and known.misses(targets):
        names = (each.metric for each in targets if known.misses([each]))
        return {name: known.estimates.get(name, UNDEFINED) for name in names}
    stages = stage_sizes(problem.workload)
    stages = [*stages[1:], *(times * stages[-1] for times in LONGER_STAGES)]
    first = fresh.take(stages[-1]).start
    stages = stages if stages[-1] <= left.games else stages[:-1]
    for observed in problem.race(point, stages, first, stream=fresh.stream):
        if (observed.games and observed.miss) or observed.meets(targets):
            break
    left.games -= observed.games
    fresh.note(problem, design, observed)
    missed = (name for name, miss in observed.misses.items() if miss)
    return {name: observed.estimates.get(name, UNDEFINED) for name in missed}

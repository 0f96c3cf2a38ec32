"""Which settings move which figure near one design, read from a model of all the trials."""

from collections.abc import Iterator, Sequence

import numpy as np

from balance.search.evidence import FreshGames
from balance.search.learning.model import Fitted, Model
from balance.search.learning.responses import Floats, responses_of
from balance.search.learning.terms import MAIN
from balance.search.outcome import SettingEffect, SettingEffects
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.space.knobs import Point
from balance.space.moves import moved
from balance.stats.intervals import ALPHA, Estimate, difference
from balance.stats.tally import Tally

FEWEST_TRIALS = 10
MOST_TRIALS = 1_000  # the latest
DRAWS = 200
CLEAR = 0.975  # the share of draws that must agree on an effect's sign
ERRORS_TO_AN_END = 1.96
SLIGHT = 0.25  # of half a band: a step that moves no figure further than this does nothing

Step = tuple[int, int]  # a knob, and the index that it goes to


def effects(
    problem: Problem, trials: Sequence[Trial], centre: Point, fresh: FreshGames
) -> SettingEffects | None:
    """Estimate what each setting does. None if the trials are too few to tell."""
    knobs, played = problem.space.knobs, [each for each in trials if each.observed.games]
    if len(played) < FEWEST_TRIALS:
        return None
    metrics = problem.simulator.game.metrics(problem.space.design(centre))
    responses = responses_of(
        problem.targets, [each for each in metrics if not each.exact], problem.space
    )
    most = problem.workload.most_games
    model = Model(knobs, responses, played[-MOST_TRIALS:], centre, most, problem.seed, DRAWS)
    steps = list(_steps(problem, centre))
    if not steps or not model.fitted:
        return None
    levels = model.basis.levels(np.array([moved(centre, which, to) for which, to in steps]))
    found, active = [], set()
    for fitted in model.fitted:
        slope = fitted.response.scale.slope(float(fitted.surface.draws[:, 0].mean()))
        for step, (is_clear, value, low, high) in zip(steps, _changes(fitted, levels), strict=True):
            if is_clear:
                estimate = Estimate(slope * value, slope * low, slope * high)
                size = abs(value) / fitted.response.tolerance
                found.append((size, step, fitted.response.name, estimate))
            if is_clear or max(-low, high) > SLIGHT * fitted.response.tolerance:
                active.add(step[0])
    if len(model.fitted) < len(responses):  # a figure that has no model could move with any
        active |= {which for which, _ in steps}
    active.update(_known_to_matter(problem, trials, centre, steps, fresh))
    found.sort(key=lambda each: -each[0])

    # A number's step down is listed only if its step up shows nothing, and an exact figure only
    # for a setting that moves no other.
    upward = {which for _, (which, to), *_ in found if to > centre[which]}
    listed = [
        ((which, to), name, change)
        for _, (which, to), name, change in found
        if to > centre[which] or which not in upward or not knobs[which].ordered
    ]
    moving = {which for (which, _), *_ in listed}
    for step in steps:
        if step[0] not in moving and (exact := list(_exact_changes(problem, centre, step))):
            listed += [(step, *each) for each in exact]
            moving.add(step[0])
    idle = {which for which, _ in steps} - active - moving
    return SettingEffects(
        tuple(
            SettingEffect(knob.name, knob.values[centre[which]], knob.values[to], name, change)
            for (which, to), name, change in listed
            for knob in [knobs[which]]
        ),
        tuple(knobs[which].name for which in sorted(idle)),
        tuple(knobs[which].name for which in sorted(active - moving)),
        tuple(each.response.name for each in model.fitted),
    )


def _steps(problem: Problem, centre: Point) -> Iterator[Step]:
    """A number goes up one step, and down one. A choice goes to each of the others."""
    for which, (knob, at) in enumerate(zip(problem.space.knobs, centre, strict=True)):
        every = range(len(knob.values))
        others = (at + 1, at - 1) if knob.ordered else every
        yield from ((which, index) for index in others if index != at and index in every)


def _known_to_matter(
    problem: Problem,
    trials: Sequence[Trial],
    centre: Point,
    steps: Sequence[Step],
    fresh: FreshGames,
) -> Iterator[int]:
    """Settings at which one step is unplayable or broke a target: a model can miss a cliff."""
    space, observed = problem.space, {each.point: each.observed for each in trials}
    own = fresh.measurement(space.design(centre))
    held = [each for each in problem.targets if own and not own.misses([each])]
    for step in steps:
        design, seen = space.design(point := moved(centre, *step)), observed.get(point)
        broke = seen and any(seen.misses.get(each.metric) for each in held)
        if broke or design in problem.unplayable or fresh.rules_out(design, held):
            yield step[0]


def _exact_changes(problem: Problem, centre: Point, step: Step) -> Iterator[tuple[str, Estimate]]:
    """A step's changes to exact figures, if more than slight or they change a verdict."""
    if not (before := _exact_figures(problem, centre)):
        return
    after = _exact_figures(problem, moved(centre, *step))
    for target in problem.targets:
        if (was := before.get(target.metric)) and (now := after.get(target.metric)):
            change = difference(was, now)
            is_slight = abs(change.value) <= SLIGHT * target.scale / 2
            if not is_slight or target.verdict(was) is not target.verdict(now):
                yield target.metric, change


def _exact_figures(problem: Problem, point: Point) -> dict[str, Estimate]:
    metrics = problem.simulator.game.metrics(problem.space.design(point))
    return {each.name: each.estimate(Tally(), ALPHA) for each in metrics if each.exact}


def _changes(fitted: Fitted, levels: Floats) -> Iterator[tuple[bool, float, float, float]]:
    """Whether each step's effect is clear, and that effect with its 95% interval."""
    surface = fitted.surface
    drawn = surface.predictions(levels) - surface.draws[:, 0]
    lows, highs = np.quantile(drawn, [1 - CLEAR, CLEAR], axis=1)
    # Most draws give an unclear effect exactly 0, which says nothing of how large it could be.
    main = surface.terms.family == MAIN
    moves = levels[:, surface.terms.first[main]]
    lone = np.einsum("st,t->s", moves, surface.lone_effects[main])
    reach = ERRORS_TO_AN_END * np.einsum("st,t->s", np.abs(moves), surface.lone_errors[main])
    for at, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        if low > 0 or high < 0:
            yield True, float(drawn[at].mean()), low, high
        elif moves[at].any():
            yield False, 0, min(low, lone[at] - reach[at]), max(high, lone[at] + reach[at])
        else:  # screened out, among hundreds of settings
            yield False, 0, -np.inf, np.inf

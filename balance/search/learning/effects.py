"""Which settings move which figure near one design, read from a model of all the trials."""

from collections.abc import Iterator, Sequence

import numpy as np

from balance.search.learning.model import Fitted, Model
from balance.search.learning.responses import Floats, responses_of
from balance.search.learning.terms import MAIN
from balance.search.outcome import SettingEffect, SettingEffects
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.space.knobs import Point
from balance.space.moves import moved
from balance.stats.intervals import Estimate

FEWEST_TRIALS = 10
MOST_TRIALS = 1_000  # the latest
DRAWS = 200
CLEAR = 0.975  # the share of draws that must agree on an effect's sign
ERRORS_TO_AN_END = 1.96
MOST_CHOICES = 8  # of one setting
SLIGHT = 0.25  # of half a band: a step that moves no figure further than this does nothing


def effects(problem: Problem, trials: Sequence[Trial], centre: Point) -> SettingEffects | None:
    """None if the trials are too few to tell."""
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
        for (which, to), (is_clear, *change) in zip(steps, _changes(fitted, levels), strict=True):
            value, low, high = change
            if is_clear:
                start, end = (knobs[which].values[at] for at in (centre[which], to))
                estimate = Estimate(slope * value, slope * low, slope * high)
                size = abs(value) / fitted.response.tolerance
                name = fitted.response.name
                found.append((size, SettingEffect(knobs[which].name, start, end, name, estimate)))
            if is_clear or max(-low, high) > SLIGHT * fitted.response.tolerance:
                active.add(which)
    moving = {effect.setting for _, effect in found}
    return SettingEffects(
        tuple(effect for _, effect in sorted(found, key=lambda each: -each[0])),
        tuple(knobs[which].name for which in sorted({which for which, _ in steps} - active)),
        tuple(knobs[which].name for which in sorted(active) if knobs[which].name not in moving),
        tuple(each.response.name for each in model.fitted),
    )


def _steps(problem: Problem, centre: Point) -> Iterator[tuple[int, int]]:
    """A number goes up one step, or down from its top. A choice goes to each of the others."""
    for which, (knob, at) in enumerate(zip(problem.space.knobs, centre, strict=True)):
        others = [index for index in range(len(knob.values)) if index != at]
        if knob.ordered and others:
            others = [at + 1 if at + 1 < len(knob.values) else at - 1]
        yield from ((which, index) for index in others[:MOST_CHOICES])


def _changes(fitted: Fitted, levels: Floats) -> Iterator[tuple[bool, float, float, float]]:
    """For each step: whether its effect is clear, and that effect with its 95% interval."""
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

"""Simulated annealing on one draw of the model, for the cheapest design inside every band.

The energy is the cost plus a rising weight times the shortfall. Both are counted in usual steps.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.kernels.compiling import lean_kernel, step
from balance.kernels.hashing import Hashes, was_tried
from balance.kernels.splitmix import State, below, draw
from balance.search.learning.terms import AMOUNT, AT_LEAST, CONSTANT, Factors

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

STAGES = 32
FIRST_TEMPERATURE, LAST_TEMPERATURE = 1.5, 0.3
FIRST_WEIGHT, LAST_WEIGHT = 0.3, 6.0
BANDS_FIRST = 1_000.0  # how much shortfall outweighs cost in choosing the result
MOST_CHANGES = 3  # in one move, beside one that makes room for them in the budget
ROUNDING = 1e-9


class Moves(NamedTuple):
    costs: Floats  # of every value of every knob, end to end
    starts: Integers  # by knob, into `costs`
    lowest: Integers
    highest: Integers
    home: Integers
    ordered: Integers
    free: Integers  # the knobs that are worth moving
    keys: Hashes


class BudgetArrays(NamedTuple):
    """The budget, and what each entry of `Moves.costs` takes from it."""

    changes: Floats
    prices: Floats
    most_changes: float
    most_price: float


class Draw(NamedTuple):
    """Each term is listed under each of its knobs."""

    starts: Integers  # by knob, into the next four
    response: Integers
    first: Integers
    second: Integers
    coefficient: Floats
    lows: Floats  # by response
    highs: Floats


@lean_kernel
def anneal(
    moves: Moves,
    spending: BudgetArrays,
    factors: Factors,
    model: Draw,
    point: Integers,
    figures: Floats,  # at the point
    tried: Hashes,  # sorted
    best: Integers,
    undo: Integers,
    to_beat: float,
    pressure: float,
    steps: int,
    random: State,
) -> bool:
    """Write to `best` the best untried point met that costs less than `to_beat`.

    The walk starts within the budget, and stays there.
    """
    cost, changed, price, best_score = 0.0, 0.0, 0.0, math.inf
    for knob in range(len(point)):
        cost += moves.costs[moves.starts[knob] + point[knob]]
        changed += spending.changes[moves.starts[knob] + point[knob]]
        price += spending.prices[moves.starts[knob] + point[knob]]
    shortfall = _shortfall(model, figures)
    for stage in range(STAGES):
        done = stage / (STAGES - 1)
        weight = pressure * FIRST_WEIGHT * (LAST_WEIGHT / FIRST_WEIGHT) ** done
        temperature = FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE) ** done
        for _ in range(steps // STAGES):
            random, bits = draw(random)
            changes = 1 + below(bits, MOST_CHANGES)
            luck = -temperature * math.log(((bits & np.uint64(0xFFFF)) + 0.5) / 0x10000)
            new_cost, new_changed, new_price, made, over = cost, changed, price, 0, False
            while made < changes or (over and made == changes):
                random, bits = draw(random)
                if made < changes:
                    knob = moves.free[below(bits, len(moves.free))]
                    index = _next_index(moves, knob, point[knob], bits)
                else:
                    knob = _a_moved_knob(moves, point, bits)
                    index = min(max(moves.home[knob], moves.lowest[knob]), moves.highest[knob])
                old, new = moves.starts[knob] + point[knob], moves.starts[knob] + index
                new_cost += moves.costs[new] - moves.costs[old]
                new_changed += spending.changes[new] - spending.changes[old]
                new_price += spending.prices[new] - spending.prices[old]
                over = (
                    new_changed > spending.most_changes
                    or new_price > spending.most_price + ROUNDING
                )
                undo[made, 0], undo[made, 1] = knob, point[knob]
                _set(factors, model, point, figures, knob, index)
                made += 1
            new_shortfall = math.inf if over else _shortfall(model, figures)
            score = new_cost + BANDS_FIRST * new_shortfall
            if (
                score < best_score
                and new_cost < to_beat
                and not was_tried(moves.keys, point, tried)
            ):
                best_score = score
                for knob in range(len(point)):
                    best[knob] = point[knob]
            # Past the cost to beat, cost presses as hard as the bands do.
            dearer = max(new_cost, to_beat) - max(cost, to_beat) if to_beat < math.inf else 0.0
            if new_cost - cost + weight * (new_shortfall - shortfall + dearer / 2) <= luck:
                cost, shortfall = new_cost, new_shortfall
                changed, price = new_changed, new_price
            else:
                for change in range(made - 1, -1, -1):
                    _set(factors, model, point, figures, undo[change, 0], undo[change, 1])
    return best_score < math.inf


@step
def _a_moved_knob(moves: Moves, point: Integers, bits: np.uint64) -> int:
    """Draw one of the moved knobs, or the first free knob if none has moved."""
    moved = 0
    for at in range(len(moves.free)):
        moved += point[moves.free[at]] != moves.home[moves.free[at]]
    passed = below(bits, moved)
    for at in range(len(moves.free)):
        passed -= point[moves.free[at]] != moves.home[moves.free[at]]
        if passed < 0:
            return moves.free[at]  # type: ignore[no-any-return]
    return moves.free[0]  # type: ignore[no-any-return]


@step
def _next_index(moves: Moves, knob: int, index: int, bits: np.uint64) -> int:
    """Mostly a step or two, sometimes a leap, and sometimes back to the starting value."""
    low, high = moves.lowest[knob], moves.highest[knob]
    dice = np.int64(bits & np.uint64(0xFFFFFFFF))
    share = (dice >> 8) / 2**24
    if dice & 7 == 0:
        index = moves.home[knob]
    elif moves.ordered[knob]:
        index += int((high - low + 1) ** (share * share * share)) * (1 if dice & 8 else -1)
    else:
        index = low + int(share * (high - low + 1))
    return min(max(index, low), high)


@step
def _set(
    factors: Factors, model: Draw, point: Integers, figures: Floats, knob: int, index: int
) -> None:
    for sign in (-1, 1):
        for term in range(model.starts[knob], model.starts[knob + 1]):
            level = _level(factors, model.first[term], point)
            level *= _level(factors, model.second[term], point)
            figures[model.response[term]] += sign * model.coefficient[term] * level
        point[knob] = index


@step
def _level(factors: Factors, factor: int, point: Integers) -> float:
    form, knob = factors.form[factor], factors.knob[factor]
    if form == CONSTANT:
        return 1.0
    if form == AMOUNT:
        level = factors.amounts[factors.starts[knob] + point[knob]]
    elif form == AT_LEAST:
        level = 1.0 if point[knob] >= factors.mark[factor] else 0.0
    else:
        level = 1.0 if point[knob] == factors.mark[factor] else 0.0
    return level - factors.at_centre[factor]  # type: ignore[no-any-return]


@step
def _shortfall(model: Draw, figures: Floats) -> float:
    total = 0.0
    for at in range(len(figures)):
        total += max(0.0, model.lows[at] - figures[at], figures[at] - model.highs[at])
    return total

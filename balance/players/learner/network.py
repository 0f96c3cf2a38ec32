"""The learner's network, and one update of it by PPO (Schulman and others, 2017).

The features of a choice are summed into a first layer, and a second follows; both are leaky ReLU.
The value of the choice is linear in the second. So is each option's score, through the sum of its
parts. Every weight lies in one matrix, so that one sparse Adam step serves them all.

A choice arrives as row numbers: its features, then each option's parts, each list closed by `END`.
"""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.kernels.compiling import lean_kernel, step
from balance.kernels.vectors import WIDTH, add_row, dot_rows
from balance.players.learner.features import END

Floats = NDArray[np.float32]
Reals = NDArray[np.float64]
Ints = NDArray[np.int32]

# The matrix starts with the second layer's weights, a row for each unit of the first.
BIAS, VALUE, FIXED_ROWS = range(WIDTH, WIDTH + 3)
FIRST, SECOND, D_FIRST, D_SECOND, LAYERS = range(5)  # rows of the scratch space
LEAK = 0.1
CLIP, MOST_RATIO = 0.2, 3.0  # of an option's chance now to its chance when it was taken
VALUE_WEIGHT = 0.5
STRIDES = (1_000_003, 2_750_159, 7_368_787)  # an epoch's order: primes, so each choice comes once


class Lesson(NamedTuple):
    """A batch of choices, and how each turned out."""

    rows: Ints  # of every choice, end to end
    starts: Ints  # of each choice in those, and then their end
    taken: Ints
    chances: Reals  # that the option taken had
    advantages: Reals
    returns: Reals


class Pace(NamedTuple):
    rate: float
    entropy: float  # the bonus for it
    barrier: float  # the pull towards even odds, which keeps every option being tried
    sharpness: float  # scores are multiplied by this
    minibatch: int
    imitates: bool  # so it makes every choice of the lesson likelier, however it turned out


class Adam(NamedTuple):
    """Adam's moments (Kingma and Ba, 2015), and the gradient of the minibatch under way."""

    mean: Floats
    square: Floats
    gradient: Floats
    is_touched: NDArray[np.bool_]
    touched: Ints  # how many rows have a gradient, and then those rows


def scratch_space() -> Floats:
    return np.zeros((LAYERS, WIDTH), np.float32)


@lean_kernel
def chances_of(weights: Floats, layers: Floats, choice: Any, chances: Reals) -> None:
    _softmax(chances, chances, _forward(weights, layers, choice, 0, len(choice), 1.0, chances))


@lean_kernel
def sample(
    weights: Floats, layers: Floats, choice: Any, chances: Reals, sharpness: float, luck: float
) -> tuple[int, float, float]:
    """The option that a uniform number picks, its chance, and the value of the choice."""
    options = _forward(weights, layers, choice, 0, len(choice), sharpness, chances)
    _softmax(chances, chances, options)
    taken = 0
    while taken < options - 1 and luck >= chances[taken]:
        luck -= chances[taken]
        taken += 1
    return taken, chances[taken], dot_rows(layers, SECOND, weights, VALUE)


@lean_kernel
def update(
    weights: Floats, layers: Floats, adam: Adam, lesson: Lesson, pace: Pace, room: Reals
) -> None:
    """Learn a lesson. `room` has two rows, each as long as its widest choice."""
    size, scores, chances = len(lesson.taken), room[0], room[1]
    for stride in STRIDES:
        for done in range(1, size + 1):
            at = done * stride % size
            start, stop = lesson.starts[at], lesson.starts[at + 1]
            options = _forward(weights, layers, lesson.rows, start, stop, pace.sharpness, scores)
            _softmax(scores, chances, options)
            _to_slopes(scores, chances, options, lesson, at, pace)
            surprise = lesson.returns[at] - dot_rows(layers, SECOND, weights, VALUE)
            _backward(weights, layers, adam, lesson.rows, start, stop, scores, surprise)
            if done % pace.minibatch == 0:
                _step(weights, adam, pace)


@step
def _forward(
    weights: Floats, layers: Floats, rows: Any, at: int, stop: int, sharpness: float, scores: Reals
) -> int:
    """Fill the layers and the options' scores. Returns the number of options."""
    for unit in range(WIDTH):
        layers[FIRST, unit] = layers[SECOND, unit] = 0
    while rows[at] != END:
        add_row(layers, FIRST, weights, rows[at], 1)
        at += 1
    add_row(layers, SECOND, weights, BIAS, 1)
    for unit in range(WIDTH):
        layers[FIRST, unit] *= _gain(layers[FIRST, unit])
    for unit in range(WIDTH):
        add_row(layers, SECOND, weights, unit, layers[FIRST, unit])
    for unit in range(WIDTH):
        layers[SECOND, unit] *= _gain(layers[SECOND, unit])
    layers[SECOND, 0] = 1  # which gives the value and each part a bias
    options, score = 0, 0.0
    for place in range(at + 1, stop):
        if rows[place] == END:
            scores[options], score = sharpness * score, 0.0
            options += 1
        else:
            score += dot_rows(layers, SECOND, weights, rows[place])
    return options


@step
def _gain(level: float) -> np.float32:
    """A unit that is off still leaks a little, so that it can come back on."""
    return np.float32(1 if level > 0 else LEAK)


@step
def _softmax(scores: Reals, chances: Reals, options: int) -> None:
    top, total = scores[0], 0.0
    for option in range(options):
        top = max(top, scores[option])
    for option in range(options):
        # exp(x) = exp(x / 256) ** 256, since the system's own exp differs between machines.
        small = max(scores[option] - top, -40.0) / 256
        odds = 1 + small * (1 + small / 2)
        for _ in range(8):
            odds *= odds
        chances[option] = odds
        total += odds
    for option in range(options):
        chances[option] /= total


@step
def _to_slopes(
    scores: Reals, chances: Reals, options: int, lesson: Lesson, at: int, pace: Pace
) -> None:
    """Replace each score with the objective's slope along it."""
    taken, advantage = lesson.taken[at], lesson.advantages[at]
    ratio = chances[taken] / lesson.chances[at]
    is_clipped = ratio > 1 + CLIP if advantage > 0 else ratio < 1 - CLIP
    push = 1.0 if pace.imitates else 0.0 if is_clipped else advantage * min(ratio, MOST_RATIO)
    mean = 0.0
    for option in range(options):
        mean += chances[option] * scores[option]
    for option in range(options):
        chance = chances[option]
        slope = push * ((option == taken) - chance) + pace.barrier * (1 / options - chance)
        scores[option] = slope + pace.entropy * chance * (mean - scores[option])


@step
def _backward(
    weights: Floats,
    layers: Floats,
    adam: Adam,
    rows: Ints,
    start: int,
    stop: int,
    slopes: Reals,
    surprise: float,
) -> None:
    for unit in range(WIDTH):
        layers[D_SECOND, unit] = 0
    add_row(layers, D_SECOND, weights, VALUE, VALUE_WEIGHT * surprise)
    add_row(adam.gradient, VALUE, layers, SECOND, VALUE_WEIGHT * surprise)
    features, option = start, 0
    while rows[features] != END:
        features += 1
    for place in range(features + 1, stop):
        if rows[place] == END:
            option += 1
        else:
            add_row(layers, D_SECOND, weights, rows[place], slopes[option])
            _credit(adam, rows[place], layers, SECOND, slopes[option])
    for unit in range(WIDTH):
        layers[D_SECOND, unit] *= _gain(layers[SECOND, unit])
    layers[D_SECOND, 0] = 0
    add_row(adam.gradient, BIAS, layers, D_SECOND, 1)
    for unit in range(WIDTH):
        first = layers[FIRST, unit]
        layers[D_FIRST, unit] = _gain(first) * dot_rows(layers, D_SECOND, weights, unit)
        add_row(adam.gradient, unit, layers, D_SECOND, first)
    for place in range(start, features):
        _credit(adam, rows[place], layers, D_FIRST, 1.0)


@step
def _credit(adam: Adam, row: int, layers: Floats, layer: int, times: float) -> None:
    add_row(adam.gradient, row, layers, layer, times)
    if not adam.is_touched[row]:
        adam.is_touched[row] = True
        adam.touched[0] += 1
        adam.touched[adam.touched[0]] = row


@step
def _step(weights: Floats, adam: Adam, pace: Pace) -> None:
    rate, share = np.float32(pace.rate), np.float32(1 / pace.minibatch)
    tiny = np.float32(1e-10)  # it also keeps the moments from slow, subnormal numbers
    for at in range(FIXED_ROWS + adam.touched[0]):
        row = at if at < FIXED_ROWS else adam.touched[at - FIXED_ROWS + 1]
        adam.is_touched[row] = False
        mean, square, gradient = adam.mean[row], adam.square[row], adam.gradient[row]
        own = weights[row]
        for unit in range(len(own)):
            slope, gradient[unit] = share * gradient[unit], 0
            mean[unit] += np.float32(0.1) * (slope - mean[unit]) + tiny * tiny
            square[unit] += np.float32(0.01) * (slope * slope + tiny - square[unit])
            own[unit] += rate * mean[unit] / np.float32(sqrt(square[unit]))
    adam.touched[0] = 0

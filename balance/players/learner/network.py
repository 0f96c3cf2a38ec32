"""The learner's network, and one update of it by PPO (Schulman and others, 2017).

The features of a choice are summed into a first layer, and a second follows; both are leaky ReLU.
The value of the choice is linear in the second. So is each option's score, through the sum of its
parts. Every weight lies in one matrix, whose rows the narrower second layer only half fills.

A choice arrives as row numbers: its features, then each option's parts, each list closed by `END`.
"""

from math import prod, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.kernels.compiling import lean_kernel, step
from balance.kernels.vectors import HALF, WIDTH, add_half, add_row, dot_halves
from balance.players.learner.features import END

Floats = NDArray[np.float32]
Reals = NDArray[np.float64]
Ints = NDArray[np.int32]

# The matrix starts with the second layer's weights, a row for each unit of the first.
FIRST_BIAS, SECOND_BIAS, VALUE, FIXED_ROWS = range(WIDTH, WIDTH + 4)
# Rows of the scratch space. The means are those of the minibatch under way.
FIRST, SECOND, D_FIRST, D_SECOND, MEAN_FIRST, MEAN_SECOND, LAYERS = range(7)
LEAK = 0.1
CLIP, MOST_RATIO = 0.2, 3.0  # of an option's chance now to its chance when it was taken
VALUE_WEIGHT = 0.15
BIAS_HASTE = 10  # a bias is one weight, and must keep up with a row of them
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
    feature_rate: float
    rate: float  # for every other weight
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
    uses: Ints  # of each row, counted downwards for a part
    touched: Ints  # how many rows have a gradient, and then those rows


def scratch_space() -> Floats:
    return zeros(LAYERS, WIDTH)


def zeros(*shape: int) -> Floats:
    """An array that starts on a cache line, so that no vector straddles two."""
    room = np.zeros(prod(shape) + 16, np.float32)
    return room[-room.ctypes.data % 64 // room.itemsize :][: prod(shape)].reshape(shape)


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
    return taken, chances[taken], dot_halves(layers, SECOND, weights, VALUE)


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
            surprise = lesson.returns[at] - dot_halves(layers, SECOND, weights, VALUE)
            _backward(weights, layers, adam, lesson.rows, start, stop, scores, surprise)
            add_row(layers, MEAN_FIRST, layers, FIRST, 1 / pace.minibatch)
            add_half(layers, MEAN_SECOND, layers, SECOND, 1 / pace.minibatch)
            if done % pace.minibatch == 0:
                _step(weights, layers, adam, pace)


@step
def _forward(
    weights: Floats, layers: Floats, rows: Any, at: int, stop: int, sharpness: float, scores: Reals
) -> int:
    """Fill the layers and the options' scores. Returns the number of options."""
    for unit in range(WIDTH):
        layers[FIRST, unit], layers[SECOND, unit] = weights[FIRST_BIAS, unit], 0
    while rows[at] != END:
        add_row(layers, FIRST, weights, rows[at], 1)
        at += 1
    add_half(layers, SECOND, weights, SECOND_BIAS, 1)
    for unit in range(WIDTH):
        layers[FIRST, unit] *= _gain(layers[FIRST, unit])
    for unit in range(WIDTH):
        add_half(layers, SECOND, weights, unit, layers[FIRST, unit])
    for unit in range(HALF):
        layers[SECOND, unit] *= _gain(layers[SECOND, unit])
    layers[SECOND, 0] = 1  # which gives the value and each part a bias
    options, score = 0, 0.0
    for place in range(at + 1, stop):
        if rows[place] == END:
            scores[options], score = sharpness * score, 0.0
            options += 1
        else:
            score += dot_halves(layers, SECOND, weights, rows[place])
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
    for unit in range(HALF):
        layers[D_SECOND, unit] = 0
    add_half(layers, D_SECOND, weights, VALUE, VALUE_WEIGHT * surprise)
    add_half(adam.gradient, VALUE, layers, SECOND, VALUE_WEIGHT * surprise)
    features, option = start, 0
    while rows[features] != END:
        features += 1
    for place in range(features + 1, stop):
        if rows[place] == END:
            option += 1
        else:
            add_half(layers, D_SECOND, weights, rows[place], slopes[option])
            add_half(adam.gradient, rows[place], layers, SECOND, slopes[option])
            _count_use(adam, rows[place], -1)
    for unit in range(HALF):
        layers[D_SECOND, unit] *= _gain(layers[SECOND, unit])
    layers[D_SECOND, 0] = 0
    add_half(adam.gradient, SECOND_BIAS, layers, D_SECOND, 1)
    for unit in range(WIDTH):
        layers[D_FIRST, unit] = dot_halves(layers, D_SECOND, weights, unit)
        add_half(adam.gradient, unit, layers, D_SECOND, layers[FIRST, unit])
    for unit in range(WIDTH):
        layers[D_FIRST, unit] *= _gain(layers[FIRST, unit])
    add_row(adam.gradient, FIRST_BIAS, layers, D_FIRST, 1)
    for place in range(start, features):
        add_row(adam.gradient, rows[place], layers, D_FIRST, 1)
        _count_use(adam, rows[place], 1)


@step
def _count_use(adam: Adam, row: int, way: int) -> None:
    if not adam.uses[row]:
        adam.touched[0] += 1
        adam.touched[adam.touched[0]] = row
    adam.uses[row] += way


@step
def _step(weights: Floats, layers: Floats, adam: Adam, pace: Pace) -> None:
    """Move each weight as if its input were centred on nought, and make up for that in its bias.

    Otherwise the many inputs that are nearly always on all step together, and drown the rest.
    """
    share, layers[MEAN_SECOND, 0] = 1 / pace.minibatch, 0
    for at in range(FIXED_ROWS + adam.touched[0] - 1, -1, -1):
        row = at if at < FIXED_ROWS else adam.touched[at - FIXED_ROWS + 1]
        uses, adam.uses[row] = adam.uses[row], 0
        if uses < 0 or row == VALUE:
            _move_head(weights, layers, adam, row, pace)
        elif uses > 0:
            _move(weights, adam, row, FIRST_BIAS, uses * share, pace.feature_rate, share)
        elif row < WIDTH:
            _move(weights, adam, row, SECOND_BIAS, layers[MEAN_FIRST, row], pace.rate, share)
    for row in range(FIRST_BIAS, SECOND_BIAS + 1):
        _adam(weights, adam, row, WIDTH, pace.rate, share)
    for unit in range(WIDTH):
        layers[MEAN_FIRST, unit] = layers[MEAN_SECOND, unit] = 0
    adam.touched[0] = 0


@step
def _move(
    weights: Floats, adam: Adam, row: int, bias: int, mean: float, rate: float, share: float
) -> None:
    add_row(adam.gradient, row, adam.gradient, bias, -mean)
    add_row(weights, bias, weights, row, mean)
    _adam(weights, adam, row, WIDTH, rate, share)
    add_row(weights, bias, weights, row, -mean)


@step
def _move_head(weights: Floats, layers: Floats, adam: Adam, row: int, pace: Pace) -> None:
    """Move a part or the value, whose bias is its own first weight."""
    add_half(adam.gradient, row, layers, MEAN_SECOND, -adam.gradient[row, 0])
    usual, bias = dot_halves(weights, row, layers, MEAN_SECOND), weights[row, 0]
    _adam(weights, adam, row, HALF, pace.rate, 1 / pace.minibatch)
    drift = dot_halves(weights, row, layers, MEAN_SECOND) - usual
    weights[row, 0] = bias + BIAS_HASTE * (weights[row, 0] - bias) - drift


@step
def _adam(weights: Floats, adam: Adam, row: int, width: int, rate: float, share: float) -> None:
    tiny = np.float32(1e-10)  # it also keeps the moments from slow, subnormal numbers
    mean, square, gradient, own = adam.mean[row], adam.square[row], adam.gradient[row], weights[row]
    for unit in range(width):
        slope, gradient[unit] = np.float32(share) * gradient[unit], 0
        mean[unit] += np.float32(0.1) * (slope - mean[unit]) + tiny * tiny
        square[unit] += np.float32(0.01) * (slope * slope + tiny - square[unit])
        own[unit] += np.float32(rate) * mean[unit] / np.float32(sqrt(square[unit]))

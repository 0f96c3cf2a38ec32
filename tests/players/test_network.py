"""The learner's kernels, against a plain twin in numpy."""

import os
import subprocess
import sys
from array import array

import numpy as np
import pytest

from balance.kernels.vectors import HALF, WIDTH
from balance.players.learner import network
from balance.players.learner.features import END
from balance.players.learner.network import (
    FIRST_BIAS,
    FIXED_ROWS,
    LEAK,
    SECOND_BIAS,
    VALUE,
    VALUE_WEIGHT,
)

ROWS = FIXED_ROWS + 7
FEATURES, OPTIONS = [FIXED_ROWS + at for at in (0, 1)], [[2], [3, 4], [4, 5], []]
OPTIONS = [[FIXED_ROWS + at for at in parts] for parts in OPTIONS]
CHOICE = array("i", [row for rows in (FEATURES, *OPTIONS) for row in (*rows, END)])


@pytest.fixture
def weights():
    return np.random.default_rng(0).uniform(-0.3, 0.3, (ROWS, WIDTH)).astype(np.float32)


def plain(weights):
    """The options' chances, and the choice's value."""
    first = weights[FEATURES].sum(axis=0) + weights[FIRST_BIAS]
    weights = weights[:, :HALF]
    second = np.maximum(first, LEAK * first) @ weights[:WIDTH] + weights[SECOND_BIAS]
    second = np.maximum(second, LEAK * second)
    second[0] = 1
    odds = np.exp([weights[parts].sum(axis=0) @ second for parts in OPTIONS])
    return odds / odds.sum(), weights[VALUE] @ second


def test_it_gives_the_chances_and_the_value_of_the_plain_network(weights):
    (wanted, value), chances = plain(weights), np.empty(len(OPTIONS))
    luck = wanted[0] + wanted[1] / 2
    picked = network.sample(weights, network.scratch_space(), CHOICE, chances, 1.0, luck)
    assert chances == pytest.approx(wanted, rel=1e-3)
    assert picked == pytest.approx((1, wanted[1], value), rel=1e-3)


def test_its_gradient_is_the_slope_of_the_objective(weights):
    taken, advantage, outcome, entropy, barrier = 1, 0.7, -1.0, 0.3, 0.2
    chance = plain(weights)[0][taken]

    def objective(weights):
        chances, value = plain(weights)
        bonus = barrier * np.log(chances).mean() - entropy * chances @ np.log(chances)
        error = VALUE_WEIGHT * (outcome - value) ** 2 / 2
        return advantage * chances[taken] / chance + bonus - error

    whole = (np.array(each, np.int32) for each in (CHOICE, [0, len(CHOICE)], [taken]))
    lesson = network.Lesson(*whole, *np.array([[chance], [advantage], [outcome]], float))
    lesson.rows.flags.writeable = False  # as in training, so that nothing is compiled twice
    moments = np.zeros((3, ROWS, WIDTH), np.float32)
    adam = network.Adam(*moments, *np.zeros((2, ROWS), np.int32))
    no_step = 100  # a minibatch that is never filled
    pace = network.Pace(0.0, 0.0, entropy, barrier, 1.0, no_step, False)
    network.update(weights, network.scratch_space(), adam, lesson, pace, np.empty((2, 4)))
    for nudge in np.random.default_rng(1).normal(0, 1e-7, (5, ROWS, WIDTH)):
        slope = objective(weights + nudge) - objective(weights - nudge)
        found = 2 * (adam.gradient * nudge).sum() / len(network.STRIDES)
        assert found == pytest.approx(slope, rel=0.01)


def test_a_policy_is_the_same_bits_on_the_plainest_processor():
    script = """
import gc, zlib; gc.disable()  # a compiler makes many objects
from tests.players.test_learner import Game, nim, train
print(zlib.crc32(train(Game(nim, 2), 2_000, 1).weights))
"""
    plainest = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_BOUNDSCHECK": "1"}
    own, other = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | more)
        for more in ({}, plainest)
    )
    assert own == other

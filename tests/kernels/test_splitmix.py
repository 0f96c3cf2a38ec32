import math

import numpy as np
import pytest
from scipy.special import chdtrc

from balance.kernels.compiling import step
from balance.kernels.splitmix import draw, game_state, shuffle, skip
from balance.stats.streams import Purpose, Stream

RARE = 1e-4  # a uniform source is rejected this often


@step
def shuffle_each(key, decks):
    for index in range(len(decks)):
        shuffle(game_state(key, np.uint64(index)), decks[index])


def shuffles(cards, games, seed=0):
    decks = np.tile(np.arange(cards, dtype=np.uint8), (games, 1))
    shuffle_each(np.uint64(Stream(seed).key), decks)
    return decks.astype(np.int64)


def assert_uniform(outcomes, kinds, rare=RARE):
    _, counts = np.unique(outcomes, return_counts=True)
    assert len(counts) == kinds
    expected = len(outcomes) / kinds
    assert chdtrc(kinds - 1, ((counts - expected) ** 2).sum() / expected) > rare


def test_it_is_splitmix64():
    assert draw(np.uint64(0))[1] == 0xE220A8397B1DCDAF


def test_skipping_is_drawing():
    state = np.uint64(2**64 - 5)
    for _ in range(7):
        state = np.uint64(draw(state)[0])
    assert state == skip(np.uint64(2**64 - 5), 7)


@pytest.mark.parametrize("cards", range(2, 8))
def test_every_order_is_equally_likely(cards):
    assert_uniform(shuffles(cards, 200_000) @ cards ** np.arange(cards), math.factorial(cards))


def test_any_card_of_a_full_deck_is_equally_likely_in_each_place():
    for place in shuffles(52, 50_000).T:
        assert_uniform(place, 52, RARE / 52)


def test_neighbouring_games_and_seeds_are_independent():
    tops, next_seed = (shuffles(13, 100_000, seed)[:, 0] for seed in (0, 1))
    assert_uniform(tops[::2] * 13 + tops[1::2], 13 * 13)
    assert_uniform(tops * 13 + next_seed, 13 * 13)


def test_every_stream_has_its_own_key():
    keys = [Stream(seed, purpose).key for seed in (*range(100), 2**70) for purpose in Purpose]
    assert len(set(keys)) == len(keys)
    assert all(0 <= key < 2**64 for key in keys)

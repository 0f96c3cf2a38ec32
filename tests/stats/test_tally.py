import numpy as np
import pytest

from balance.stats.tally import Count, Histogram, Ratio, Record, Tally


def tally_of(turns, first_index=0):
    parts = {
        "long": Count(int((turns > 20).sum()), len(turns)),
        "mean": Ratio.of(turns),
        "share": Ratio.of(turns // 3, turns),
        "turns": Histogram.of(turns[turns < 25], int((turns >= 25).sum())),
        "longest": Record(int(turns.max()), first_index + int(turns.argmax())),
    }
    return Tally(len(turns), parts)


@pytest.mark.parametrize("cut", [1, 100, 299])
def test_the_tallies_of_two_parts_add_up_to_that_of_the_whole(cut):
    turns = np.random.default_rng(0).integers(1, 30, 300)
    assert tally_of(turns[:cut]) + tally_of(turns[cut:], cut) == tally_of(turns)


def test_an_empty_tally_adds_nothing_on_either_side():
    tally = tally_of(np.arange(1, 9))
    assert Tally() + tally == tally + Tally() == tally


def test_the_first_game_to_reach_a_record_keeps_it():
    assert Record() + Record(9, 4) + Record(9, 7) + Record() == Record(9, 4)


def test_squares_of_small_integers_do_not_overflow():
    assert Ratio.of(np.array([1_000_000], np.int32)).xx == 1e12


def test_a_part_of_the_wrong_kind_is_refused():
    with pytest.raises(TypeError, match="long is a Count, not a Ratio"):
        tally_of(np.arange(1, 9)).part("long", Ratio)

import itertools
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from balance.space.knobs import FixKind
from balance.space.limits import choice_knob, number_knob
from balance.space.moves import cheapest_first, home, nudged

numbers = st.builds(
    lambda size, current, price: number_knob("n", range(size), current, price),
    st.integers(1, 5),
    st.integers(-1, 5),
    st.integers(0, 3),
)
choices = st.builds(
    lambda size, price: choice_knob("c", "abcd"[:size], "a", price),
    st.integers(1, 4),
    st.integers(0, 3),
)
knob_lists = st.lists(numbers | choices, max_size=4)


@given(knob_lists)
def test_cheapest_first_lists_every_point_once_by_rising_cost(knobs):
    points = list(cheapest_first(knobs))
    assert sorted(points) == list(itertools.product(*(range(len(k.values)) for k in knobs)))
    costs = [sum(k.costs[i] for k, i in zip(knobs, point, strict=True)) for point in points]
    assert costs == sorted(costs)


@given(knob_lists, st.integers())
def test_a_nudge_moves_one_knob_and_stays_in_range(knobs, seed):
    kind, start = FixKind.cheapest(knobs), home(knobs)
    if kind.free:
        point = nudged(start, knobs, kind, Random(seed))
        assert kind.admits(point)
        assert sum(a != b for a, b in zip(start, point, strict=True)) == 1

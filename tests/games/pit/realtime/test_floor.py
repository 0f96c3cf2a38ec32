import pytest

from balance.games.pit.kernel.cards import BEAR, BULL
from balance.games.pit.kernel.state import OFFER, RESPOND, RING
from balance.games.pit.python.moves import Action
from balance.games.pit.realtime.floor import Floor
from balance.stats.streams import Stream
from tests.games.pit.python.seating import table

WHEAT, BARLEY, COFFEE = 0x1, 0x10, 0x100
HANDS = [7 * WHEAT + 2 * BARLEY, 7 * BARLEY + 2 * WHEAT + BULL, 9 * COFFEE + BEAR]


@pytest.fixture
def floor():
    floor = Floor(table(*["basic"] * 3).design, Stream(0), 0)
    floor.state["hands"][:3] = HANDS
    return floor


def bind(floor, maker, taker, cards):
    floor.serve(maker, [], [Action(RESPOND, 2, taker, cards)])


def test_a_call_is_heard_by_the_others_and_locks_nothing(floor):
    floor.serve(0, [], [Action(OFFER, 2)])
    assert [floor.news(seat).heard for seat in range(3)] == [[], [(0, 2)], [(0, 2)]]
    assert floor.news(0).hand == HANDS[0]


def test_two_binding_offers_are_a_trade_whose_cards_nobody_else_sees(floor):
    bind(floor, 0, 1, 2 * BARLEY)
    assert floor.news(1).asked == [(0, 2)]
    bind(floor, 1, 0, 2 * WHEAT)
    first, second, third = (floor.news(seat) for seat in range(3))
    assert (first.hand, second.hand) == (9 * WHEAT, 9 * BARLEY + BULL)
    assert first.heard == [(1, 2, 0, 2 * BARLEY, 2 * WHEAT)]
    assert third.heard == [(1, 2, 0, 0, 0)]
    floor.serve(2, [], [Action(RING)])
    assert floor.round == 1
    floor.serve(1, [], [Action(RING)])
    assert (floor.round, floor.news(0).scores) == (2, [0, 170, -20])


def test_locked_cards_cannot_be_offered_twice_until_withdrawn(floor):
    bind(floor, 0, 1, 2 * BARLEY)
    bind(floor, 0, 2, 2 * BARLEY)
    assert floor.faults == {0: "it gave 2 Barley in a trade of 2 with seat 3, and held 7 Wheat"}
    floor.serve(0, [(1, 2)], [])
    bind(floor, 1, 0, 2 * WHEAT)
    assert floor.news(0).hand == HANDS[0]


def test_an_offer_that_is_passed_over_is_known_to_be_ignored(floor):
    bind(floor, 0, 1, 2 * BARLEY)
    floor.serve(1, [], [])
    assert not floor.concerns(0)
    floor.news(1)
    floor.serve(1, [], [])
    assert floor.news(0).ignored == [(1, 2)]

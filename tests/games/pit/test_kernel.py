"""The kernel against the plain rules, and what must hold in every game."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.games.pit.game import PIT
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.cards import kinds, packed
from balance.games.pit.kernel.pausing import pauses
from balance.games.pit.kernel.state import (
    CYCLE_OVER,
    EVENT,
    OFFER,
    RANG,
    RESPOND,
    SCRIPTED,
    new_state,
    new_table,
)
from balance.games.pit.trace import trace_game
from balance.stats.streams import Stream
from tests.games.pit import plain
from tests.games.pit.agreement import check_seeds

EIGHT = PIT.parse({"lineup": ["basic"] * 8})
DECK = [card.name for card in PIT.cards(EIGHT) for _ in range(card.qty)]


def dealt_table(design, index=0):
    table = new_state(design)
    stepwise.start_game(table, np.uint64(1), index)
    stepwise.deal(table)
    return table


def some_cards(fewest, most):
    """Mostly of a few kinds, or a corner would never come up."""
    names = st.sampled_from(["Wheat"] * 6 + ["Oranges"] * 2 + ["Barley", "Bull", "Bear"])
    cards = st.lists(names, min_size=fewest, max_size=most).map(Counter)
    return cards.map(lambda each: each & Counter(DECK))


def test_every_step_agrees_with_the_plain_rules_and_players():
    """So cards are conserved, trades are legal, the deal moves on, and the busy hear nothing."""
    assert check_seeds(range(48)) == {"win", "deadlock"}


@settings(deadline=None, derandomize=True)
@given(some_cards(6, 10), some_cards(0, 5), st.integers(0, 5))
def test_any_cards_are_legal_exactly_when_the_plain_rules_say_so(hand, cards, number):
    table = dealt_table(EIGHT)
    table["hands"][0] = packed(hand, kinds(EIGHT))
    for claimed in (number, cards.total()):
        table["submitted"] = 0
        legal = stepwise.submit(table, 0, RESPOND, claimed, 1, packed(cards, kinds(EIGHT)))
        assert legal == plain.is_legal_gift(cards, claimed, hand) == table["submitted"]


def test_a_game_has_the_same_deals_whoever_plays():
    designs = [PIT.parse({"lineup": [style] * 4}) for style in ("collector", "shark")]
    first, second = (trace_game(design, Stream(3), 5).rounds[:5] for design in designs)
    assert [(r.dealer, r.dealt) for r in first] == [(r.dealer, r.dealt) for r in second]
    assert first[0].dealt != first[1].dealt
    assert first[0].trades != second[0].trades


def test_every_first_dealer_and_every_order_of_actions_is_as_likely():
    design, games = PIT.parse({"lineup": ["basic"] * 3}), 3_000
    dealers, orders = Counter(), Counter()
    for index in range(games):
        table = dealt_table(design, index)
        for seat in range(3):
            stepwise.submit(table, seat, OFFER, 1, 0, 0)
        stepwise.shuffle_actions(table)
        dealers[int(table["dealer"])] += 1
        orders[tuple(table["order"][:3].tolist())] += 1
    for counts, cases in ((dealers, range(3)), (orders, list(permutations(range(3))))):
        expected = games / len(cases)
        assert all(abs(counts[case] - expected) < 4 * expected**0.5 for case in cases)


def test_a_shark_acts_alike_whatever_the_others_hold_or_have_offered_unheard():
    design = PIT.parse({"lineup": ["shark", *["collector"] * 4]})
    compared = 0
    for index in range(20):
        table = dealt_table(design, index)
        while table["round_open"]:
            if table["listening"] & 1:
                disguised = np.frombuffer(bytearray(table.tobytes()), table.dtype)[0]
                disguised["hands"][1:5] = np.roll(table["hands"][1:5], 1)
                for secret in ("open_until", "free_at", "traded_at"):
                    disguised[secret][1:] = 0
                disguised["calls"] = disguised["unanswered"] = 0
                stepwise.ask_built_ins(disguised)
                stepwise.ask_built_ins(table)
                assert disguised["actions"][0] == table["actions"][0]
                compared += 1
            else:
                stepwise.ask_built_ins(table)
            stepwise.shuffle_actions(table)
            remembered = table["memories"][0].tobytes()
            while stepwise.carry_out(table) != CYCLE_OVER:
                before, remembered = remembered, table["memories"][0].tobytes()
                event = table["event"]
                assert before == remembered or event["hearers"] & 1 or event["other"] == 0
            stepwise.end_cycle(table)
    assert compared > 100


def test_no_more_is_heard_between_two_pauses_than_there_are_seats():
    """Kernels check no bounds, and Python makes room for just that many."""
    design = PIT.parse({"lineup": ["collector"] * 8, "offer_duration": 2, "trade_duration": 1})
    offer, heard, most = np.array([OFFER, 1, 0, 0]), np.zeros(100, EVENT), 0
    for index in range(5):
        table = new_table(design)
        table["rules"]["styles"][0, 0], table["rules"]["scripted"] = SCRIPTED, 1
        for _, events, *_ in pauses(table, np.uint64(1), index, offer, heard, False):
            most = max(most, events)
            assert RANG not in heard["kind"][:events]
    assert most == 8


def test_a_game_that_nobody_can_win_is_capped():
    design = PIT.parse({"lineup": ["collector"] * 3, "values": {"A": 1, "B": 1, "C": 1}})
    rows = PIT.rows(design, Stream(0), range(2))
    assert (rows["outcome"].tolist(), rows["rounds"].tolist()) == (["capped"] * 2, [2_000] * 2)


def test_a_design_too_large_for_the_table_never_reaches_the_kernel():
    with pytest.raises(ValueError, match="three to eight"):
        new_state(replace(EIGHT, lineup=("basic",) * 9))

"""Scripted rounds: the Bull, the Bear, scoring, refusals and stale offers."""

from collections import Counter

import numpy as np
import pytest

from balance.games.pit.game import PIT
from balance.games.pit.kernel import state as words
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.cards import kinds, packed, unpacked
from balance.games.pit.kernel.state import OFFER, REFUSED, RESPOND, RING, TRADED

CARDS = {"W": "Wheat", "B": "Barley", "C": "Coffee", "+": "Bull", "-": "Bear"}
MIXED = ("WWWBBBCCC+", "WWWBBBCCC-", "WWWBBBCCC")


class Round:
    """Three seats whose every move is given. A hand is a letter a card."""

    def __init__(self, hands=MIXED, **rules):
        design = PIT.parse({"lineup": ["basic"] * 3, **rules})
        self.state, self.kinds = words.new_state(design), kinds(design)
        self.state["rules"]["styles"] = words.SCRIPTED
        stepwise.start_game(self.state, np.uint64(0), 0)
        stepwise.deal(self.state)
        self.state["hands"][:3] = [self.cards(hand) for hand in hands]

    def cards(self, letters):
        return packed(Counter(CARDS[letter] for letter in letters), self.kinds)

    def hand(self, seat):
        return unpacked(self.state["hands"][seat], self.kinds)

    def offer(self, seat, number):
        return seat, OFFER, number, 0, 0

    def respond(self, seat, caller, letters):
        return seat, RESPOND, len(letters), caller, self.cards(letters)

    def ring(self, seat):
        return seat, RING, 0, 0, 0

    def cycle(self, *actions, answer=""):
        """The actions, in that order. It returns the kind of each event."""
        for action in actions:
            assert stepwise.submit(self.state, *action)
        self.state["order"] = range(8)
        events = []
        while (status := stepwise.carry_out(self.state)) != words.CYCLE_OVER:
            if status == words.AWAITING:
                stepwise.confirm(self.state, self.cards(answer))
            events.append(self.state["event"]["kind"])
        stepwise.end_cycle(self.state)
        return events

    @property
    def free_at(self):
        return self.state["free_at"][:3].tolist()


@pytest.mark.parametrize(
    ("hands", "points"),
    [
        (("WWWWWWWWW", "BBBBCCCCC+", "BBBBBCCCC-"), [100, -20, -20]),
        (("BBBBBBBBBW", "WWWWCCCC+-", "WWWWCCCCC"), [85, -40, 0]),
        (("WWWWWWWW+", "WBBBBCCCCC", "BBBBBCCCC-"), [100, 0, -20]),
        (("CCCCCCCC+W", "WWWWBBBBC-", "WWWWBBBBB"), [80, -20, 0]),
        (("BBBBBBBBB+", "WWWWCCCCC-", "WWWWWCCCC"), [170, -20, 0]),
    ],
)
def test_a_corner_is_scored(hands, points):
    game = Round(hands)
    assert game.cycle(game.ring(0), game.offer(1, 1)) == [words.RANG]
    stepwise.end_round(game.state)
    score = game.state["score"]
    assert (score["points"][:3].tolist(), score["cycles"]) == (points, 1)


@pytest.mark.parametrize("hand", ["WWWWWWWWW-", "WWWWWWWW+-", "WWWWWWWWB", "WWWWWWWB+"])
def test_ringing_without_a_corner_does_nothing(hand):
    game = Round((hand, *MIXED[1:]))
    assert game.cycle(game.ring(0)) == [words.RANG_IN_VAIN]
    assert game.state["round_open"]
    assert game.free_at == [0, 0, 0]


def test_the_bell_judges_the_hand_as_it_is_at_that_moment():
    game = Round(("WWWWWWWWW", *MIXED[1:]))
    game.cycle(game.offer(0, 1))
    assert game.cycle(game.respond(1, 0, "-"), game.ring(0), answer="W")[1] == words.RANG_IN_VAIN


@pytest.mark.parametrize(("score", "outcome"), [(100, words.WIN), (101, words.GOING)])
def test_reaching_the_winning_score_wins(score, outcome):
    game = Round(("WWWWWWWWW", *MIXED[1:]), winning_score=score)
    game.cycle(game.ring(0))
    stepwise.end_round(game.state)
    assert game.state["score"]["outcome"] == outcome


@pytest.mark.parametrize("gift", ["+", "-", "+-", "W+", "WW-", "WW+-"])
def test_the_bull_and_the_bear_go_alone_together_or_with_a_commodity(gift):
    game = Round(("CCCCCCCBB", "WWWWBBBB+-", "WWWWWBBBCC"))
    game.cycle(game.offer(0, len(gift)))
    assert game.cycle(game.respond(1, 0, gift), answer="C" * len(gift)) == [TRADED]
    assert game.hand(1)["Coffee"] == len(gift)
    assert all(CARDS[letter] in game.hand(0) for letter in gift)
    assert game.free_at == [5, 5, 0]


@pytest.mark.parametrize(("answer", "illegal"), [("", 0), ("WB", 1), ("W", 1), ("W-", 1)])
def test_a_refusal_costs_the_responder_and_leaves_the_offer_open(answer, illegal):
    game = Round()
    game.cycle(game.offer(0, 2))
    before = game.state["hands"].tolist()
    assert game.cycle(game.respond(1, 0, "WW"), answer=answer) == [REFUSED]
    assert (game.state["hands"].tolist(), game.free_at) == (before, [1, 3, 0])
    assert game.state["score"]["illegal_moves"][0] == illegal
    assert game.cycle(game.respond(2, 0, "BB"), answer="CC") == [TRADED]


@pytest.mark.parametrize(("cycle", "event"), [(10, TRADED), (11, REFUSED)])
@pytest.mark.parametrize("renewed_in", [0, 3])
def test_an_offer_goes_stale_unless_it_is_renewed(cycle, event, renewed_in):
    game = Round()
    for now in range(renewed_in + cycle):
        game.cycle(*[game.offer(0, 1)] * (now in (0, renewed_in)))
    assert game.cycle(game.respond(1, 0, "W"), answer="B") == [event]


def test_only_the_first_response_to_an_offer_trades():
    game = Round()
    game.cycle(game.offer(0, 1))
    responses = game.respond(2, 0, "W"), game.respond(1, 0, "W")
    assert game.cycle(*responses, answer="B") == [TRADED, REFUSED]


def test_cards_traded_away_in_the_meantime_are_refused_and_the_longer_wait_stands():
    game = Round()
    game.cycle(game.offer(0, 3), game.offer(1, 3))
    responses = game.respond(2, 1, "WWW"), game.respond(1, 0, "CCC")
    assert game.cycle(*responses, answer="CCC") == [TRADED, REFUSED]
    assert game.free_at == [1, 5, 5]


def test_a_busy_caller_confirms_but_hears_no_offer():
    game = Round(offer_duration=5)
    game.cycle(game.offer(0, 1))
    game.cycle(game.offer(1, 2))
    assert game.state["event"]["hearers"] == 0b110
    assert game.cycle(game.respond(2, 0, "W"), answer="+") == [TRADED]
    assert game.state["event"]["hearers"] == 0b101


@pytest.mark.parametrize(
    "action", [(OFFER, 0, 0), (OFFER, 5, 0), (RESPOND, 1, 0), (RESPOND, 1, 3), (RESPOND, 1, -1)]
)
def test_an_illegal_action_is_counted_and_not_taken(action):
    game = Round()
    assert not stepwise.submit(game.state, 0, *action, game.cards("W"))
    assert (game.state["submitted"], game.state["score"]["illegal_moves"][0]) == (0, 1)

"""Playing the kernel a step at a time, and checking each step against the plain rules."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from balance.games.pit.design import BUILT_INS
from balance.games.pit.game import PIT
from balance.games.pit.kernel import state as words
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.cards import kinds, unpacked
from balance.games.pit.kernel.games import play_batch
from balance.simulation.measurement import measure
from balance.stats.streams import Stream
from tests.games.pit import plain

EVERY_SEAT = range(8)


def random_design(seed):
    rng = Random(seed)
    values = rng.sample(range(60, 200), 8)
    return PIT.parse(
        {
            "lineup": rng.choices(BUILT_INS, k=3 + seed % 6),
            "values": {f"C{at}": value for at, value in enumerate(values)},
            "offer_duration": rng.randint(1, 4),
            "response_duration": rng.randint(1, 6),
            "trade_duration": rng.randint(1, 6),
            "offer_lifetime": rng.choice([1, 2, 5, 10]),
            "bull_bear": rng.random() < 0.8,
            "winning_score": 150,
            "max_cycles": rng.choice([50, 300, 300]),
            "penalty": rng.choice([0, 7, 20, 35]),
            "seconds_per_cycle": rng.choice([0.35, 1, 2]),
            "seconds_per_round": rng.choice([0, 12.5, 30]),
        }
    )


def seats_in(seats):
    return {seat for seat in EVERY_SEAT if seats >> seat & 1}


def check_game(design, stream):
    """The game's outcome, once its steps and its score in a batch are found right."""
    table, players = words.new_state(design), design.players
    stepwise.start_game(table, np.uint64(stream.key), 0)
    first_dealer, points, won = table["dealer"], np.zeros(players, int), []
    while table["score"]["outcome"] == words.GOING:
        assert points.max() < design.winning_score
        referee = _check_deal(design, table, (first_dealer + len(won)) % players)
        while referee.winner is None and referee.cycle < design.max_cycles:
            assert table["round_open"]
            _check_cycle(design, table, referee)
        assert not table["round_open"]
        stepwise.end_round(table)
        if referee.winner is not None:
            points += referee.points()
            won.append(referee)
    score = table["score"]
    finished = points.max() >= design.winning_score
    assert score["outcome"] == (words.WIN if finished else words.DEADLOCK)
    assert score["winner"] == (points.argmax() if finished else words.NOBODY)
    assert score["points"][:players].tolist() == points.tolist()
    assert score["rounds"] == len(won) + (not finished)
    assert score["cycles"] == sum(each.cycle for each in won)
    assert score["trades"] == sum(each.trades for each in won)
    assert score["ten_card_wins"] == sum(each.hands[each.winner].total() == 10 for each in won)
    assert score["round_wins"].tolist() == [sum(e.winner == s for e in won) for s in EVERY_SEAT]
    assert play_batch(design, stream, range(1))[0].tobytes() == score.tobytes()
    if finished:
        figures = measure(PIT, design, PIT.play(design, stream, range(1))).estimates
        minutes = pytest.approx(sum(each.seconds() for each in won) / 60)
        assert figures["median_minutes"].value == minutes == figures["mean_minutes"].value
    return words.OUTCOMES[score["outcome"]]


def check_seeds(seeds):
    return {check_game(random_design(seed), Stream(seed)) for seed in seeds}


def _cards(design, packed):
    return Counter(unpacked(packed, kinds(design)))


def _hands(design, table):
    return [_cards(design, hand) for hand in table["hands"][: design.players]]


def _check_deal(design, table, dealer):
    stepwise.deal(table)
    hands = _hands(design, table)
    assert sum(hands, Counter()) == {card.name: card.qty for card in PIT.cards(design)}
    after_dealer = [hand.total() for hand in (hands * 2)[dealer + 1 :][: design.players]]
    assert after_dealer == [9 + design.bull_bear] * 2 + [9] * (design.players - 2)
    return plain.Referee(design, hands)


def _check_cycle(design, table, referee):
    stepwise.ask_built_ins(table)
    stepwise.shuffle_actions(table)
    actions = table["actions"][table["order"][: table["submitted"]]].tolist()
    assert Counter(seat for _, seat, *_ in actions) <= Counter(referee.free())
    for action in actions:
        _check_choice(design, table, referee, *action)
    for action in actions:
        if referee.winner is None:
            assert stepwise.carry_out(table) == words.CARRIED_OUT
            _check_effect(design, table["event"], referee, *action)
    assert stepwise.carry_out(table) == words.CYCLE_OVER
    stepwise.end_cycle(table)
    referee.cycle += 1
    assert _hands(design, table) == referee.hands
    assert seats_in(table["listening"]) == referee.free()


def _check_choice(design, table, referee, kind, seat, number, caller, packed):
    cards = _cards(design, packed)
    if kind == words.RESPOND:
        assert plain.is_legal_gift(cards, number, referee.hands[seat])
        heard = [offer for offer in referee.unanswered[seat] if offer[:2] == (caller, number)]
        assert heard
    if design.lineup[seat] == "shark":
        return
    choice = {words.RING: ("ring",), words.OFFER: ("offer", number)}.get(kind)
    assert (choice or ("respond", caller, cards)) in plain.permitted(referee, seat)
    if kind == words.RESPOND:
        # Of an offer and its renewal, either may be the one that was answered.
        (answered,) = (
            offer
            for offer in plain.fresh(referee, seat)
            if not table["unanswered"][offer[2] % words.RECENT] >> 8 * seat + offer[0] & 1
        )
        assert answered in heard
        referee.unanswered[seat].remove(answered)


def _check_effect(design, event, referee, kind, seat, number, caller, packed):
    if kind == words.OFFER:
        hearers, told = referee.offer(seat, number), words.OFFERED
    elif kind == words.RING:
        hearers = referee.ring(seat)
        told = words.RANG_IN_VAIN if referee.winner is None else words.RANG
    else:
        given, taken = _cards(design, packed), _cards(design, event["taken"])
        style = design.lineup[caller]
        if style != "basic" and plain.wins(referee.hands[caller]):
            assert not taken
        elif style != "shark" and referee.reaches_caller(seat, caller, given):
            assert taken in (plain.matches(referee, caller, number) or [Counter()])
        hearers = referee.respond(seat, caller, given, taken)
        told = words.TRADED if taken else words.REFUSED
    assert (event["kind"], event["seat"], seats_in(event["hearers"])) == (told, seat, hearers)

"""Choosing several, placing cards, and dice as sheets write them."""

import math
from collections import Counter
from itertools import product
from random import Random

import pytest

from balance.players.simple import ByPlace, RandomPlayer
from balance.table.log import LoggedTable, Unseen, seen_by
from balance.table.table import Table
from tests.players.networks import seated, train
from tests.players.small_games import Game, leaks_of, play


def table_of(player=None, seed=0, log=None):
    players = [player or RandomPlayer(Random(seed))] * 2
    return LoggedTable(players, Random(seed), [] if log is None else log)


def test_several_are_picked_one_at_a_time_with_done_once_it_is_allowed():
    log = []
    assert table_of(ByPlace(-1), log=log).choose_several(1, ["a", "b", "b"], (2, 3), pot=1) == [
        "b",
        "b",
    ]
    assert [(each.asked, each.view) for each in log] == [
        (["a", "b", "b"], {"pot": 1, "picked": []}),
        (["a", "b"], {"pot": 1, "picked": ["b"]}),
        (["a", "done"], {"pot": 1, "picked": ["b", "b"]}),
    ]


@pytest.mark.parametrize(
    ("count", "sizes"), [(0, {0}), (2, {2}), ((0, 2), {0, 1, 2}), ((2, 9), {2, 3})]
)
def test_a_count_is_kept_and_no_copy_is_taken_twice(count, sizes):
    picks = [table_of(seed=seed).choose_several(1, ["a", "b", "b"], count) for seed in range(60)]
    assert set(map(len, picks)) == sizes
    assert all(Counter(each) <= Counter("abb") for each in picks)


def test_a_secret_choice_of_several_leaves_no_trace():
    log = []
    table_of(log=log).choose_several_secretly(1, range(5), (1, 3))
    assert (seen_by(2, log), seen_by(1, log)) == ([], log)


@pytest.mark.parametrize("seed", range(3))
def test_cards_come_in_the_order_in_which_they_were_seen_or_placed(seed):
    deck = table_of(seed=seed).deck(range(5))
    deck.put_under(["y", "z"])
    seen = deck.peek(1, 2)
    deck.put_on_top(["a", "b"])
    assert (len(deck), deck.peek(2), deck.peek(2, 3)) == (9, "a", ["a", "b", seen[0]])
    assert deck.draw(1, 4) == ["a", "b", *seen]
    rest = deck.peek(1, 4)
    assert (sorted(seen + rest[:3]), rest[3]) == ([0, 1, 2, 3, 4], "y")
    assert deck.turn_up(5) == [*rest, "z"]
    assert (bool(deck), deck.draw(1, 0)) == (False, [])


def test_shuffling_in_forgets_every_place():
    def top(seed):
        deck = table_of(seed=seed).deck("a")
        deck.put_on_top(["b"])
        deck.put_under(["c"])
        deck.shuffle_in(["d"])
        return deck.draw(1)

    tops = Counter(map(top, range(800)))
    assert all(abs(tops[card] - 200) < 4 * math.sqrt(800 * 3 / 16) for card in "abcd")


def test_others_see_cards_move_but_never_their_faces_or_the_standings():
    log = []
    table = table_of(log=log)
    deck = table.deck(["secret"] * 4)
    deck.peek(1)
    deck.put_on_top(deck.draw(1, 2))
    deck.put_under([deck.draw(1)])
    deck.shuffle_in([])
    table.standings({1: 3, 2: 4})
    seen = seen_by(2, log)
    assert "secret" not in repr(seen)
    assert [each.value for each in seen] == [Unseen, Unseen, Unseen, 2, Unseen, 1, 0]


@pytest.mark.parametrize(
    ("text", "dice", "added"),
    [
        ("d6", [6], 0),
        ("D3", [3], 0),
        ("3d4-2", [4] * 3, -2),
        (" 1d4 + 1d2 − 1", [4, 2], -1),
        ("0d6+2", [], 2),
    ],
)
def test_dice_have_their_exact_odds(text, dice, added):
    faces = product(*(range(1, sides + 1) for sides in dice))
    exact, table, rolls = Counter(sum(each) + added for each in faces), table_of(), 3_000
    found = Counter(table.roll(text) for _ in range(rolls))
    assert found.keys() == exact.keys()
    for total, ways in exact.items():
        p = ways / exact.total()
        assert abs(found[total] - rolls * p) <= 4 * math.sqrt(rolls * p * (1 - p))


def calling(how):
    """Seat 1 must name the card that is turned up next."""

    def rules(table):
        deck = table.deck([1, 2, 3])
        how(deck)
        return [1] if table.choose(1, [1, 2, 3]) == deck.turn_up() else [2]

    return Game(rules)


@pytest.mark.parametrize(
    ("how", "is_known"),
    [
        (lambda deck: deck.peek(1), True),
        (lambda deck: (deck.peek(1, 2), deck.draw(2)), True),
        (lambda deck: deck.put_on_top([deck.draw(1)]), True),
        (lambda deck: (deck.put_under([deck.draw(1)]), deck.burn(2)), True),
        (lambda deck: deck.put_on_top([deck.draw(2)]), False),
        (lambda deck: (deck.peek(1), deck.shuffle_in([])), False),
    ],
)
def test_search_remembers_what_it_saw_and_no_more(how, is_known):
    wins = sum(1 in play(calling(how), seed, playouts=9)[0] for seed in range(60))
    assert wins == 60 if is_known else abs(wins - 20) < 4 * math.sqrt(60 * 2 / 9)


@pytest.mark.parametrize(("seat", "rate"), [(1, 1), (2, 1 / 3)])
def test_the_learner_uses_its_own_peek_with_no_view(seat, rate):
    game, rng = calling(lambda deck: deck.peek(seat)), Random(1)
    player = seated(train(game, 4_000, 0), 1, rng)
    wins = sum(1 in game.winners(Table([player, None], rng)) for _ in range(600))
    assert abs(wins / 600 - rate) < 4 * math.sqrt(2 / 9 / 600)


@pytest.mark.parametrize(("seat", "leaks"), [(1, 0), (2, 1)])
def test_a_card_in_the_view_leaks_unless_that_seat_peeked(seat, leaks):
    game = Game(lambda table: [table.choose(1, [1, 2], top=table.deck("abc").peek(seat))])
    assert len(leaks_of(game, 6)) == leaks


def test_the_standings_teach_a_game_that_is_never_won():
    def rules(table):
        score = sum(table.choose(1, range(4), turn=turn) == turn for turn in range(4))
        table.standings({1: score})
        scores.append(score)
        return []

    scores, game, rng = [], Game(rules, 1), Random(1)
    player = seated(train(game, 6_000, 0), 1, rng)
    for _ in range(100):
        game.winners(Table([player], rng))
    assert sum(scores[-100:]) > 350  # random play makes 100

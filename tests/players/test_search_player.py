"""The search player plays well, from what its seat saw and nothing else."""

import itertools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import xor
from random import Random
from types import SimpleNamespace

import pytest

from balance.base.errors import RulesError
from balance.players.ismcts import guessing
from balance.players.ismcts.search import SearchPlayer
from balance.players.simple import RandomPlayer, Restricted
from balance.table.log import LoggedTable, seen_by
from benchmarks.playouts import TicTacToe
from tests.players import small_games as games
from tests.players.small_games import Game, leaks_of, play

SECRETS = {
    "a die": lambda table: table.roll(3, to=2),
    "a choice": lambda table: table.choose_secretly(2, [1, 2, 3]),
    "a card": lambda table: table.deck([1, 2, 3]).draw(2),
    "a burnt card": lambda table: table.deck([1, 2, 3]).burn(),
    "another seat's peek": lambda table: table.deck([1, 2, 3]).peek(2),
    "what another seat was shown": lambda table: table.show(table.roll(3, to=[]), to=2),
}


def guessing_game(secret, tell=False):
    def rules(table):
        hidden = SECRETS[secret](table)
        if tell:
            table.show(hidden, to=1)
        return [1] if table.choose(1, [1, 2, 3]) == hidden else [2]

    return Game(rules)


def wins(game, count, **options):
    return sum(1 in play(game, seed, **options)[0] for seed in range(count))


@pytest.mark.parametrize("secret", SECRETS)
def test_it_guesses_a_secret_no_better_than_chance_until_it_is_told(secret):
    error = math.sqrt(150 * 1 / 3 * 2 / 3)
    assert abs(wins(guessing_game(secret), 150, playouts=6) - 50) < 3.5 * error
    assert wins(guessing_game(secret, tell=True), 10, playouts=6) == 10


@pytest.mark.parametrize(
    "game",
    [
        *map(Game, (games.hidden_discards, games.urns, games.dice, games.scrying, games.stirring)),
        Game(games.sealed_bids, 3),
    ],
)
def test_what_a_seat_cannot_see_never_changes_its_move(game):
    """With one seed for the player, true games that look the same to it get the same moves."""
    moves, truths = defaultdict(set), defaultdict(set)
    for seed in range(50):
        log = []
        search = SearchPlayer(game, 1, lambda log=log: seen_by(1, log), 5, Random(0))
        others = [RandomPlayer(Random(f"others {seed}"))] * (game.seats - 1)
        game.winners(LoggedTable([search, *others], Random(seed), log))
        for at, event in enumerate(log):
            if event.seat == 1 and event.view is not None:
                seen = repr([(each.call, each.seat, each.value) for each in seen_by(1, log[:at])])
                moves[seen].add(event.value)
                truths[seen].add(repr(log[:at]))
    assert max(map(len, truths.values())) >= 3
    assert {len(each) for each in moves.values()} == {1}


@pytest.mark.parametrize("host", games.HOSTS)
def test_it_switches_doors(host):
    moves = [play(games.monty_hall(host), seed, playouts=256)[1][-1].value for seed in range(10)]
    assert moves.count("switch") >= 9


def test_it_infers_from_the_options_that_another_seat_must_have_had():
    def rules(table):
        purse = table.roll(3, to=2)
        table.choose(2, [purse, purse + 10])
        return [1] if table.choose(1, [1, 2, 3]) == purse else [2]

    assert wins(Game(rules), 10) == 10


def test_it_does_not_suppose_that_others_see_its_secret_choice():
    def rules(table):
        """Hiding wins two times in three, but never against a seat that could look."""
        place = table.choose_secretly(1, ["give up", "a", "b", "c"])
        if place == "give up":
            return [1] if table.chance(0.3) else [2]
        return [2] if table.choose(2, ["a", "b", "c"]) == place else [1]

    assert all(play(Game(rules), seed, playouts=400)[1][0].value != "give up" for seed in range(8))


@pytest.mark.parametrize("between", [lambda table: None, lambda table: table.deck([0]).draw(1)])
def test_the_seat_that_chooses_second_in_secret_is_no_dupe(between):
    signs = ["rock", "paper", "scissors", "well"]
    beats = {(0, 2), (2, 1), (1, 0), (3, 0), (3, 2), (1, 3)}

    def rules(table):
        first = signs.index(table.choose_secretly(1, signs))
        between(table)
        second = signs.index(table.choose_secretly(2, signs))
        return [table.roll(2) if first == second else 1 if (first, second) in beats else 2]

    games_played = 300
    won = wins(Game(rules), games_played, searching=(1, 2), playouts=48)
    assert abs(won - games_played / 2) < 3 * math.sqrt(games_played / 4)


def test_it_takes_a_sure_win_at_once():
    def rules(table):
        while table.choose(1, ["polish", "shuffle", "finish", "count", "stare"]) != "finish":
            pass
        return [1]

    assert {len(play(Game(rules), seed)[1]) for seed in range(10)} == {1}


def test_it_holds_its_own_at_tic_tac_toe():
    """The benchmark measures its losses, which are too rare to count here."""
    for seed in range(20):
        seat = 1 + seed % 2
        assert 3 - seat not in play(TicTacToe(), seed, [seat], playouts=512)[0]


@pytest.mark.parametrize("start", [(1, 2), (2, 2), (1, 2, 3), (1, 2, 4), (2, 2, 3), (3, 3)])
def test_nim_goes_to_the_first_seat_unless_the_xor_is_zero(start):
    def rules(table):
        heaps, me = list(start), 2
        while any(heaps):
            me = 3 - me
            moves = [(at, left) for at, size in enumerate(heaps) for left in range(size)]
            at, heaps[at] = table.choose(me, moves)
        return [me]

    assert play(Game(rules), 0, [1, 2], playouts=1_000)[0] == [1 if reduce(xor, start) else 2]


@pytest.mark.parametrize("seats", [1, 3, 8])
def test_seats_that_win_together_work_together(seats):
    def rules(table):
        everyone = range(1, seats + 1)
        pulls = [table.choose(seat, ["pull", "rest"]) for seat in everyone]
        return everyone if pulls.count("pull") >= table.roll(seats) else []

    log = play(Game(rules, seats), 0, range(1, seats + 1), playouts=1_500 if seats > 3 else 200)[1]
    assert [each.value for each in log[:-1]].count("pull") >= seats - seats // 8


def test_it_takes_the_best_that_a_ban_leaves():
    game = Game(lambda table: {"win": [1], "draw": [], "lose": [2]}[table.choose(1, options)])
    options, log = ["lose", "win", "draw"], []
    search = SearchPlayer(game, 1, lambda: seen_by(1, log), 16, Random(0))
    assert (
        game.winners(LoggedTable([Restricted(search, "win", False, Random(0))] * 2, Random(0), log))
        == []
    )
    assert search.misfits == 0


def test_a_history_that_cannot_be_found_is_counted_and_gives_nothing_away(monkeypatch):
    def rules(table):
        secret = table.roll(10**9, to=[])
        table.show(str(secret))
        return [1] if table.choose(1, [0, 1]) == secret % 2 else [2]

    monkeypatch.setattr(guessing, "MOST_REPLAYS", 5)
    played = [play(Game(rules), seed) for seed in range(100)]
    assert {(search.choices, search.misfits) for _, _, (search,) in played} == {(1, 1)}
    assert abs(sum(winners == [1] for winners, _, _ in played) - 50) < 3.5 * 5


def test_a_game_that_may_never_end_still_gets_a_move():
    def rules(table):
        if table.choose(1, ["spin", "win"]) == "spin":
            while table.roll(6):
                pass
        return [1]

    assert play(Game(rules), 0, playouts=8)[0] == [1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda table: 1 / 0, "ZeroDivisionError: division by zero. Search met this"),
        (lambda table: table.deck([]).burn(), "this deck is empty"),
        (lambda table: table.choose(1, []), "seat 1 has no options"),
    ],
)
def test_a_fault_that_search_meets_is_told(fault, message):
    def rules(table):
        if table.choose(1, ["safe", "faulty"]) == "faulty":
            fault(table)
        return [1]

    with pytest.raises(RulesError, match=message):
        SearchPlayer(Game(rules), 1, list, 8, Random(0)).choose(["safe", "faulty"], {})


def test_rules_that_do_not_replay_alike_are_told():
    count = itertools.count()
    game = Game(lambda table: [table.show(next(count)) and 1, table.choose(1, [1, 2])])
    with pytest.raises(RulesError, match="do not replay alike"):
        play(game, 0)


class Plain:
    def __init__(self, power):
        self.power, self.marks = power, []


@dataclass
class Changeable:
    power: int
    marks: list


def local_card(power):
    class Card(Changeable):
        def __hash__(self):
            return self.power

    return Card(power, [])


@pytest.mark.parametrize(
    "card",
    [
        Plain,
        local_card,
        lambda power: Changeable(power, []),
        lambda power: SimpleNamespace(power=power, marks=[]),
    ],
)
def test_cards_may_be_the_designers_own_objects_and_may_change(card):
    def rules(table):
        deck = table.deck(card(power) for power in range(5))
        mine, theirs, counts = deck.draw(1), deck.draw(2), Counter()
        for _ in range(2):
            counts[table.choose(1, ["a", "b"], mine=mine, deck=deck)] += 1
            table.show(counts.values())
            mine.marks.append(mine)
            mine.power += 1
        table.show(theirs, to=1)
        return [1] if table.choose(1, range(5), counts=counts) == theirs.power else [2]

    assert wins(Game(rules), 4, playouts=10) == 4
    assert leaks_of(Game(rules), 2) == []


def test_options_may_be_functions_or_objects():
    def rules(table):
        act = table.choose(1, [lambda: 1, lambda: 2, lambda: 3])
        card = table.choose(2, [Plain(1), Plain(2), Plain(3)])
        card.power += act()
        return [1] if table.choose(1, range(2, 7)) == card.power else [2]

    assert wins(Game(rules), 6) == 6

import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from itertools import product
from math import inf, nan
from random import Random

import pytest

from balance.base.errors import RulesError
from balance.table.rows import Row
from balance.table.table import Table, TooLong
from tests.players.networks import seated, train


@dataclass
class Game:
    play: object
    seats: int = 1

    def winners(self, table):
        try:
            return self.play(table)
        except TooLong:
            return ()


def win_rate(game, policy, games=1_000):
    """Seat 1's, among learners."""
    rng = Random(1)
    players = [seated(policy, seat, rng) for seat in range(1, game.seats + 1)]
    return sum(1 in game.winners(Table(players, rng)) for _ in range(games)) / games


def shares(policy, options, view, seat=1, times=1_000):
    player = seated(policy, seat, Random(1))
    taken = Counter(player.choose(options, view) for _ in range(times))
    return {option: taken[option] / times for option in options}


def solo(is_won):
    return Game(lambda table: [1] * is_won(table))


def monty_hall(table):
    prize, first = table.roll(3, to=[]), table.choose(1, [1, 2, 3])
    goats = [door for door in (1, 2, 3) if door not in (prize, first)]
    opened = table.show(goats[table.roll(len(goats), to=[]) - 1])
    shut = [door for door in (1, 2, 3) if door != opened]
    return table.choose(1, shut, first=first, opened=opened) == prize


def nim(table):
    heaps, me = [table.roll(3), table.roll(4), table.roll(5)], 1
    while True:
        heap, taken = table.choose(me, nim_moves(heaps), heaps=heaps)
        heaps[heap] -= taken
        if not any(heaps):
            return [me]
        me = 3 - me


def nim_moves(heaps):
    return [(heap, taken) for heap in range(3) for taken in range(1, heaps[heap] + 1)]


KUHN_ENDS = ("pp", "bp", "bb", "pbp", "pbb")


def kuhn_gain(history, first_card, second_card):
    """The first seat's, in chips."""
    showdown = (1 if first_card > second_card else -1) * (1 if history == "pp" else 2)
    return {"bp": 1, "pbp": -1}.get(history, showdown)


def kuhn(table):
    deck, history = table.deck([0, 1, 2]), ""
    cards = deck.draw(1), deck.draw(2)
    while history not in KUHN_ENDS:
        at = len(history) % 2
        history += table.choose(at + 1, ["p", "b"], card=cards[at], history=history)
    return [1 if table.chance(0.5 + kuhn_gain(history, *cards) / 4) else 2]


def test_it_switches_doors():
    game = solo(monty_hall)
    assert win_rate(game, train(game, 12_000, 1)) == pytest.approx(2 / 3, abs=0.05)


def test_it_cannot_guess_a_hidden_die():
    game = solo(lambda table: table.roll(6, to=[]) == table.choose(1, range(1, 7)))
    assert win_rate(game, train(game, 8_000, 1), 3_000) == pytest.approx(1 / 6, abs=0.021)


def test_it_finds_the_winning_moves_of_nim():
    policy, right = train(Game(nim, 2), 50_000, 1), []
    for heaps in map(list, product(range(4), range(5), range(6))):
        if excess := heaps[0] ^ heaps[1] ^ heaps[2]:
            moves = shares(policy, nim_moves(heaps), {"heaps": heaps}, times=20)
            right += [sum(p for (at, n), p in moves.items() if heaps[at] - n == heaps[at] ^ excess)]
    assert sum(right) / len(right) > 0.85


def test_it_mixes_rock_paper_and_scissors():
    hands = ["rock", "paper", "scissors"]

    def play(table):
        first, second = (hands.index(table.choose_secretly(seat, hands)) for seat in (1, 2))
        return [[], [1], [2]][(first - second) % 3]

    policy = train(Game(play, 2), 60_000, 1)
    for seat in (1, 2):
        assert all(0.2 < share < 0.47 for share in shares(policy, hands, {}, seat).values())


def test_a_best_response_gains_little_in_kuhn_poker():
    policy = train(Game(kuhn, 2), 60_000, 1)

    def best(me, card, history, likely):
        if history in KUHN_ENDS:
            if me == 1:
                return sum(p * kuhn_gain(history, card, other) for other, p in likely.items())
            return -sum(p * kuhn_gain(history, other, card) for other, p in likely.items())
        if len(history) % 2 + 1 == me:
            return max(best(me, card, history + move, likely) for move in "pb")
        odds = {
            c: shares(policy, ["p", "b"], {"card": c, "history": history}, 3 - me) for c in likely
        }
        return sum(
            best(me, card, history + move, {c: p * odds[c][move] for c, p in likely.items()})
            for move in "pb"
        )

    gains = [
        best(me, card, "", {other: 1 / 6 for other in range(3) if other != card})
        for me, card in product((1, 2), range(3))
    ]
    assert sum(gains) / 2 < 0.15  # 0.46 against random play


def test_eight_seats_learn_their_own_aims_from_one_view():
    def play(table):
        return [seat for seat in range(1, 9) if table.choose(seat, [0, 1]) == seat % 2] or [1]

    policy = train(Game(play, 8), 12_000, 1)
    assert all(shares(policy, [0, 1], {}, seat)[seat % 2] > 0.9 for seat in range(2, 9))


def test_partners_agree_on_a_signal():
    def play(table):
        hint = table.choose(1, ["wink", "nod"], coin=(coin := table.chance(0.5, to=1)))
        return [1, 2] * (table.choose(2, [True, False], hint=hint) == coin)

    game = Game(play, 2)
    assert win_rate(game, train(game, 30_000, 1)) > 0.9


class Side(Enum):
    LOW, HIGH = range(2)


@pytest.mark.parametrize(
    "told",
    [
        lambda high, noise: high,
        lambda high, noise: "yes" if high else None,
        lambda high, noise: Side.HIGH if high else Side.LOW,
        lambda high, noise: (high * 1000 + noise) * 1e-9,
        lambda high, noise: -(10**12) + high * 1000 + noise,
        lambda high, noise: inf if high else nan,
        lambda high, noise: Random(noise).sample([*"abcdefg", "hi" if high else "lo"], 8),
        lambda high, noise: [*["x", "o"][:: 1 if high else -1], str(noise)],
        lambda high, noise: [[noise, high], [0, 1]],
        lambda high, noise: {"hi" if high else "lo", noise},
        lambda high, noise: {"gold": [high * 500 + noise], "wood": noise},
    ],
    ids=[
        "flag",
        "text",
        "enum",
        "tiny",
        "large",
        "infinite",
        "hand",
        "board",
        "nested",
        "set",
        "dict",
    ],
)
def test_it_reads_a_view(told):
    def is_won(table):
        high = table.chance(0.5)
        return table.choose(1, [False, True], clue=told(high, table.roll(300))) == high

    game = solo(is_won)
    assert win_rate(game, train(game, 8_000, 1), 300) > 0.9


def test_it_judges_new_options_and_views_by_what_they_share_with_old_ones():
    def is_won(table):
        colour = str(table.roll(5))
        return table.choose(1, [("keep", colour), ("drop", colour)], turn=1)[0] == "keep"

    policy, options = train(solo(is_won), 8_000, 1), [("drop", "new"), ("keep", "new")]
    assert shares(policy, options, {"turn": 1})[options[1]] > 0.9
    strange = shares(policy, ["a", 2.5, None], {"turn": 10**400, "hand": ["new", {"b": []}]})
    assert list(strange.values()) == pytest.approx([1 / 3] * 3, abs=0.05)


def test_among_many_rows_it_judges_a_new_one_by_its_stats():
    cards = [Row(f"card {at}", {"attack": at % 10, "art": at % 7}) for at in range(60)]

    def is_won(table):
        deck = table.deck(cards)
        return table.chance(table.choose(1, [deck.turn_up(), deck.turn_up()]).attack / 10)

    weak, strong = Row("new", {"attack": 1, "art": 3}), Row("newer", {"attack": 8, "art": 3})
    assert shares(train(solo(is_won), 15_000, 1), [weak, strong], {})[strong] > 0.9


def test_a_repeated_option_is_no_likelier():
    policy = train(solo(lambda table: False), 100, 1)
    assert shares(policy, ["a", "a", "a", "b"], {})["b"] == pytest.approx(0.5, abs=0.05)
    assert shares(policy, ["a", "a"], {}) == {"a": 1}


@pytest.mark.parametrize("options", [["only"], ["same", "same"], ["left", "right"]])
def test_training_ends_though_the_game_never_does(options):
    def play(table):
        while True:
            table.choose(1, options)

    found = shares(train(Game(play), 15_000, 1), options, {})
    assert min(found.values()) > 0.4


@pytest.mark.parametrize("value", [object(), [object()], {"a": print}, bytearray])
def test_a_view_that_it_cannot_read_is_an_error(value):
    game = solo(lambda table: table.choose(1, [0, 1], board=value))
    with pytest.raises(RulesError, match=r"the view's board\. Pass numbers"):
        train(game, 100, 1)


def test_a_policy_is_plain_data_that_its_seed_decides():
    class Row(str):  # local, so it cannot be pickled
        pass

    def is_won(table):
        cards = [Row("Ace"), Row("Two")]
        return table.choose(1, cards, hand=cards[: table.roll(2)], top=cards[0]) == "Ace"

    game = solo(is_won)
    policy, again, other = (train(game, 4_000, seed) for seed in (1, 1, 2))
    assert policy.weights == again.weights != other.weights
    size = len(pickle.dumps(policy))
    assert win_rate(game, policy) == win_rate(game, pickle.loads(pickle.dumps(policy))) > 0.9
    assert len(pickle.dumps(policy)) == size


def test_it_finds_the_one_good_card_among_many_that_look_alike():
    cards = [Row(f"card {at}", {"points": at % 5}) for at in range(60)]

    def is_won(table):
        offer = table.deck(cards).draw(1, 6)
        card = table.choose(1, offer)
        return card == "card 55" or table.chance(card.points / 10)

    options = [cards[at] for at in (4, 9, 55)]
    assert shares(train(solo(is_won), 30_000, 1), options, {})["card 55"] > 0.9


def test_it_does_not_idle_where_that_is_free():
    def is_won(table):
        for _ in range(8):
            while table.choose(1, ["flip", "tidy"]) == "tidy":
                pass
            heads = table.chance(0.5)
        return heads

    assert shares(train(solo(is_won), 10_000, 1), ["flip", "tidy"], {})["tidy"] < 0.1


@pytest.mark.parametrize(("length", "choices"), [(4, 600), (10, 1_000), (100, 2_400)])
def test_by_default_a_longer_game_has_more_practice(monkeypatch, length, choices):
    for name, value in {"GAMES": 100, "LEAST": 600, "MOST": 2_400}.items():
        monkeypatch.setattr(f"balance.players.learner.training.{name}_BY_DEFAULT", value)
    made = []
    train(
        solo(lambda t: made.extend(t.choose(1, [0, 1], at=at) for at in range(length)) or 0), 0, 1
    )
    assert choices <= len(made) < choices + 200 + length  # it finishes its batch


def test_naming_the_learner_imports_no_numpy():
    check = "import sys, balance.players.kinds; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0

"""The learner as a whole: what it remembers, who teaches it, and how it takes a ban."""

from dataclasses import dataclass, field
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.players.duels import Referee
from balance.players.learner.policy import NetworkPlayer, Policy
from balance.players.learner.schooling import Adapting, Fresh, Warm
from balance.players.learner.scouting import Scouting
from balance.players.learner.training import trained
from balance.players.plans.plan import Plan, Wish
from balance.players.simple import ByPlace
from balance.players.steps import Bench
from balance.table.log import LoggedTable, SeenBy
from tests.players import small_games


@dataclass
class Game(small_games.Game):
    strategies: dict = field(default_factory=dict)


def result(step, game, training):
    bench = Bench(game, {"learner_training": training}, 0)

    @cache
    def done(step):
        return step(bench, [done(each) for each in step.needs(bench.settings)])

    return done(step)


def games_of(game, policy, games=300):
    referee = Referee(game, Random(0))
    return [referee.play([policy] * game.seats, deal) for deal in range(games)]


def win_rate(game, policy):
    return sum(ends[0].payoff == 1 for _, ends in games_of(game, policy)) / 300


def guessing(view):
    """A sign is shown, other things happen, and then the sign must be named."""

    def rules(table):
        sign = table.show(["sun", "moon", "star"][table.roll(3, to=[]) - 1])
        for _ in range(4):
            table.roll(6)
        return [1] * (table.choose(1, ["sun", "moon", "star"], **view(sign)) == sign)

    return Game(rules, 1)


@pytest.mark.parametrize(
    ("view", "reads_log"),
    [(lambda _: {}, True), (lambda _: {"turn": 1}, True), (lambda sign: {"sign": sign}, False)],
    ids=["no view", "a view that lacks it", "a view that has it"],
)
def test_it_reads_the_log_where_the_view_is_not_enough(view, reads_log):
    policy = result(Fresh(0), guessing(view), 4_000)
    assert policy.reads_log is reads_log
    assert win_rate(guessing(view), policy) > 0.9


SECRETS = {
    "die": lambda table, n, to: table.roll(n, to=to),
    "shown": lambda table, n, to: table.show(n, to=to),
    "card": lambda table, n, to: table.deck([f"card {n}"]).draw(to),
    "peek": lambda table, n, to: table.deck([f"card {n}"]).peek(to),
    "choice": lambda table, n, to: table.choose_secretly(to, [f"sign {n}", "none"]),
    "burnt": lambda table, n, to: table.deck([n]).burn(),
    "put back": lambda table, n, to: table.deck([]).put_on_top([n]),
    "standings": lambda table, n, to: table.standings({1: n, 2: 0}),
}


@cache
def reader_of_secrets():
    def rules(table):
        for secret in SECRETS.values():
            for to in 1, 2:
                secret(table, number := table.roll(2, to=[]) ** 6, to)
        return [1 if table.choose(1, [1, 64]) == number else 2]

    return trained(Game(rules), 6_000, Random(0), reads_log=True)


def odds_after(secrets, to):
    table = LoggedTable([ByPlace(0)] * 2, Random(0), log := [])
    for name, number in secrets:
        SECRETS[name](table, number, to)
    return NetworkPlayer(reader_of_secrets(), 1, 2, Random(0), SeenBy(1, log)).odds([1, 64], {})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([*SECRETS]), st.sampled_from([1, 64])), min_size=1))
def test_nothing_that_its_seat_did_not_see_moves_its_odds(secrets):
    others = [(name, 65 - number) for name, number in secrets]
    assert odds_after(secrets, to=2) == odds_after(others, to=2)


@pytest.mark.parametrize("name", ["die", "shown", "card", "peek", "choice"])
def test_what_its_seat_saw_does(name):
    assert odds_after([(name, 1)], to=1) != odds_after([(name, 64)], to=1)


def lock(table):
    """Only one combination in 3 to the 8th opens it, so self-play never finds that."""
    return [1] * all([table.choose(1, range(3), wheel=at) == at % 3 for at in range(8)])  # noqa: C419


def test_a_strategy_that_the_network_cannot_match_teaches_it():
    def by_heart(options, view, rng):
        return view.wheel % 3

    assert win_rate(Game(lock, 1), result(Fresh(0), Game(lock, 1), 2_000)) < 0.1
    game = Game(lock, 1, {"by_heart": by_heart, "low": lambda options, view, rng: 0})
    assert [each.strategy for each in result(Scouting(), game, 2_000).teachers] == ["by_heart"]
    assert win_rate(game, result(Fresh(0), game, 2_000)) > 0.9


def test_a_habit_that_can_be_answered_is_no_teacher():
    hands = ["rock", "paper", "scissors"]

    def rules(table):
        first, second = (hands.index(table.choose_secretly(s, hands, turn=1)) for s in (1, 2))
        return [[], [1], [2]][(first - second) % 3]

    habits = {hand: lambda options, view, rng, hand=hand: hand for hand in hands}
    assert not result(Scouting(), Game(rules, 2, habits), 6_000).teachers


def duel(table, far="bow"):
    """A sword is best, and wants to be near. A bow is nearly as good, but only from afar."""
    scores = {}
    for seat in 1, 2:
        weapon = table.choose(seat, ["sword", "bow"], weapon="")
        is_far = table.choose(seat, ["near", "far"], weapon=weapon) == "far"
        scores[seat] = table.roll(20) + (weapon == "sword") + 15 * (is_far == (weapon == far))
    return [seat for seat in scores if scores[seat] == max(scores.values())]


def test_a_banned_seat_adapts_only_where_that_wins_more():
    game, plan = Game(duel), Plan(((Wish("sword"),), (Wish("near"),)))
    policy = Policy(trained(game, 8_000, Random(0), reads_log=False), plan)
    bench = Bench(game, {}, 0)
    parts = [Adapting(Fresh(0), ("*",), part)(bench, [policy]) for part in range(2)]
    adapted = {name: part[name] for part in parts for name in part}
    assert "bow" not in adapted
    player = adapted["sword"].take_seat(game, 1, Random(0), list)
    assert sum(player.choose(["near", "far"], {"weapon": "bow"}) == "far" for _ in range(100)) > 80


def test_a_warm_start_follows_a_change_in_the_design():
    def swords_from_afar(policy):
        player = policy.take_seat(changed, 1, Random(0), list)
        return sum(player.choose(["near", "far"], {"weapon": "sword"}) == "far" for _ in range(100))

    changed = Game(lambda table: duel(table, far="sword"))
    start = Policy(trained(Game(duel), 20_000, Random(0), reads_log=False))
    warm = Warm(0)(Bench(changed, {"learner_training": 20_000}, 0), [start])
    assert swords_from_afar(start) < 20
    assert swords_from_afar(warm) > 80


@pytest.mark.parametrize(
    "options", [["left", "right", "wait"], [f"card {n}" for n in range(1_000)]]
)
@pytest.mark.parametrize("ends", [True, False])
def test_scouting_ends_though_nobody_wins_or_the_game_goes_on_for_ever(options, ends, monkeypatch):
    monkeypatch.setattr("balance.table.table.MOST_CHOICES", 50)
    monkeypatch.setattr("balance.players.learner.scouting.LEAST_DUEL", 50)
    monkeypatch.setattr("balance.players.learner.scouting.TRAINING_A_GENERATION", 50)

    def rules(table):
        while table.choose(1, options, turn=1) and not ends:
            pass
        return []

    assert result(Scouting(), Game(rules, 1), 100).teachers == []

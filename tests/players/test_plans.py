from random import Random

import pytest

from balance.players.duels import Referee
from balance.players.plans.evolution import Population, tidied, watched
from balance.players.plans.habits import Habits
from balance.players.plans.plan import Plan, Planner, Wish
from balance.players.simple import ByPlace, RandomPlayer
from tests.players.small_games import Game


class Following:
    reads_log = False

    def __init__(self, plan=None):
        self.plan = plan or Plan()

    def take_seat(self, rules, seat, rng, seen):
        return Planner(self.plan, RandomPlayer(rng))


def market(set_bonus):
    """A coin is worth 2. One gem is worth less, but gems are scored as a set."""

    def rules(table):
        scores = {}
        for seat in 1, 2:
            bag = [table.choose(seat, ["coin", "gem", "dust", "sand"]) for _ in range(12)]
            scores[seat] = 2 * bag.count("coin") + set_bonus * bag.count("gem") ** 2
            scores[seat] += table.roll(12)
        return [seat for seat in scores if scores[seat] == max(scores.values())]

    return Game(rules)


def evolved(game):
    referee = Referee(game, Random(0))
    usual = watched(referee, Following(Plan(((Wish("coin"),),))), 500)
    population = Population.of(Habits(usual, watched(referee, Following(), 500)), 24)
    for generation in range(12):
        referee.choices = 0
        evidence = population.tried(referee, Following, 10**6, 120, generation / 11)
        population = population.moved([evidence], generation / 11)
    return [tidied(plan, watched(referee, Following(plan), 500)) for plan in population.plans()]


def test_a_plan_takes_the_first_wish_that_is_open():
    plan = Plan(((Wish("Duke", first=4), Wish("Mill", 2), Wish("coin")),))
    player = Planner(plan, ByPlace(0))
    picks = [player.choose(["coin", "Mill", "Duke"], {}) for _ in range(5)]
    assert picks == ["Mill", "Mill", "coin", "Duke", "Duke"]
    assert plan.in_words == ("Duke from the 4th pick > 2 Mill > coin",)


def test_what_a_plan_leaves_open_goes_to_the_other_player():
    player = Planner(Plan(((Wish("bid", 1),),)), ByPlace(-1))
    assert player.choose(["north", "south"], {}) == "south"
    assert player.choose([("bid", 1), ("bid", 2), "pass"], {}) == ("bid", 2)
    assert player.choose([("bid", 1), "pass"], {}) == "pass"


@pytest.mark.parametrize(("set_bonus", "is_found"), [(0.6, True), (0.1, False)])
def test_evolution_finds_a_card_that_pays_only_in_bulk(set_bonus, is_found):
    game, referee = market(set_bonus), Referee(market(set_bonus), Random(1))
    gems = [
        sum(taken == "gem" for _, taken in watched(referee, Following(plan), 1)[0])
        for plan in evolved(game)
    ]
    assert max(gems) >= 10 if is_found else min(gems) <= 1


def test_an_option_that_forgoes_nothing_is_known():
    def rules(table):
        options = ["look", "buy", "sell", "rest"]
        while table.choose(1, options) == "look" and "look" in options:
            options = options[1:]
        table.choose(1, ["stay", "go"])
        return []

    sittings = watched(Referee(Game(rules, 1), Random(0)), Following(), 400)
    free = Habits(sittings, sittings).forgoes_nothing()
    assert free["look"] > 0.9
    assert free["buy"] == free["sell"] == 0

"""Training at length, scaled down to games that a few thousand choices can teach."""

import pytest

from balance.players.learner.lengthening import AtLength, Lengthening
from balance.players.learner.policy import Policy
from balance.players.learner.schooling import Fresh
from balance.players.learner.scouting import Scouting
from tests.players.test_schooling import Game, lock, result, win_rate

BY_DEFAULT = 0


@pytest.fixture(autouse=True)
def short_trainings(monkeypatch):
    for name in "training.LEAST", "training.MOST", "scouting.MOST":
        monkeypatch.setattr(f"balance.players.learner.{name}_BY_DEFAULT", 1_500)
    monkeypatch.setattr("balance.players.learner.lengthening.MOST_AT_LENGTH", 30_000)


def riddle(table):
    """Each of 300 signs has an answer of its own, which takes many games to learn."""
    sign = table.roll(300)
    return [1] * (table.choose(1, [True, False], sign=f"sign {sign}") == (sign * sign % 7 < 2))


def test_a_game_that_rewards_more_training_gets_it_and_every_policy_inherits_that():
    game = Game(riddle, 1)
    assert win_rate(game, result(Fresh(1), game, 1_500)) < 0.85
    assert win_rate(game, result(Fresh(1), game, BY_DEFAULT)) > 0.95


def test_a_game_that_is_soon_learnt_keeps_policies_that_owe_each_other_nothing():
    game = Game(lambda table: [1] * table.choose(1, [True, False], turn=1), 1)
    assert result(Lengthening(), game, BY_DEFAULT).teachers == []


def test_the_patient_training_builds_on_a_strategy_that_self_play_would_never_find():
    game = Game(lock, 1, {"by_heart": lambda options, view, rng: view.wheel % 3})
    (teacher,) = result(Scouting(), game, BY_DEFAULT).teachers
    longer = result(AtLength(is_tactical=False), game, BY_DEFAULT)
    assert teacher.strategy == "by_heart"
    assert win_rate(game, Policy(longer)) > 0.9

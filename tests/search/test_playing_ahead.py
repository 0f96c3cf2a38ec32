"""Games played early, on a spare core."""

from dataclasses import replace
from itertools import count
from threading import Event, current_thread, main_thread

import pytest

from balance.experiment.loading import parse_experiment
from balance.games.war.game import WarGame
from balance.search.outcome import SearchOptions
from balance.search.playing_ahead import PlayingAhead
from balance.search.problem import Problem
from balance.search.tuning import tune
from balance.simulation.batches import Simulator
from balance.stats.streams import Purpose, Stream

DECK = """
game = "elemental"
[design]
pickup = "shuffled"
counts = { A = 3, B = 6, C = 6, D = 6, E = 5 }
beats = { A = ["B"], B = ["C"], C = ["D"], D = ["E"], E = ["A", "C"] }
[search]
counts = { min = 1, max = 12 }
beats = true
[targets]
matchup_gap = { max = 0 }
seat_gap = { max = 0.1 }
"""
PATIENCE = 60  # seconds


@pytest.fixture
def played():
    """Each batch as (stream, games)."""
    return []


@pytest.fixture
def played_aside():
    """Set once another thread has played a batch of confirmation."""
    return Event()


@pytest.fixture
def experiment(played, played_aside):
    class WatchedWar(WarGame):
        def workload(self, design):
            quick = {"batch_games": 500, "default_games": 1_000, "most_games": 20_000}
            return replace(super().workload(design), **quick)

        def play(self, design, stream, games):
            played.append((stream, games))
            if current_thread() is not main_thread() and stream.purpose is Purpose.CONFIRMATION:
                played_aside.set()
            return super().play(design, stream, games)

    plain = parse_experiment(DECK, "test")
    return replace(plain, game=WatchedWar(plain.game.info, plain.game.ranked))


def problem_of(experiment, jobs):
    game = experiment.game
    workload = game.workload(experiment.design)
    return Problem(experiment.space, experiment.targets, Simulator(game, jobs), 0, workload)


def test_a_search_that_plays_ahead_has_the_same_outcome_and_plays_no_batch_again(
    experiment, played, played_aside
):
    def wait_for_the_spare_core(task, done, total):
        if (task, done) == ("Searching", total):
            assert played_aside.wait(PATIENCE)

    options = SearchOptions(40, 0)
    alone = tune(experiment, options, Simulator(experiment.game, 1), None)
    assert not played_aside.is_set()
    played.clear()

    simulator = Simulator(experiment.game, 2, wait_for_the_spare_core)
    assert repr(tune(experiment, options, simulator, None)) == repr(alone)
    assert played.count((Stream(0, Purpose.CONFIRMATION), range(500))) == 1


def test_only_the_same_games_of_the_same_design_are_recalled(experiment, played):
    problem, design, finished = problem_of(experiment, 2), experiment.design, Event()

    def confirm(aside, _):
        aside.simulator.tally(design, Stream(0), range(500))
        finished.set()

    with PlayingAhead(problem, confirm) as ahead:
        ahead.begin([])
        assert finished.wait(PATIENCE)
    simulator = ahead.recalling(problem).simulator
    simulator.tally(replace(design, war_size=3), Stream(0), range(500))
    simulator.tally(design, Stream(1), range(500))
    simulator.tally(design, Stream(0), range(400))
    assert len(played) == 4
    assert simulator.tally(design, Stream(0), range(500)).games == 500
    assert len(played) == 4


def test_endless_play_stops_with_the_trials(experiment, played, played_aside):
    def confirm(aside, _):
        for seed in count():
            aside.simulator.tally(experiment.design, Stream(seed, Purpose.CONFIRMATION), range(9))

    with PlayingAhead(problem_of(experiment, 2), confirm) as ahead:
        ahead.begin([])
        assert played_aside.wait(PATIENCE)
    at_the_end = len(played)
    played_aside.clear()
    assert not played_aside.wait(0.1)
    assert len(played) == at_the_end

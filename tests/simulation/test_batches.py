import time
from dataclasses import replace

import numpy as np
import pytest

from balance.games.war.game import WAR
from balance.simulation.batches import Simulator
from balance.stats.streams import Stream
from balance.stats.tally import Tally

DESIGN = WAR.parse({"ranks": 6, "players": 3, "pickup": "table-order"})
GAMES = range(50, 1_050)


def in_batches_of(size, runs_users_python=False):
    class Batched(type(WAR)):
        def workload(self, design):
            return replace(
                super().workload(design), batch_games=size, runs_users_python=runs_users_python
            )

    return Batched(WAR.info, WAR.ranked)


@pytest.mark.parametrize("jobs", [1, 2, 5, None])
@pytest.mark.parametrize("size", [37, 500, 4_096])
def test_the_games_depend_on_neither_jobs_nor_batches(jobs, size):
    simulator = Simulator(in_batches_of(size), jobs)
    assert simulator.tally(DESIGN, Stream(3), GAMES) == WAR.play(DESIGN, Stream(3), GAMES)
    batches = list(simulator.rows(DESIGN, Stream(3), GAMES))
    for name, column in WAR.rows(DESIGN, Stream(3), GAMES).items():
        assert np.ma.concatenate([batch[name] for batch in batches]).tolist() == column.tolist()


def test_only_a_named_task_shows_progress():
    shown = []
    simulator = Simulator(in_batches_of(400), 2, lambda *step: shown.append(step))
    simulator.tally(DESIGN, Stream(0), GAMES)
    simulator.tally(DESIGN, Stream(0), GAMES, "Playing")
    assert shown == [("Playing", done, 1_000) for done in (400, 800, 1_000)]


def test_no_games_give_an_empty_tally():
    assert Simulator(WAR).tally(DESIGN, Stream(0), range(0)) == Tally()


def press_ctrl_c(*_):
    raise KeyboardInterrupt


def test_ctrl_c_between_two_results_ends_the_workers(workers):
    def only_the_first_returns(design, stream, games):
        time.sleep(600 * games.start)

    simulator = Simulator(in_batches_of(1, runs_users_python=True), 2, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt) as kept:
        list(simulator.each_batch(only_the_first_returns, DESIGN, Stream(0), range(4), "Playing"))
    left = workers()
    del kept  # until now, as Python keeps the last traceback until it exits
    assert not left


def test_ctrl_c_brings_no_warning_of_unplayed_batches(recwarn):
    simulator = Simulator(in_batches_of(10), 2, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        simulator.tally(DESIGN, Stream(0), GAMES, "Playing")
    assert recwarn.list == []

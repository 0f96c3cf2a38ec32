"""A game that never ends is named, and only the user ends it."""

import _thread
import logging
import shlex
import signal
import time
from pathlib import Path

import pytest

import balance
from balance.base.errors import TimeUp
from balance.simulation.batches import Simulator
from balance.stats.streams import Stream
from balance.workers import watchdog
from balance.workers.activity import SlowGame

STUCK = """\
import time
GAMES = 100
SETTINGS = {"seconds": 600.0}

def play(settings, rng):
    if rng.random() < 0.05:
        print("Nobody can move.")
        time.sleep(settings.seconds)
    return {"winner": 1, "turns": 1}
"""
HANGING_PLAYER = """\
import balance

class Mute(balance.Player):
    def act(self, seat):
        while True: pass

    def confirm(self, seat, other, number):
        return None
"""


@pytest.fixture
def stuck(folder, monkeypatch):
    monkeypatch.setattr(watchdog, "SECONDS_OF_PATIENCE", 0.1)
    Path("stuck.py").write_text(STUCK)
    return "stuck.py"


@pytest.fixture
def ctrl_c_once_told():
    """Pressed at the first line that the watchdog logs."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    presses = [_thread.interrupt_main]

    class Press(logging.Handler):
        def emit(self, record):
            while presses:
                presses.pop()()

    logging.root.addHandler(press := Press())
    yield
    logging.root.removeHandler(press)
    signal.signal(signal.SIGINT, before)


def test_it_is_named_while_it_runs_and_again_on_ctrl_c(stuck, cli, ctrl_c_once_told):
    done = cli("simulate", stuck, "--jobs", 1, "--seed", 4)
    going, stopped = done.err.strip().splitlines()
    assert done.code == 130
    assert "stuck.py, line 8, in play: one game may never end" in going
    assert "stuck.py, line 8, in play: one game was stopped" in stopped
    command = shlex.split(stopped.removesuffix(")").partition("again: balance ")[2])
    assert "Nobody can move." in cli(*command, "--set", "seconds=0").out


def test_a_pit_player_that_hangs_is_named(stuck, cli, ctrl_c_once_told):
    Path("mute.py").write_text(HANGING_PLAYER)
    done = cli("simulate", "pit", "--jobs", 1, "--set", 'lineup=["mute.py:Mute","shark","shark"]')
    assert "mute.py, line 5, in act: one game may never end" in done.err
    assert "balance replay pit --seed 0 --index 0 --set" in done.err


def test_a_slow_game_is_named_but_plays_to_its_end(stuck, caplog):
    Path(stuck).write_text(STUCK.replace("0.05", "1"))
    assert balance.simulate(balance.load(stuck, settings={"seconds": 1}), 1).games == 1
    assert caplog.text.count("may never end") == 1


def test_the_deadline_reaches_a_stuck_worker(stuck, monkeypatch):
    see = watchdog.Watchdog.see

    def time_is_up_once_seen(self, slow_game):
        see(self, slow_game)
        assert self.deadline in (deadline, 0)
        self.deadline = 0

    monkeypatch.setattr(watchdog.Watchdog, "see", time_is_up_once_seen)
    experiment, deadline = balance.load(stuck), time.monotonic() + 600
    simulator = Simulator(experiment.game, deadline=deadline)
    with pytest.raises(TimeUp, match=r"stuck.py, line 8, .*balance replay stuck.py --seed 0"):
        simulator.tally(experiment.design, Stream(0), range(100))


def test_many_slow_games_are_named_once_and_hide_no_slower_one(caplog):
    watcher = watchdog.Watchdog()
    for game, seconds in [("a", 9), ("a", 11), ("b", 11), ("c", 12), ("a", 25), ("d", 25)]:
        watcher.see(SlowGame(seconds, "line", "game", game))
    assert [message[-2] for message in caplog.messages] == ["a", "d"]


def test_the_log_of_a_silent_endless_replay_is_streamed(stuck, cli, ctrl_c_once_told, monkeypatch):
    monkeypatch.setattr(watchdog, "SECONDS_OF_PATIENCE", 600)
    Path(stuck).write_text(STUCK.replace("0.05", "1"))
    assert cli("replay", stuck).err.startswith("Line 1  Nobody can move.\n")


@pytest.mark.parametrize(
    ("printing", "limit", "lines"),
    [("'Stuck.'", "100,000 lines", 100_000), ("'x' * 999, end=''", "10,000,000 characters", 1)],
)
def test_a_replay_that_prints_without_end_is_stopped(cli, printing, limit, lines):
    Path("loud.py").write_text(f"def play(settings, rng):\n    while True: print({printing})\n")
    told = balance.replay("loud.py").to_json()
    assert (told["outcome"], len(told["log"])) == ("stopped", lines)
    assert told["stopped"].startswith("loud.py, line 2, in play")
    done = cli("replay", "loud.py")
    assert done.code == 1
    assert limit in done.err
    assert len(done.out) < 2_000

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from balance.games.pit.design import BUILT_INS
from balance.games.pit.realtime.engine import Pace, play
from balance.stats.streams import Stream
from benchmarks.realtime import AuditedFloor
from tests.games.pit.python.seating import BASIC, acting, table, written
from tests.signals import heed_ctrl_c

RIVALS = ("collector", "caller", "shark")
SLEEPER = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])"

# No `Player` is given its pipe, so a test that misuses one has to dig for it.
OWN_PIPE = """
from balance.games.pit.realtime.wire import Wire

def pipe():
    frame = sys._getframe()
    while not isinstance(frame.f_locals.get("wire"), Wire):
        frame = frame.f_back
    return frame.f_locals["wire"]
"""


def played(*lineup, index=0, to_answer=30):
    floor = AuditedFloor(table(*lineup, winning_score=120).design, Stream(0), index)
    bout = play(floor, str(index), Pace(to_answer=to_answer))
    assert floor.audits and not floor.losses
    return bout


@pytest.mark.parametrize("index", range(3))
def test_built_in_and_python_players_finish_a_game_with_every_card(index):
    bout = played(*BUILT_INS, BASIC, index=index)
    assert bout.winner is not None
    assert not bout.forfeits and not bout.illegal_moves


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        ("os._exit(3)", "its process died"),
        ("1 / 0", "mine.py, line 13, in act: ZeroDivisionError"),
        ("[pipe().send(([], [])) for _ in iter(int, 1)]", "it flooded the queue"),
        ("pipe().end.sendall(b'\\0\\0\\1\\0half'); os.kill(os.getpid(), 9)", "its process died"),
        ("pipe().send('hello'); time.sleep(600)", "it sent nonsense"),
    ],
)
def test_a_broken_player_forfeits_and_the_game_goes_on(folder, act, reason):
    mine = written(f"class Mine(Idle):\n    def act(self, seat):\n        {act}\n{OWN_PIPE}")
    bout = played(mine, *RIVALS)
    assert list(bout.forfeits) == [0] and reason in bout.forfeits[0]
    assert bout.winner in (1, 2, 3)


def test_a_player_that_hangs_forfeits_and_cannot_win(folder):
    hung = acting("time.sleep(600)")
    # Not `basic`, which deadlocks a table of three in about one game of twenty.
    bout = played(hung, hung, "shark", to_answer=3)
    assert bout.forfeits == dict.fromkeys((0, 1), "it gave no answer in 3 seconds")
    assert bout.winner == 2


def test_a_process_serves_game_after_game_and_each_runs_the_file_afresh(folder):
    mine = written("""
        games = []
        class Mine(Idle):
            def __init__(self):
                games.append(self)

            def act(self, seat):
                raise ValueError(f"game {len(games)} of process {os.getpid()}")
    """)
    first, second = (played(mine, *RIVALS, index=index).forfeits[0] for index in range(2))
    assert first == second and "game 1 of" in first


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("threading.Thread(target=time.sleep, args=[600]).start(); left = os.getpid()", "1 / 0"),
        (f"left = {SLEEPER}.pid", "1 / 0"),
        pytest.param(
            f"left = {SLEEPER}.pid",
            "os._exit(3)",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="has no process groups"),
        ),
    ],
)
def test_what_a_player_leaves_running_ends_with_its_game(folder, start, end):
    note = "open('left', 'w').write(str(left))"
    played(acting(f"import threading; {start}; {note}; {end}"), *RIVALS)
    eventually(lambda: not is_running(int(Path("left").read_text())))


def is_running(process):
    try:
        return psutil.Process(process).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_game_that_everyone_forfeits_has_no_winner(cli):
    mine = acting("sys.exit()")
    result = cli("tournament", *["--player", mine] * 3, "--realtime", "--games", 1, "--json").json
    assert (result["realtime"], result["unfinished"]) == (True, 1)
    assert result["ranking"][0]["forfeits"] == 3


def test_a_class_that_is_not_there_is_bad_input_and_no_forfeit(cli):
    mime = written("class Mime(Idle): pass")
    failed = cli("tournament", "--player", mime, *["--player", "basic"] * 2, "--realtime")
    assert failed.code == 2 and 'Did you mean "Mime"?' in failed.err


def running_in(session):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, theirs, *_ = status.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(theirs) == session and state != "Z":
            found.append(int(status.parent.name))
    return found


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_is_left_behind(folder, stop, code):
    # It starts a process of its own, then spins where no thread or handler could interrupt it.
    mine = acting(f"{SLEEPER}; open('in', 'w'); sum(range(10**14))")
    command = [sys.executable, "-m", "balance", "tournament", "--realtime", "--player", mine]
    command += ["--player", "basic"] * 2
    with subprocess.Popen(
        command, start_new_session=True, stderr=subprocess.DEVNULL, preexec_fn=heed_ctrl_c
    ) as parent:
        try:
            eventually(Path("in").exists)
            assert len(running_in(parent.pid)) > 6  # with a worker, the keeper and three players
            (os.killpg if stop == signal.SIGINT else os.kill)(parent.pid, stop)
            assert parent.wait(120) == code
            eventually(lambda: not running_in(parent.pid))
        finally:
            for process in running_in(parent.pid):
                os.kill(process, signal.SIGKILL)

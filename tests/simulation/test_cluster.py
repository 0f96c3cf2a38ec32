"""On real clusters, which these tests start on 127.0.0.1 in a folder of their own."""

import _thread
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import Client

import balance
from balance.simulation import cluster as clusters
from balance.simulation.batches import Simulator
from balance.simulation.finding_files import find_opened_files
from balance.stats.streams import Stream
from balance.workers import watchdog
from balance.workers.pool import HASH_SEED

pytestmark = pytest.mark.usefixtures("no_charts")

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Dask watches itself many times a second, even when idle.
NO_MONITORS = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
}

# It shuffles a set, draws from the shared generator, and lets other threads in between draws.
GAME = """\
import random
import time

SETTINGS = {"edge": {"default": 3, "min": 0, "max": 3}, "broken": False}
GAMES = 100


def play(settings, rng):
    names = list({"ash", "birch", "cedar", "elm", "fir", "oak"})
    rng.shuffle(names)
    time.sleep(0.0001)
    if settings.broken and names[0] == "oak":
        raise ValueError("no oaks")
    first = random.random() < 0.5 + settings.edge / 10
    return {"winner": 1 if first else 2, "turns": ord(names[0][0])}
"""
RULES = """\
SETTINGS = {"learner_training": 300, "bonus": {"default": 4, "min": 0, "max": 4, "step": 2}}
TARGETS = {"seat_gap": {"max": 0.2}}
GAMES = 100


def rules(settings, table):
    deck, scores = table.deck(range(6)), {1: settings.bonus, 2: 0}
    for seat in scores:
        card = deck.draw(seat)
        if table.choose_secretly(seat, list({"keep", "swap"}), card=card) == "swap":
            card = deck.draw(seat)
        scores[seat] += card
    return {"winner": max(scores, key=scores.get)}
"""
EXPERIMENT = """\
game = "trees.py"
search.edge = { min = 0, max = 3 }
targets.seat_gap = { max = 0.15 }
"""
FAR_FILES = {
    "far.py": """
from bonus import BONUS

SETTINGS = {"deck": 1}
BASE = int(open("base.txt").read())

def play(settings, rng):
    return {"winner": 1, "turns": BASE + BONUS + int(open(f"deck{settings.deck}.txt").read())}
""",
    "bonus.py": "BONUS = 10",
    "base.txt": "100",
    "deck1.txt": "1",
    "deck2.txt": "2",
}


class LocalCluster:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        self.port = closed_port()
        self.address = f"tcp://127.0.0.1:{self.port}"
        self.scheduler = self._start("scheduler", "--port", str(self.port))

    def _start(self, program, *arguments, **environment):
        scratch = {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        return subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK_ONLY],
            cwd=self.folder,
            env=os.environ | NO_MONITORS | scratch | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def add_workers(self, count, hash_seed=HASH_SEED):
        """Without a nanny, so that a killed one stays dead."""
        options = self.address, "--no-nanny", "--nthreads", "2"
        self.workers += [
            self._start("worker", *options, PYTHONHASHSEED=hash_seed) for _ in range(count)
        ]
        self.wait()

    def wait(self):
        alive = sum(worker.poll() is None for worker in self.workers)
        with Client(self.address, timeout=60, set_as_default=False) as client:
            deadline = time.monotonic() + 60
            while len(client.nthreads()) != alive:
                assert time.monotonic() < deadline
                time.sleep(0.05)


def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        return reserved.getsockname()[1]


def kill(*processes):
    for process in processes:
        process.kill()
        process.wait()


@contextmanager
def running(folder, workers):
    cluster = LocalCluster(folder)
    try:
        cluster.add_workers(workers)
        yield cluster
    finally:
        kill(cluster.scheduler, *cluster.workers)


def killing(*processes, task=None):
    """A `progress` that kills them at the second step."""
    steps = []

    def progress(name, done, total):
        if task is None or task in name:
            steps.append(done)
        if len(steps) == 2:
            kill(*processes)

    return progress


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with running(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        yield cluster


@pytest.fixture
def trees(folder):
    (folder / "trees.py").write_text(GAME)
    (folder / "trees.toml").write_text(EXPERIMENT)
    return "trees.toml"


@pytest.fixture
def calls(monkeypatch):
    """Each time that batches are sent to a cluster."""
    sent, each = [], clusters.Cluster.each

    def noting(*arguments, **options):
        sent.append(arguments)
        return each(*arguments, **options)

    monkeypatch.setattr(clusters.Cluster, "each", noting)
    return sent


@pytest.mark.parametrize(
    "command",
    [
        "simulate elemental --games 150000",
        "simulate trees.toml --games 500 --jobs 6",
        "sweep trees.toml edge=0,1 --games 8",
        "compare trees.toml trees.toml --games 8",
        "tournament --player basic --player basic_player.py:Basic --games 4",
    ],
)
def test_a_cluster_gives_one_machines_results(cli, trees, pair, calls, command):
    shutil.copy(EXPERIMENTS / "basic_player.py", ".")
    here = cli(*command.split(), "--json")
    assert here.code == 0
    assert not calls
    assert cli(*command.split(), "--json", "--scheduler", pair.address) == here
    assert calls


def test_workers_are_sent_the_files_beside_a_game(pair, folder):
    """These workers share our disk, so an edit is what makes them use what they were sent."""
    for name, text in FAR_FILES.items():
        Path(name).write_text(text)
    experiment = balance.load("far.py")
    with clusters.connected(pair.address) as cluster:
        simulator = Simulator(experiment.game, cluster=cluster)

        def turns(deck):
            design = experiment.design.changed({"deck": deck})
            return list(next(simulator.rows(design, Stream(0), range(2)))["turns"])

        find_opened_files(experiment.game, experiment.design, cluster.opened_files, None)
        Path("bonus.py").write_text("BONUS = 90")
        assert turns(1) == [111, 111]
        Path("bonus.py").write_text(FAR_FILES["bonus.py"])  # since this machine plays too
        assert turns(2) == [112, 112]  # its file was not known to be needed


def test_workers_are_sent_a_file_that_a_compiled_library_reads(pair, folder):
    Path("n.xml").write_text("<n>7</n>")
    Path("far.py").write_text(
        "from lxml import etree\n"
        "def play(settings, rng):\n"
        "    return {'winner': 1, 'turns': int(etree.parse('n.xml').getroot().text)}\n"
    )
    experiment = balance.load("far.py")
    with clusters.connected(pair.address) as cluster:
        find_opened_files(experiment.game, experiment.design, cluster.opened_files, None)
        assert list(cluster.opened_files.opened.values()) == [{"n.xml": b"<n>7</n>"}]
        simulator = Simulator(experiment.game, cluster=cluster)
        assert list(next(simulator.rows(experiment.design, Stream(0), range(2)))["turns"]) == [7, 7]


def test_rules_tune_alike_on_any_cores_and_after_a_kill(folder, pair, calls):
    """A kill leaves the folder as it is at that instant, so a copy stands in for one."""
    Path("swap.py").write_text(RULES)

    def answer(out, **options):
        run = balance.tune("swap.py", 3, out=out, **options)
        return run.summary | {"run": None}, (run.path / "trials.csv").read_text()

    def copy_midway(task, done, total):
        if (task, done) == ("Searching", 1) and not Path("killed").exists():
            shutil.copytree("one", "killed")

    whole = answer("one", jobs=1, progress=copy_midway)
    assert whole[0]["changes"]
    assert whole[0]["audit"]["answers"]
    assert Path("killed/study.journal").exists()
    assert answer("killed", jobs=2, resume=True) == whole
    assert answer("cluster", scheduler=pair.address) == whole
    assert calls


def test_the_games_table_connects_again(trees, pair, calls):
    table = balance.simulate(trees, 10, scheduler=pair.address).games_table()
    assert len(calls) == 2
    assert table.equals(balance.simulate(trees, 10).games_table())


def test_a_users_error_names_their_line_and_the_first_game_that_fails(cli, trees, pair):
    command = "simulate", trees, "--set", "broken=true"
    there = cli(*command, "--scheduler", pair.address)
    assert "trees.py, line 13, in play: ValueError: no oaks" in there.err
    assert there == cli(*command)


def test_another_version_of_balance_is_refused(cli, pair, monkeypatch):
    monkeypatch.setattr("balance.version.__version__", "99.0")
    result = cli("simulate", "war", "--scheduler", pair.address)
    assert result.code == 2
    assert f"has balance {balance.__version__}. " in result.err
    assert "needs balance 99.0" in result.err


def test_a_worker_without_balance_is_refused(cli, pair, monkeypatch):
    wanted = clusters._wanted()
    ask, _ = clusters.QUESTIONS["balance"]
    monkeypatch.setattr(clusters, "_wanted", lambda: wanted)
    monkeypatch.setitem(clusters.QUESTIONS, "balance", (ask, "not_installed:__version__"))
    assert "has no balance." in cli("simulate", "war", "--scheduler", pair.address).err


def test_a_cluster_that_falls_apart(cli, trees, tmp_path_factory, monkeypatch):
    """One story, since each cluster takes seconds to start."""
    expected = balance.simulate(trees, 500).to_json()
    with running(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        address, (first, second) = cluster.address, cluster.workers

        survived = balance.simulate(trees, 500, jobs=2, scheduler=address, progress=killing(first))
        assert first.poll() is not None
        assert survived.to_json() == expected

        monkeypatch.setattr(clusters, "SECONDS_TO_ANSWER", 3)
        with pytest.raises(balance.RunError, match="lost all its workers"):
            balance.simulate(trees, 500, jobs=1, scheduler=address, progress=killing(second))

        result = cli("tune", trees, "--scheduler", address)
        assert (result.code, result.out) == (2, "")
        assert "has no workers" in result.err
        assert not Path("results").exists()


def test_a_search_that_loses_its_scheduler_resumes(ring, ring_run, folder, pair, monkeypatch):
    monkeypatch.setattr("balance.simulation.batches.MOST_BATCHES_KEPT_FROM_A_CLUSTER", 0)
    with (
        running(pair.folder, workers=1) as cluster,
        pytest.raises(balance.RunError, match=r"connection to the scheduler .* was lost"),
    ):
        progress = killing(cluster.scheduler, task="Search")
        balance.tune(ring, 5, seed=3, out="cut", scheduler=cluster.address, progress=progress)
    resumed = balance.tune(ring, 5, out="cut", resume=True, scheduler=pair.address)
    assert (resumed.path / "best.toml").read_text() == (ring_run.path / "best.toml").read_text()
    assert Path("cut/trials.csv").read_text() == (ring_run.path / "trials.csv").read_text()


def test_a_worker_with_another_hash_seed_is_refused_even_if_it_joins_late(cli, trees, pair):
    with clusters.connected(pair.address) as early:
        pair.add_workers(1, hash_seed="1")
        try:
            result = cli("simulate", trees, "--scheduler", pair.address)
            with pytest.raises(balance.RunError, match="a new worker has PYTHONHASHSEED 1"):
                list(early.each(time.sleep, [(0.01,)] * 100, None, watchdog=None))
        finally:
            kill(pair.workers[-1])
            pair.wait()
    assert result.code == 2
    assert "has PYTHONHASHSEED 1. " in result.err
    assert f"needs PYTHONHASHSEED {HASH_SEED}" in result.err


def test_an_unreachable_scheduler_is_one_message_and_no_run(cli, folder, monkeypatch):
    monkeypatch.setattr(clusters, "SECONDS_TO_CONNECT", 0.5)
    address = f"127.0.0.1:{closed_port()}"
    result = cli("tune", "war", "--scheduler", address)
    message = f"Error: --scheduler: no Dask scheduler answers at {address}. Is it running?\n"
    assert (result.code, result.out, result.err) == (2, "", message)
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "address", ["", "8786", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000", "ftp://127.0.0.1:1", 5]
)
def test_a_malformed_address_is_refused(address):
    with pytest.raises(balance.InputError, match="--scheduler: must be an address such as"):
        balance.simulate("war", scheduler=address)


def test_the_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = cli("simulate", "war", "--scheduler", f"127.0.0.1:{closed_port()}")
    assert result.code == 2
    assert "pip install '.[dask]'" in result.err


def test_real_time_is_refused(cli):
    result = cli("tournament", "--realtime", "--scheduler", f"127.0.0.1:{closed_port()}")
    assert result.code == 2
    assert "leave out --realtime" in result.err


def test_an_endless_game_is_named_and_ctrl_c_frees_its_worker(pair, trees, monkeypatch, caplog):
    see = watchdog.Watchdog.see

    def press_ctrl_c_once_seen(self, slow_game):
        first = self.lingering is None
        see(self, slow_game)
        if first:
            _thread.interrupt_main()

    on_the_cluster = "'DASK_TEMPORARY_DIRECTORY' in __import__('os').environ"
    Path("stuck.py").write_text(f"def play(settings, rng):\n    while {on_the_cluster}: pass\n")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(watchdog.Watchdog, "see", press_ctrl_c_once_seen)
        balance.simulate("stuck.py", 1, scheduler=pair.address)
    signal.signal(signal.SIGINT, before)
    assert "stuck.py, line 2, in play: one game was stopped" in caplog.text
    assert balance.simulate(trees, 200, scheduler=pair.address).games == 200

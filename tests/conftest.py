import gc
import json
import multiprocessing
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from loky import get_reusable_executor

import balance
from balance.base.startup import collect_seldom
from balance.cli.main import main

NAMES = ["<img src=x onerror=alert(1)>", "=SUM(A1)", "[/red]", "$x^2$", "../a", "Éclair 火"]


def pytest_configure(config):
    collect_seldom()
    policies = TemporaryDirectory(ignore_cleanup_errors=True)
    os.environ["BALANCE_CACHE_DIR"] = policies.name
    config.add_cleanup(policies.cleanup)
    # The suite starts dozens of processes, and idle BLAS threads spin in each.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()  # all that is imported by now stays, so no collection need look at it


@pytest.fixture(scope="session", autouse=True)
def kernels(request, worker_id, tmp_path_factory):
    """Each game is compiled by one process. Otherwise all that need it at once would compile it."""
    if request.config.args_source != pytest.Config.ArgsSource.TESTPATHS:
        return
    if worker_id == "gw0":
        balance.simulate("pit", 1)
        balance.replay("pit", 0)
    if worker_id == "gw1":
        balance.replay("elemental", 0)
        balance.tune("elemental", 2, out=tmp_path_factory.mktemp("kernels"))


@dataclass(frozen=True)
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder, capsys, monkeypatch):
    """Runs `balance ARGUMENTS…` in this process, in an empty folder."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        return Finished(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def workers():
    """Lists the pool's processes. Real-time Pit may have left its own from earlier tests."""
    get_reusable_executor().shutdown(kill_workers=True)
    others = set(multiprocessing.active_children())
    yield lambda: set(multiprocessing.active_children()) - others
    for left in set(multiprocessing.active_children()) - others:
        left.terminate()


@pytest.fixture(scope="session")
def awkward_names():
    return NAMES


@pytest.fixture(scope="session")
def ring(tmp_path_factory):
    """A quick experiment with awkward names, whose one fix is to take out 1 of the first type."""
    names = [json.dumps(name, ensure_ascii=False) for name in NAMES]
    lines = [
        'game = "elemental"',
        'design.pickup = "shuffled"',
        *(f"design.counts.{name} = {3 if name == names[0] else 2}" for name in names),
        *(f"design.beats.{names[at - 1]} = [{name}]" for at, name in enumerate(names)),
        "search.counts = { min = 2, max = 3 }",
        "targets.matchup_gap = { max = 0.01 }",
        "targets.median_minutes = { max = 30 }",
    ]
    path = tmp_path_factory.mktemp("ring") / "ring.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def ring_run(ring):
    """A finished search of `ring`, shared by all tests: read it only."""
    return balance.tune(ring, 5, seed=3, out=ring.with_name("run"))


@pytest.fixture
def stored(ring_run, folder):
    """A copy of `ring_run` in the working folder's results/."""
    return shutil.copytree(ring_run.path, Path("results/ring"))


@pytest.fixture(autouse=True)
def no_progress_lines(monkeypatch):
    """What a command prints must not depend on how busy the machine is, or on what is compiled."""
    monkeypatch.setattr("balance.kernels.compiling._DiskCache.wait_explained", True)
    monkeypatch.setattr("balance.cli.progress.SECONDS_BETWEEN_LINES", 3600)


@pytest.fixture(autouse=True)
def brief_audit(monkeypatch):
    """Every search of a rules game ends in an audit, which few tests read."""
    monkeypatch.setattr("balance.api.auditing.GAMES_IN_A_RUN", 20)


@pytest.fixture
def no_charts(monkeypatch):
    """For tests that never look at a report's charts, which take longer than a small search."""
    monkeypatch.setattr("balance.report.pages.rendering.inline_svg", lambda chart, number: "")

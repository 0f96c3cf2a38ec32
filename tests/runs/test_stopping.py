"""However a search is stopped, it resumes to the answer of one that never was."""

import errno
import itertools
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import balance
from balance.runs import layout
from balance.search import study
from tests.signals import heed_ctrl_c

# On request this game signals the search from within a worker, and then hangs.
COIN = """
import os, time

SETTINGS = {
    "bias": {"default": 9, "min": 1, "max": 9, "step": 4},
    "turns": {"default": 1, "min": 1, "max": 3},
}
TARGETS = {"seat_gap": {"max": 0.18}}
GAMES = 200

def play(settings, rng):
    if settings.bias != 9 and "SEARCH_SIGNAL" in os.environ:
        try:
            os.mkdir("signalled-" + os.environ["SEARCH_SIGNAL"])
            os.kill(os.getppid(), int(os.environ["SEARCH_SIGNAL"]))
        finally:
            time.sleep(60)
    return {"winner": 1 if rng.randrange(10) < settings.bias else 2, "turns": settings.turns}
"""


@pytest.fixture(scope="module")
def coin(tmp_path_factory):
    path = tmp_path_factory.mktemp("coin") / "game.py"
    path.write_text(COIN)
    return path


@pytest.fixture(scope="module")
def whole(coin):
    """The run that was never stopped."""
    return balance.tune(coin, 5, seed=3, out=coin.with_name("whole"))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def answer(folder):
    run = balance.open_run(folder)
    files = contents(folder)
    return run.summary | {"run": None}, files[layout.TRIALS], files[layout.BEST], files.keys()


def printed_command(err):
    command = err.partition("carry on with: balance")[2]
    return shlex.split(command.replace(os.sep, "/"))  # to shlex, a backslash is an escape


def test_a_kill_at_any_write_resumes_to_the_same_answer(coin, whole, folder, monkeypatch):
    """A kill leaves the folder as it is at that instant, so a copy stands in for one."""
    moments = []

    def copying_first(write):
        def spy(*arguments):
            moments.append(shutil.copytree("run", f"moment-{len(moments)}"))
            return write(*arguments)

        return spy

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", copying_first(os.fsync))
        patch.setattr(os, "replace", copying_first(os.replace))
        balance.tune(coin, 5, seed=3, out="run")

    def state(moment):
        files = contents(moment)
        return frozenset(files.keys() & layout.OWN_FILES), len(files.get(layout.JOURNAL, b""))

    distinct = {state(moment): moment for moment in moments}.values()
    assert len(distinct) > 10
    for moment in distinct:
        balance.tune(coin, 5, seed=3, out=moment, resume=True)
        assert answer(moment) == answer(whole.path), moment


@pytest.mark.parametrize("exists", [False, True])
def test_resuming_nothing_starts_the_run_and_says_so(cli, coin, whole, exists):
    if exists:
        Path("run").mkdir()
    result = cli("tune", coin, "--trials", 5, "--seed", 3, "--out", "run", "--resume")
    assert result.err == "There is no run in run to resume, so it starts now.\n"
    assert answer("run") == answer(whole.path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("name", "code"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_signal_ends_the_workers_too_and_the_run_resumes(cli, coin, whole, name, code):
    command = ["tune", str(coin), "--trials", "5", "--seed", "3", "--out", "run"]
    # Workers share the pipes, so this returns only once they have all gone.
    stopped = subprocess.run(
        [sys.executable, "-m", "balance", *command],
        env=os.environ | {"SEARCH_SIGNAL": str(int(getattr(signal, name)))},
        preexec_fn=heed_ctrl_c,
        capture_output=True,
        text=True,
        timeout=50,
    )
    assert stopped.returncode == code
    assert "Traceback" not in stopped.stderr
    resume = printed_command(stopped.stderr) if name == "SIGINT" else [*command, "--resume"]
    cli(*resume)
    assert answer("run") == answer(whole.path)


def test_ctrl_c_keeps_the_trials_and_the_printed_command_keeps_the_options(cli, coin, monkeypatch):
    options = ["--trials", 3, "--set", "turns=2", "--target", "seat_gap=..0.19"]
    options += ["--timeout", 600]
    read, calls = study.as_stored, itertools.count()

    def interrupt_the_third(*arguments):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return read(*arguments)

    monkeypatch.setattr(study, "as_stored", interrupt_the_third)
    stopped = cli("tune", coin, *options, "--out", "run")
    assert "--timeout 600" in stopped.err
    assert cli(*printed_command(stopped.err)).code == 0
    assert next(calls) == 3 + 1  # only the interrupted trial is played again
    cli("tune", coin, *options, "--out", "whole")
    assert answer("run") == answer("whole")


@pytest.mark.parametrize(
    ("name", "old", "new", "difference"),
    [
        ("experiment.toml", "max = 0.18", "max = 0.2", "seat_gap.max was 0.18 and is now 0.2"),
        ("game.py", "GAMES = 200", "GAMES = 300", "game.py has changed, from line 9"),
        ("run.json", '"rules_version": ', '"rules_version": 9', "the rules version was 9"),
    ],
)
def test_an_edit_inside_the_run_is_refused(cli, name, old, new, difference):
    Path("game.py").write_text(COIN)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        balance.tune("game.py", out="run", on_start=interrupt)
    file = Path("run", name)
    file.write_text(file.read_text().replace(old, new))
    for source in ("game.py", "run/experiment.toml"):
        refused = cli("tune", source, "--out", "run", "--resume")
        assert refused.code == 2
        assert difference in refused.err


def fail_from(patch, count, code):
    """Every write is synced, so this fails them all once `count` have gone through."""
    calls = itertools.count()

    def fsync(_):
        if next(calls) >= count:
            raise OSError(code, os.strerror(code))

    patch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize(
    ("writes", "code", "file"),
    [
        (0, errno.EROFS, layout.MANIFEST),
        (2, errno.ENOSPC, layout.EXPERIMENT),
        (6, errno.ENOSPC, layout.JOURNAL),
        (11, errno.EACCES, layout.DETAILS),
    ],
)
def test_a_failed_write_is_one_message_and_the_run_resumes(
    cli, coin, whole, monkeypatch, writes, code, file
):
    command = ["tune", coin, "--trials", 5, "--seed", 3, "--out", "run"]
    with monkeypatch.context() as patch:
        fail_from(patch, writes, code)
        failed = cli(*command)
    assert failed.code == 1
    assert failed.err == f"Error: {Path('run', file)}: cannot write: {os.strerror(code)}.\n"
    cli(*command, "--resume")
    assert answer("run") == answer(whole.path)


@pytest.mark.parametrize("writes", [0, 3])
def test_a_finished_run_keeps_its_results_when_a_resume_cannot_write(
    cli, coin, whole, monkeypatch, writes
):
    stored = shutil.copytree(whole.path, "run")
    before = contents(stored)
    fail_from(monkeypatch, writes, errno.ENOSPC)
    assert "cannot write" in cli("tune", coin, "--trials", 5, "--out", stored, "--resume").err
    assert contents(stored) == before


def test_the_journal_marks_misses_as_optuna_dashboard_reads_them(coin, folder):
    whole = balance.tune(balance.load(coin, targets={"seat_gap": "..0.1"}), 9)
    lines = (whole.path / layout.JOURNAL).read_text().splitlines()[1:-1]  # not the study's own
    marks = [json.loads(line)["system_attrs"]["constraints"] for line in lines]
    assert marks == [[float(miss > 0)] for miss in whole.trials["miss"]]
    assert {0, 1} == {mark for (mark,) in marks}

import os
import pickle
from pathlib import Path

import pytest

import balance
from balance.games.own import policy_cache
from balance.games.own.policy_cache import Prepared, load, save
from balance.games.own.training import Training
from balance.stats.streams import Stream
from balance.workers.opened_files import digest
from balance.workers.pool import in_worker
from tests.games.own.toys import stored_however_quick

RESULT = Prepared({"weights": b"1234"}, {"helper.py": digest(b"BONUS = 1")})
SOURCE = """
from helper import BEST
SETTINGS = {"players": 1, "learner_training": 1_000}
def rules(settings, table):
    return {"winner": 1 if table.choose(1, ["a", "b"], turn=1) == BEST else None}
"""


@pytest.fixture
def cache(folder, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(folder / "cache"))
    Path("helper.py").write_text("BONUS = 1")
    return folder / "cache" / "policies"


def test_an_entry_serves_its_own_job_while_its_files_are_unchanged(cache, folder):
    save("job", RESULT)
    assert pickle.loads(load("job", folder)) == RESULT
    assert load("other job", folder) is None
    Path("helper.py").write_text("BONUS = 2")
    assert load("job", folder) is None


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-3], lambda data: data.replace(b"1234", b"1235")],
)
def test_a_damaged_entry_is_ignored_and_replaced(cache, folder, damage):
    save("job", RESULT)
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert load("job", folder) is None
    save("job", RESULT)
    assert load("job", folder)


def test_an_entry_cannot_run_a_program(cache, folder):
    class Order:
        def __reduce__(self):
            return os.mkdir, ("made",)

    save("job", Prepared(Order(), {}))
    assert load("job", folder) is None
    assert not Path("made").exists()


def test_a_folder_that_cannot_be_written_is_no_error(cache, folder):
    cache.parent.write_text("a file in its place")
    save("job", RESULT)
    assert load("job", folder) is None


def test_a_full_disk_is_no_error(cache, folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    save("job", RESULT)
    assert load("job", folder) is None


def test_the_least_recently_used_make_room(cache, folder, monkeypatch):
    for age, job in enumerate(["old", "used"]):
        save(job, RESULT)
        os.utime(max(cache.iterdir(), key=os.path.getmtime), (2 - age, 2 - age))
    monkeypatch.setattr(policy_cache, "MOST_BYTES", sum(map(os.path.getsize, cache.iterdir())))
    assert load("used", folder)
    save("new", RESULT)
    assert [bool(load(job, folder)) for job in ("old", "used", "new")] == [False, True, True]


def test_a_later_command_uses_a_policy_until_a_module_beside_the_game_changes(folder):
    def pick():
        return balance.replay("mine.py").to_json()["log"][-1]["value"]

    Path("mine.py").write_text(SOURCE)
    Path("helper.py").write_text('BEST = "a"')
    experiment = balance.load("mine.py")
    job = Training.of_policy(experiment.game.setup(experiment.design, Stream(0)), "learner", 0)
    assert not job.stored()
    in_worker(stored_however_quick, job)
    assert job.stored()
    assert pick() == "a"
    Path("helper.py").write_text('BEST = "b"')
    assert not job.stored()
    assert pick() == "b"

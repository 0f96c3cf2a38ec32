import json
from pathlib import Path

import pytest

import balance
from balance.runs import layout
from balance.runs.lock import locked

pytestmark = pytest.mark.usefixtures("no_charts")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_run_holds_its_own_files_and_the_whole_experiment(ring, ring_run):
    assert contents(ring_run.path).keys() == set(layout.OWN_FILES) - {
        *layout.FIXES[1:],
        layout.REVISION,
    }
    assert balance.load(ring_run.path / "experiment.toml") == balance.load(ring)


def test_resuming_keeps_the_seed_and_sampler_and_equals_an_unbroken_run(ring, folder):
    balance.tune(ring, 2, seed=3, sampler="random", out="broken")
    resumed = balance.tune(ring, 5, out="broken", resume=True)
    whole = balance.tune(ring, 5, seed=3, sampler="random", out="whole")
    assert resumed.trials.equals(whole.trials)
    assert resumed.summary == whole.summary | {"run": "broken"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "there is a run here already"),
        (["--resume", "--force"], "Choose one"),
        (["--resume", "--seed", 0], "the seed was 3 and is now 0"),
        (["--resume", "--sampler", "tpe"], 'the sampler was "guided" and is now "tpe"'),
        (["--resume", "--set", "war_size=1"], "design.war_size was 0 and is now 1"),
        (["--resume", "--target", "matchup_gap=..0.5"], "targets.matchup_gap.max was 0.01"),
    ],
)
def test_a_refusal_leaves_the_run_as_it_was(cli, ring, stored, options, message):
    before = contents(stored)
    result = cli("tune", ring, "--trials", 5, "--out", stored, *options)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert contents(stored) == before


def test_force_replaces_the_run_and_nothing_else(ring, stored):
    (stored / "notes.txt").write_text("mine")
    balance.tune(ring, 2, seed=8, out=stored, force=True)
    assert json.loads((stored / "run.json").read_bytes())["seed"] == 8
    assert (stored / "notes.txt").read_text() == "mine"


def test_not_even_force_replaces_the_users_experiment(ring, folder):
    mine = Path("experiment.toml")
    mine.write_bytes(ring.read_bytes())
    with pytest.raises(balance.InputError, match="your experiment file"):
        balance.tune(mine, 2, out=".", force=True)
    assert contents(folder) == {mine.name: ring.read_bytes()}


def test_a_run_in_use_is_refused(ring, stored):
    with locked(stored), pytest.raises(balance.InputError, match="another process"):
        balance.tune(ring, 5, out=stored, resume=True)


def test_an_older_method_resumes_and_says_so(ring, stored, caplog):
    manifest = json.loads((stored / "run.json").read_bytes())
    assert manifest.pop("sampler_version") == 3
    (stored / "run.json").write_text(json.dumps(manifest))
    before = balance.open_run(stored).trials
    resumed = balance.tune(ring, 6, out=stored, resume=True)
    assert resumed.trials.head(len(before)).equals(before)
    assert "method has changed" in resumed.summary["caveats"][-1]
    assert "method has changed" in caplog.text

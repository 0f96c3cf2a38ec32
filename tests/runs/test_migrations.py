"""A run goes on with the meaning that its limits had when it began."""

import json
from pathlib import Path

import pytest

import balance

EXPERIMENT = """
game = "elemental"
design.counts = { A = 2, B = 2, C = 2, D = 2 }
design.beats = { A = ["B", "C"], B = ["C"], C = ["D"], D = ["A"] }
targets.matchup_gap.max = 0.01
[search.beats]
only = [["B", "D"]]
"""
ALLOW = 'allow = ["add", "remove"]'


@pytest.fixture
def earlier_run(folder, no_charts):
    store_as_earlier(EXPERIMENT)


def store_as_earlier(experiment):
    """A run with `only` and no `allow`, as it was stored when that left removals open."""
    Path("mine.toml").write_text(experiment + ALLOW)
    balance.tune("mine.toml", 2, out="run", sampler="random", jobs=1)
    Path("mine.toml").write_text(experiment)
    for file in Path("run").glob("*.toml"):
        file.write_text(file.read_text().replace(f", {ALLOW}", ""))
    manifest = json.loads(Path("run/run.json").read_bytes())
    manifest["inputs"]["experiment.toml"] = Path("run/experiment.toml").read_text()
    assert "allow" not in manifest["inputs"]["experiment.toml"]
    Path("run/run.json").write_text(json.dumps(manifest | {"grid_version": 2}))


def pairs_searched(run):
    return sum(name.startswith("beats.") for name in run.trials.columns)


@pytest.mark.parametrize("source", ["mine.toml", "run"])
def test_an_earlier_run_with_only_resumes_with_its_removals(earlier_run, source):
    run = balance.tune(source, 3, out="run", resume=True, jobs=1)
    assert pairs_searched(run) == 6
    assert any("remove matchups" in each for each in run.summary["caveats"])
    assert ALLOW in Path("run/best.toml").read_text()


def test_its_revision_spells_the_removals_out(earlier_run):
    assert pairs_searched(balance.revise("run", trials=2, out="revised", jobs=1)) == 6
    assert ALLOW in Path("revised/experiment.toml").read_text()


def test_an_earlier_revision_that_kept_a_removal_resumes(folder, no_charts):
    store_as_earlier(EXPERIMENT.replace("[search", 'held."beats.A vs C" = "tie"\n[search'))
    run = balance.tune("run", 3, out="run", resume=True, jobs=1)
    assert (pairs_searched(run), run.changes) == (6, ["A no longer beats C: they tie"])


def test_a_new_run_with_only_resumes_without_removals(folder, no_charts):
    Path("mine.toml").write_text(EXPERIMENT)
    balance.tune("mine.toml", 1, out="run", jobs=1)
    run = balance.tune("mine.toml", 2, out="run", resume=True, jobs=1)
    assert (pairs_searched(run), run.summary["caveats"]) == (1, [])

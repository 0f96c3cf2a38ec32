"""What a release stored opens in every later one. The stored files are never edited."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import balance
from balance.search.journal import GAMES_UNDER

HERE = Path(__file__).parent


def each(pattern):
    paths = sorted(HERE.glob(pattern))
    assert paths
    return {"params": paths, "ids": [path.relative_to(HERE).as_posix() for path in paths]}


@pytest.fixture(**each("*/runs/*"))
def run(request, folder):
    return shutil.copytree(request.param, Path("results", request.param.name))


@pytest.fixture(**each("*/exports/*.*"))
def export(request):
    return request.param


def stored_summary(run):
    return json.loads((run / "summary.json").read_bytes())


def holds(new, old):
    """A later release may add keys, but not drop or change any."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_run_is_listed_and_reported(cli, run, request):
    summary = stored_summary(run) | {"run": str(run)}
    assert holds(cli("report", "--json").json, summary)
    assert "</html>" in (run / "report.html").read_text("utf-8")
    request.getfixturevalue("no_charts")  # they were drawn once
    printed = cli("report").out
    assert all(change in printed for change in summary["changes"])
    (listed,) = cli("runs", "--json").json["runs"]
    assert (listed["trials"], listed["met"]) == (summary["trials"], summary["met"])


def test_a_run_opens_in_python_and_each_of_its_designs_plays(cli, run):
    summary, opened = stored_summary(run), balance.open_run(run)
    assert (opened.met, opened.changes) == (summary["met"], summary["changes"])
    assert len(opened.trials) == summary["trials"]
    for number, fix in enumerate(summary["fixes"] or [summary["best"]], 1):
        file = run / f"export-{number}.toml"
        assert cli("export", run, "--pick", number, "--out", file).code == 0
        assert balance.load(file) == opened.pick(number)
        assert holds(cli("simulate", file, "--games", 50, "--json").json["design"], fix["design"])


@pytest.mark.parametrize("path", ["1.1/tradeoffs/gap", "1.3/tradeoffs/theme"])
def test_a_trade_off_is_reported_and_each_point_is_exported(cli, folder, path):
    run = shutil.copytree(HERE / path, Path("results", "gap"))
    stored = stored_summary(run)
    assert holds(cli("report", "--json").json, stored | {"run": str(run)})
    for number, point in enumerate(stored["fixes"], 1):
        assert cli("export", "--pick", number, "--out", f"{number}.toml").code == 0
        played = cli("simulate", f"{number}.toml", "--games", 50, "--json").json
        assert holds(played["design"], point["design"])


def test_a_run_resumes_to_more_trials(cli, run, no_charts):
    before = balance.open_run(run).trials
    joined = int(GAMES_UNDER in (run / "study.journal").read_text("utf-8"))  # a last row
    before = before.head(len(before) - joined)
    more = len(before) + 1
    cli("tune", run / "experiment.toml", "--trials", more, "--out", run, "--resume")
    after = balance.open_run(run).trials
    assert len(after) == more + joined
    assert after[before.columns].head(len(before)).equals(before)


@pytest.mark.parametrize(("grid_version", "sizes"), [(None, {1, 3, 5}), (2, {1, 3, 4, 5})])
def test_a_run_keeps_the_grid_that_it_began_with(folder, grid_version, sizes):
    Path("mine.toml").write_text("""
        game = "elemental"
        design = { war_size = 4, counts = { Fire = 2, Water = 2, Grass = 2 } }
        search.war_size = { min = 1, max = 5, step = 2 }
        targets.matchup_gap.max = 0.1
    """)
    balance.tune("mine.toml", 1, out="run")
    Path("run/study.journal").unlink()
    manifest = json.loads(Path("run/run.json").read_bytes())
    if grid_version is None:
        del manifest["grid_version"]
    Path("run/run.json").write_text(json.dumps(manifest))
    assert set(balance.tune("mine.toml", 9, out="run", resume=True).trials.war_size) == sizes


def test_an_export_keeps_its_meaning(cli, export):
    run, old = export.parents[1] / "runs" / export.stem, export.read_text("utf-8")
    new = cli("export", run, "--format", export.suffix[1:]).out
    if export.suffix == ".toml":
        assert balance.load(export) == balance.open_run(run).best
    elif export.suffix == ".json":
        assert holds(json.loads(new), json.loads(old))
    else:
        assert holds(*(list(csv.DictReader(io.StringIO(text))) for text in (new, old)))


@pytest.mark.parametrize("command", ["report run", "export run", "tune war --resume --out run"])
def test_a_run_from_a_later_format_is_too_new(cli, command):
    shutil.copytree(HERE / "1/runs/menu", "run")
    Path("run/run.json").write_text('{"format": 99}')
    refused = cli(*command.split())
    assert (refused.code, "this run is too new" in refused.err) == (2, True)


def test_an_experiment_from_a_later_format_is_too_new(cli):
    Path("later.toml").write_text('format = 99\ngame = "war"\n[unheard_of]\n')
    refused = cli("simulate", "later.toml")
    assert (refused.code, "this file is too new" in refused.err) == (2, True)


def test_a_run_of_the_linear_learner_resumes_and_says_so(folder, no_charts):
    run = shutil.copytree(HERE / "1.2/runs/challenged", Path("run"))
    resumed = balance.tune(run, 2, out=run, resume=True)
    assert any("The learner has changed" in each for each in resumed.summary["caveats"])

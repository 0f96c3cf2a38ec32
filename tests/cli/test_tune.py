import json
import shlex
from pathlib import Path

from balance.search import tuning


def test_the_plan_comes_first_then_changes_targets_and_assumptions(cli, ring, awkward_names):
    result = cli("tune", ring, "--trials", 5)
    assert (result.code, result.err) == (0, "")
    parts = ["What may change", f"Take out 1 {awkward_names[0]}", "Verdict", "pickup: shuffled"]
    places = [result.out.index(part) for part in parts]
    assert places == sorted(places)
    (run,) = Path("results").iterdir()
    assert str(run / "report.html") in result.out


def test_json_is_alone_on_standard_output_and_is_the_stored_summary(cli, ring):
    result = cli("tune", ring, "--trials", 5, "--out", "run", "--json")
    found = result.json
    assert found == json.loads(Path("run/summary.json").read_bytes())
    assert " ".join(found) == (
        "format game run trials met change_cost changes baseline best targets"
        " fixes kinds_not_found reasons obstacles relaxations "
        "failure settled unfinished unplayable caveats revision"
    )
    assert found["best"].pop("challenge") is found["baseline"].pop("challenge") is None
    assert found["best"].keys() == found["baseline"].keys() == {"design", "games", "metrics"}
    assert (found["run"], found["met"], found["change_cost"]) == ("run", True, 1)
    assert "What may change" in result.err


def test_a_search_that_misses_exits_with_1_and_its_export_warns(cli, ring):
    result = cli("tune", ring, "--trials", 5, "--target", "median_turns=5000..6000", "--json")
    assert (result.code, result.json["met"]) == (1, False)
    assert "misses" in Path(result.json["run"], "report.html").read_text("utf-8")
    exported = cli("export")
    assert exported.code == 0
    assert "Warning: this design does not meet every target" in exported.err
    assert "median_turns (missed)" in exported.err


def test_a_setting_is_left_alone_by_the_search(cli, ring, awkward_names):
    first = awkward_names[0]
    found = cli("tune", ring, "--trials", 5, "--set", f"counts.{first}=3", "--json").json
    assert found["best"]["design"]["counts"][first] == 3


def test_ctrl_c_exits_with_130_and_prints_a_command_that_resumes(cli, ring, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(tuning, "tune", interrupt)
        stopped = cli("tune", ring, "--trials", 5, "--seed", 7, "--out", "my run")
    assert stopped.code == 130
    assert "unfinished" in cli("report", "my run").err
    assert cli(*shlex.split(stopped.err.partition("with: balance")[2])).code == 0
    assert json.loads(Path("my run/run.json").read_bytes())["seed"] == 7

import csv
from pathlib import Path

import pytest


def test_json_holds_the_design_every_metric_and_the_verdicts(cli):
    result = cli("simulate", "elemental", "--games", 200, "--set", "war_size=2", "--json")
    found = result.json
    assert (result.code, result.err) == (0, "")
    assert found.pop("challenge") is None
    assert found.keys() == {"game", "games", "seed", "design", "metrics", "targets", "caveats"}
    assert (found["game"], found["games"], found["seed"]) == ("elemental", 200, 0)
    assert (found["design"]["war_size"], found["design"]["counts"]["Fire"]) == (2, 13)
    assert found["metrics"]["mean_turns"].keys() == {"value", "low", "high"}
    assert found["targets"][0] == {
        "metric": "matchup_gap",
        "min": None,
        "max": 0.01,
        "verdict": "missed",
    }


def test_the_seed_decides_the_games_and_the_cores_do_not(cli, ring):
    def metrics(*options):
        return cli("simulate", ring, "--games", 50_000, "--json", *options).json["metrics"]

    assert metrics("--jobs", 1) == metrics("--jobs", 2) != metrics("--seed", 1)


def test_check_fails_unless_every_target_is_met(cli, ring):
    assert cli("simulate", ring, "--games", 500).code == 0
    assert cli("simulate", ring, "--games", 500, "--check").code == 1
    assert cli("simulate", ring, "--check", "--target", "matchup_gap=off").code == 0


def test_names_stay_text_in_the_terminal(cli, ring, awkward_names):
    out = cli("simulate", ring, "--games", 100).out
    for name in awkward_names:
        assert f"matchup_win_rate.{name}" in out


def test_games_that_never_end_are_null_and_never_nan(cli):
    command = ("simulate", "war", "--games", 50, "--set", "max_turns=1")
    assert cli(*command, "--json").json["metrics"]["median_turns"]["value"] is None
    out = cli(*command).out
    assert "never ends" in out
    assert not {"nan", "inf"} & set(out.lower().split())


def test_warnings_go_to_standard_error(cli):
    lonely = ("--set", "beats.Metal=[]", "--set", "beats.Fire=[]")
    result = cli("simulate", "elemental", "--games", 10, *lonely, "--json")
    assert result.err.startswith("Warning: Metal ties with every card")
    assert result.json["metrics"]["matchup_win_rate.Metal"]["value"] == 0.5


def test_csv_has_a_row_for_each_game_that_was_measured(cli, ring):
    games = 20_000  # more than one batch
    options = ("--games", games, "--set", "max_turns=30", "--json")
    metrics = cli("simulate", ring, *options, "--csv", "new/games.csv").json["metrics"]
    rows = list(csv.DictReader(Path("new/games.csv").read_text().splitlines()))
    assert [int(row["index"]) for row in rows] == list(range(games))
    assert {row["winner"] for row in rows if row["outcome"] == "win"} == {"1", "2"}
    assert {row["winner"] for row in rows if row["outcome"] == "capped"} == {""}
    turns = [int(row["turns"]) for row in rows if row["outcome"] in ("win", "draw")]
    assert sum(turns) / len(turns) == pytest.approx(metrics["mean_turns"]["value"])

import re

import numpy as np
import pandas as pd
import pytest

import balance


def test_each_cell_is_what_simulate_gives(cli):
    shared = ("--games", 200, "--seed", 2, "--set", "ranks=6", "--json")
    cells = cli("sweep", "war", "war_size=0..4:2", "pickup=shuffled,reserve", *shared).json["cells"]
    assert [tuple(cell["settings"].values()) for cell in cells] == [
        (size, pickup) for size in (0, 2, 4) for pickup in ("shuffled", "reserve")
    ]
    alone = cli("simulate", "war", "--set", "war_size=4", "--set", "pickup=shuffled", *shared).json
    assert (cells[4]["metrics"], cells[4]["design"]) == (alone["metrics"], alone["design"])


def test_the_csv_is_the_pandas_table_and_a_metric_may_be_absent(cli):
    metric = "matchup_win_rate.Fire"
    options = ("--games", 50, "--metric", metric, "--csv", "cells.csv")
    assert "absent" in cli("sweep", "elemental", "counts.Fire=0,9", *options).out
    table = balance.sweep(
        "elemental", {"counts.Fire": np.array([0, 9])}, 50, metrics=[metric]
    ).table()
    assert list(table) == ["counts.Fire", "games", metric, f"{metric}:low", f"{metric}:high"]
    assert table[metric].tolist() == pytest.approx([np.nan, 16 / 36], nan_ok=True)
    pd.testing.assert_frame_equal(pd.read_csv("cells.csv"), table)


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ("seconds_per_turn=0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("war_size=5,0..2,1", [5, 0, 1, 2]),
        ("dealt=[],[{A=4},{}]", [[], [{"A": 4}, {}]]),
    ],
)
def test_ways_to_give_values(axis, values):
    assert balance.sweep("war", axis, 1).table().iloc[:, 0].tolist() == values


def test_each_cell_has_the_verdict_of_its_worst_target(cli, folder):
    (folder / "a.toml").write_text('game = "war"\ndesign.ranks = 4\ntargets.seat_gap.max = 0.02')
    sweep = ("sweep", "a.toml", "players=2,3", "--set", "pickup=shuffled", "--games")
    for games, verdicts in (20, ["undecided", "undecided"]), (40_000, ["met", "missed"]):
        assert [cell["verdict"] for cell in cli(*sweep, games, "--json").json["cells"]] == verdicts
    printed = cli(*sweep, 40_000, "--html", "a.html").out
    assert re.findall(r"^(\d) +(\w+) ", printed, re.M) == [("2", "met"), ("3", "missed")]
    assert "Designs that meet every target: 1 of 2." in printed
    assert 'class="verdict missed"' in (folder / "a.html").read_text("utf-8")


def test_a_cell_that_is_a_condition_has_its_own_bands(folder):
    bands = 'targets = { mean_battles.min = 1, "players=3".mean_battles.min = 9000 }'
    (folder / "a.toml").write_text(f'game = "war"\nacross.players = [2, 3]\n{bands}')
    cells = balance.sweep("a.toml", "players=2..4", 200).to_json()["cells"]
    assert [cell["targets"][0]["min"] for cell in cells] == [1, 9000, 1]


@pytest.mark.parametrize(("axis", "shown"), [("players=2,3", True), ("war_size=0,1", False)])
def test_the_first_player_out_is_shown_where_there_are_three(cli, axis, shown):
    assert ("median_first_out_minutes" in cli("sweep", "war", axis, "--games", 20).out) == shown


def test_progress_runs_once_through_all_cells():
    calls = []
    balance.sweep("war", "war_size=0..2", 10, progress=lambda *call: calls.append(call[1:]))
    assert calls == [(10, 30), (20, 30), (30, 30)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["players=2..7"], "players=7: design.players: must be at most 6"),
        (["warsize=0..2"], 'Did you mean "war_size"'),
        (["war_size"], "expected KEY=VALUES"),
        (["war_size="], "needs at least one value"),
        (["war_size=3..1"], "must rise"),
        (["war_size=0..3:0"], "must rise"),
        (["war_size=0.."], "expected LOW..HIGH"),
        (["war_size=0..999999999999"], "at most 400 cells"),
        (["war_size=0..20", "copies=1..20"], "at most 400 cells, not 420"),
        (["war_size=1", "war_size=2"], "given twice"),
        (["war_size=1", "ranks=2", "copies=3"], "one or two keys"),
        (["war_size=1", "--metric", "mean_turn"], 'Did you mean "mean_turns"'),
        (["war_size=1", "--plot", "a.jpg"], ".png or .svg"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, folder, arguments, message):
    result = cli("sweep", "war", *arguments, "--games", 10**10, "--csv", "cells.csv")
    assert (result.code, result.out, list(folder.iterdir())) == (2, "", [])
    assert message in result.err

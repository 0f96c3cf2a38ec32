import math
import re
from pathlib import Path

import pytest

import balance
from balance.stats.intervals import difference


def test_the_keys_that_differ_and_what_they_do(cli):
    Path("b.toml").write_text('game = "war"\ndesign = { ranks = 12, war_size = 0 }')
    result = cli("compare", "war", "b.toml", "--games", 500, "--json").json
    assert result["changes"] == [
        {"key": "war_size", "a": 3, "b": 0},
        {"key": "counts.2", "a": 4, "b": None},
    ]
    alone = cli("simulate", "war", "--games", 500, "--json").json
    assert result["a"]["metrics"] == alone["metrics"]
    differences = result["differences"]
    a, b = (result[side]["metrics"]["mean_turns"]["value"] for side in "ab")
    assert differences["mean_turns"]["value"] == b - a
    assert differences["mean_turns"]["direction"] == "higher"
    assert differences["matchup_gap"] == {"value": 0, "low": 0, "high": 0, "direction": "same"}
    assert "matchup_win_rate.2" not in differences
    assert "absent" in cli("compare", "war", "b.toml", "--games", 50).out


def test_tables_and_lists_are_told_in_words(cli):
    told = cli("compare", "war", "elemental", "--games", 20, "--jobs", 1).out
    assert re.search(r"beats\.Fire +absent +Grass, Metal", told)
    assert not set("{[") & set(told)


@pytest.mark.parametrize(("game", "key", "usual"), [("pit", "penalty", 20), ("war", "jokers", 0)])
def test_a_house_rule_that_is_not_set_shows_its_usual_value(game, key, usual):
    changed = balance.load(game, settings={key: 2})
    assert balance.compare(game, changed, 2).changes == {key: (usual, 2)}


def test_the_order_of_a_ladder_is_a_difference():
    a, b = (balance.load("war", settings={"counts": dict.fromkeys(o, 2)}) for o in ("xy", "yx"))
    assert balance.compare(a, b, 10).changes == {"counts": (["x", "y"], ["y", "x"])}


def test_a_design_against_itself_differs_no_more_often_than_stated():
    design, repeats = balance.load("war", settings={"ranks": 4}), 200
    tables = [balance.compare(design, design, 300, seed=seed).table() for seed in range(repeats)]
    allowed = 0.05 + 3 * math.sqrt(0.05 * 0.95 / repeats)
    misses = sum(((table.low > 0) | (table.high < 0)).astype(int) for table in tables) / repeats
    assert 0 < misses.max() <= allowed
    alarms = sum(table.direction.isin(["higher", "lower"]).any() for table in tables)
    assert alarms / repeats <= allowed


def test_reaches_add_in_squares():
    change = difference(balance.Estimate(10, 9, 13), balance.Estimate(20, 16, 20))
    assert (change.value, change.low, change.high) == pytest.approx((10, 5, 11))

"""Pit through the commands."""

import json
from collections import Counter

import pytest

import balance
from balance.games.pit.game import PIT
from balance.simulation.measurement import measure
from balance.space.limits import SearchTables
from balance.stats.streams import Stream
from balance.stats.targets import Target


def test_the_preset_is_met_cheaply_and_its_export_passes_on_another_seed(cli, folder):
    """A longer search begins with the same trials, so a few are the harder test."""
    tuned = cli("tune", "pit", "--trials", 20, "--json")
    assert (tuned.code, tuned.json["met"]) == (0, True)
    assert tuned.json["change_cost"] <= 8
    assert cli("export", "--out", "best.toml").code == 0
    assert cli("simulate", "best.toml", "--check", "--seed", 9).code == 0
    assert "Win rate by style" in (folder / tuned.json["run"] / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("lineup", "metric", "said"),
    [
        (["shark", "collector", "collector"], "style_gap", "shark is simply a better player"),
        (["basic"] * 3, "unfinished_rate", "never splits a group"),
        (["caller", "answerer"] * 2, "style_gap", None),
    ],
)
def test_what_durations_cannot_mend_is_named(lineup, metric, said):
    design = PIT.parse({"lineup": lineup})
    nearest = measure(PIT, design, PIT.play(design, Stream(0), range(500))).estimates
    targets = [Target(metric, max=0.001)]
    space = PIT.space(design, SearchTables())

    def sample(extreme, batches):
        return PIT.play(extreme, Stream(1), range(batches * PIT.workload(design).batch_games))

    found = PIT.obstacles(space, targets, nearest, sample)
    assert [said in each for each in found] == ([True] if said else [])
    assert not PIT.obstacles(space, [Target(metric, max=1)], nearest, sample)


def test_a_few_games_at_each_extreme_do_not_show_that_a_player_stays_ahead():
    design = PIT.parse({"lineup": ["shark", "collector", "collector"], "winning_score": 1})
    nearest = measure(PIT, design, PIT.play(design, Stream(0), range(500))).estimates
    ahead = (PIT.play(design, Stream(0), range(at, at + 1)) for at in range(500))
    one_win = next(each for each in ahead if each.parts["style_win_rate.shark"].x)
    targets, space = [Target("style_gap", max=0.001)], PIT.space(design, SearchTables())
    assert not PIT.obstacles(space, targets, nearest, lambda *_: one_win)


def test_games_with_no_won_round_add_no_certainty_to_figures_by_round():
    design = PIT.parse({"max_cycles": 24})
    stuck = PIT.rows(design, Stream(0), range(400))["cycles"] == 0
    tally = PIT.play(design, Stream(0), range(400))
    assert 0 < (telling := int((~stuck).sum())) < 40
    rate = measure(PIT, design, tally).estimates["style_win_rate.caller"]
    assert tally.parts["mean_round_cycles"].games == telling
    assert rate.high - rate.low > 3 / telling


def test_a_replay_is_the_simulated_game(cli):
    row = {
        name: column[0] for name, column in PIT.rows(PIT.parse({}), Stream(4), range(7, 8)).items()
    }
    told = cli("replay", "pit", "--seed", 4, "--index", 7, "--json").json
    for name in ("outcome", "winner", "rounds", "cycles", "trades"):
        assert told[name] == row[name]
    assert told["points"] == [row[f"points.{seat}"] for seat in range(1, 7)]
    events = Counter(step["event"] for step in told["log"])
    assert events == {"deal": row["rounds"], "trade": row["trades"], "ring": row["rounds"]}
    assert cli("replay", "pit", "--hand", "Wheat").code == 2


def test_a_table_that_never_wins_has_no_figures_but_can_be_replayed(cli):
    stuck = ("pit", "--set", "max_cycles=1")
    metrics = cli("simulate", *stuck, "--games", 20, "--json").json["metrics"]
    assert (metrics["deadlock_rate"]["value"], metrics["style_gap"]["value"]) == (1, None)
    assert "Unfinished: round 1 has no winner after 1 cycle." in cli("replay", *stuck).out


def test_the_gap_of_two_styles_is_that_of_the_one_further_out():
    table = balance.load("pit", settings={"lineup": ["basic", "basic", "shark", "basic"]})
    metrics = balance.simulate(table, 200).metrics
    basic, shark = (metrics[f"style_win_rate.{style}"].value for style in ("basic", "shark"))
    assert 3 * basic + shark == pytest.approx(1)
    assert metrics["style_gap"].value == pytest.approx(shark - 1 / 4)


def test_the_rules_sheet_follows_the_design(cli, folder, awkward_names):
    sheet = cli("export", "pit", "--format", "md").out
    assert "| Wheat | 9 | 100 |" in sheet
    assert "A trade takes 4 cycles (4 seconds)" in sheet
    assert "Bear" in sheet
    values = [f"design.values.{json.dumps(name)} = 70" for name in awkward_names]
    (folder / "odd.toml").write_text(
        "\n".join(['game = "pit"', "design.bull_bear = false", *values])
    )
    sheet = cli("export", "odd.toml", "--format", "md").out
    assert "Bear" not in sheet
    assert "<img" not in sheet
    assert "'=SUM(A1),9,70" in cli("export", "odd.toml", "--format", "csv").out
    assert "[/red]" in cli("replay", "odd.toml", "--plot", "game.svg").out

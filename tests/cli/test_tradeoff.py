"""`balance tradeoff`, and what other commands make of its run."""

from pathlib import Path

import pytest

import balance

LOPSIDED = """
game = "elemental"
design.pickup = "shuffled"
design.counts = { "<A>" = 6, B = 2, C = 1 }
design.beats = { "<A>" = ["B"], B = ["C"], C = ["<A>"] }
search.counts = { min = 1, max = 6 }
targets.matchup_gap.max = 0.01
"""


@pytest.fixture
def lopsided(folder):
    (folder / "deck.toml").write_text(LOPSIDED)
    return "deck.toml"


def test_it_is_stored_as_a_run_whose_points_can_be_picked(cli, lopsided):
    found = cli("tradeoff", lopsided, "matchup_gap", "--plot", "steps.svg", "--json").json
    points = found["points"]
    assert (found["game"], found["metric"], found["complete"]) == ("elemental", "matchup_gap", True)
    assert [each["change_cost"] for each in points] == [0, 1, 2, 3, 4, 5]
    for number, point in enumerate(points, 1):
        assert (
            balance.simulate(balance.open_run(found["run"]).pick(number), 1).design
            == point["design"]
        )
    exported = cli("export", "--pick", 6, "--format", "csv")
    assert "At point 6 of the trade-off, cost 5, Elemental War has matchup_gap 0%." in exported.err
    printed = " ".join(cli("report").out.split())
    assert "matchup_gap goes from 35.71% at cost 0 to 0% at cost 5" in printed
    assert "6 5 0% 1. Take out 4 <A> exact 2. Put in 1 C" in printed
    for file in (Path("steps.svg"), Path(found["run"], "report.html")):
        assert "Take out 4 &lt;A&gt;; Put in 1 C" in file.read_text("utf-8")
    assert "6 points of matchup_gap" in cli("runs").out
    refused = cli("tune", found["run"], "--out", found["run"], "--resume")
    assert (refused.code, "cannot resume a trade-off" in refused.err) == (2, True)
    assert balance.revise(found["run"], 30, pick=6, veto=2).changes == [
        "Take out 5 <A>",
        "Take out 1 B",
    ]


def test_the_worst_condition_counts(lopsided):
    deck = balance.load(lopsided, across={"players": [2, 3]}, targets={"matchup_gap": None})
    result = balance.tradeoff(deck, "median_turns", 4, goal="low", max_cost=1)
    worst = [
        max(each["metrics"]["median_turns"]["value"] for each in point["across"])
        for point in result.to_json()["points"]
    ]
    assert list(result.table()["value"]) == worst == sorted(set(worst), reverse=True)


def test_with_no_design_that_meets_the_other_targets_it_exits_with_1(cli, lopsided):
    result = cli(
        "tradeoff", lopsided, "matchup_gap", "--target", "median_turns=900..", "--trials", 5
    )
    assert result.code == 1
    assert "No trade-off of matchup_gap was found" in result.out
    assert "median_turns is missed" in result.out
    table = " ".join(result.out.partition("median_turns is missed")[0].split())
    assert "2 0% 5 Take out 4 <A> missed: median_turns exact Put in 1 C" in table


def test_one_that_is_stopped_resumes_to_the_same_answer_without_repeating_its_trials(
    lopsided, no_charts
):
    def stop(task, done, total):
        if task == "Searching" and done == 8:
            raise KeyboardInterrupt

    def traded(out, **options):
        deck = balance.load(lopsided, targets={"matchup_gap": None})
        found = balance.tradeoff(deck, "mean_turns", 16, goal="low", jobs=1, out=out, **options)
        return found.to_json() | {"run": ""}

    with pytest.raises(KeyboardInterrupt):
        traded("run", seed=2, progress=stop)
    kept = Path("run/study.journal").read_text().splitlines()
    assert traded("run", resume=True) == traded("whole", seed=2)
    resumed, whole = (Path(e, "study.journal").read_text().splitlines() for e in ("run", "whole"))
    assert (resumed[: len(kept)], len(resumed)) == (kept, len(whole))
    assert 8 < len(kept) < len(whole)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("matchup_gaps", 'unknown metric "matchup_gaps". Did you mean "matchup_gap"?'),
        ("seat_win_rate", "name one of its members, such as seat_win_rate.1"),
        ("longest_turns", "has no interval"),
        ("median_turns", "has no target to come near"),
        ("seat_gap --goal up", "goal: must be low or high"),
        ("seat_gap --max-cost -1", "max_cost: must be at least 0"),
        ("seat_gap --set colour=red", '"colour"'),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(cli, lopsided, arguments, cause):
    result = cli("tradeoff", lopsided, *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert not Path("results").exists()

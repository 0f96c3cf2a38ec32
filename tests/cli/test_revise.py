"""`balance revise`, on each kind of game."""

import shutil
from pathlib import Path

import pytest

import balance
from balance.runs.revisions import inheritance_in

pytestmark = pytest.mark.usefixtures("no_charts")

FORMAT_1 = Path(__file__).parents[1] / "formats" / "1" / "runs"
BOX = {"A": 7, "B": 6, "C": 5, "D": 8, "E": 4}
FIVE = """
game = "elemental"
design.counts = { A = 7, B = 6, C = 5, D = 8, E = 4 }
design.beats = { A = ["B"], B = ["C"], C = ["D"], D = ["E"], E = ["A", "C"] }
search = { counts = { min = 1, max = "current" }, beats = true }
targets.matchup_gap.max = 0.06
"""
CROOKED = """
game = "elemental"
design.pickup = "shuffled"
design.counts = { A = 5, B = 6, C = 4, D = 6 }
design.beats = { A = ["B"], B = ["C"], C = ["D"], D = ["A"] }
search = { counts = { min = 1, max = "current" }, beats.allow = ["add", "remove", "reverse"] }
targets.matchup_gap.max = 0
"""
SUM = """
SETTINGS = {
    "a": {"default": 2, "min": 0, "max": 9, "price": 1},
    "b": {"default": 2, "min": 0, "max": 9, "price": 2},
    "c": {"default": 2, "min": 0, "max": 9, "price": 3},
}
TARGETS = {"median_turns": {"min": 9, "max": 9}}
GAMES = 100
def play(settings, rng):
    return {"winner": 1, "turns": settings.a + settings.b + settings.c}
"""


@pytest.fixture(scope="module")
def crooked_run(tmp_path_factory):
    file = tmp_path_factory.mktemp("crooked") / "crooked.toml"
    file.write_text(CROOKED)
    return balance.tune(file, 12, jobs=1, out=file.with_name("run"))


@pytest.fixture
def first(crooked_run, folder):
    return shutil.copytree(crooked_run.path, Path("results/first"))


def revised(cli, *arguments, trials=12):
    result = cli("revise", *arguments, "--trials", trials, "--jobs", 1, "--json")
    assert result.code in (0, 1), result.err
    return result.json


def wins(design):
    return {(winner, loser) for winner, losers in design["beats"].items() for loser in losers}


def test_a_chain_of_vetoes_counts_from_the_original_box(cli, folder):
    (folder / "five.toml").write_text(FIVE)
    first = balance.tune("five.toml", 12, jobs=1)
    last, original, vetoed = first.summary, first.summary["baseline"]["design"], []
    for link in range(3):
        vetoed.append(last["changes"][0])
        last = revised(cli, last["run"], "--veto", 1, "--out", f"link-{link}")
        design, trials = last["best"]["design"], balance.open_run(last["run"]).trials
        taken = {name: BOX[name] - count for name, count in design["counts"].items()}
        edited = set(map(frozenset, wins(design) ^ wins(original)))
        assert last["baseline"]["design"] == original
        assert last["change_cost"] == sum(taken.values()) + 3 * len(edited)
        assert len(last["changes"]) == sum(map(bool, taken.values())) + len(edited)
        assert list(last["revision"]["vetoed"].values()) == vetoed
        for key in last["revision"]["vetoed"]:
            assert set(trials[key]) == {first.trials[key][0]}
        assert all(trials[f"counts.{name}"].max() <= BOX[name] for name in BOX)
        assert len(trials) == 12


def test_a_kept_or_set_value_is_a_change_and_the_summary_says_what_differs(cli, first):
    shown = cli("revise", "--keep", 1, "--set", "counts.B=5", "--trials", 12, "--out", "second")
    printed = " ".join(shown.out.split())
    assert "Changes (cost 3) 1. Take out 1 A 2. Take out 1 B 3. Take out 1 D" in printed
    assert "the cost goes from 1 to 3" in printed
    assert "Kept Take out 1 A Set counts.B = 5 New Take out 1 B Take out 1 D" in printed
    for text in (printed, Path("second/report.html").read_text("utf-8")):
        assert "balance revise second --veto 3" in text  # the one change that is not held
    third = revised(cli, "second", "--veto", 1, "--set", "pickup=reserve")
    assert third["best"]["design"]["counts"]["A"] == 5
    assert third["best"]["design"]["counts"]["B"] == 5
    assert third["baseline"]["design"]["pickup"] == "reserve"
    assert (third["revision"]["kept"], [*third["revision"]["vetoed"]]) == ({}, ["counts.A"])


def test_a_revision_resumes_to_the_same_answer_after_the_first_run_has_gone(cli, folder):
    (folder / "sum.py").write_text(SUM)
    run = balance.tune("sum.py", 16, jobs=1, out="first")
    assert run.changes == ["Change a from 2 to 5"]
    whole = balance.revise(run, 8, veto=1, jobs=1, out="whole")
    assert whole.changes == ["Change b from 2 to 5"]
    assert len(inheritance_in(whole.path).trials) == 16
    balance.revise("first", 3, veto=[1], jobs=1, out="parts")
    shutil.rmtree("first")
    parts = balance.tune("parts", 8, jobs=1, out="parts", resume=True)
    assert parts.summary == whole.summary | {"run": "parts"}
    assert parts.trials.equals(whole.trials)


def test_a_veto_holds_a_rank_that_the_search_moves_through_ranks_and_copies(cli, folder):
    (folder / "war.toml").write_text(
        'game = "war"\ndesign = { ranks = 4, copies = 4, pickup = "shuffled" }\n'
        "search = { ranks = { min = 2, max = 4 }, copies = { min = 1, max = 4 } }\n"
        "targets.tie_rate.min = 0.25"
    )
    run = balance.tune("war.toml", 12, jobs=1, out="first")
    assert run.changes == ["Take out 4 of rank J"]
    assert revised(cli, "first", "--veto", 1)["best"]["design"]["counts"]["J"] == 4
    assert revised(cli, "first", "--keep", 1)["changes"] == run.changes


@pytest.mark.parametrize("name", ["custom", "failed", "menu", "pit"])
def test_a_run_of_format_1_can_be_revised(cli, name):
    run = shutil.copytree(FORMAT_1 / name, Path("old"))
    files = {file: file.read_bytes() for file in run.iterdir()}
    old = balance.open_run(run).summary
    new = revised(cli, run, "--keep", 1, trials=2)
    assert old["changes"][0] in new["changes"]
    assert old["baseline"]["design"].items() <= new["baseline"]["design"].items()
    assert {file: file.read_bytes() for file in run.iterdir()} == files


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--veto 2", "--veto: there is no change 2: this run has 1 change"),
        ("--keep 0", "--keep: there is no change 0"),
        ("--veto 1 --keep 1", "change 1 cannot be both vetoed and kept"),
        ("--veto 1 --set counts.A=2", "counts.A: --veto 1 is about this setting too"),
        ("--pick 9", "not 9"),
        ("--set counts.Z=2", '"Z"'),
        ("--set counts.A=many", "must be a whole number"),
        ("--target fun=..1", 'unknown metric "fun"'),
        ("--keep 1 --max-changes 0", "--keep 1 (Take out 1 A): max_changes: the limits allow no"),
        ("--out results/first --force", "needs another folder"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(cli, first, options, cause):
    result = cli("revise", first, *options.split())
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert [*Path("results").iterdir()] == [first]


def test_a_change_that_the_limits_force_cannot_be_vetoed(cli, folder):
    (folder / "small.toml").write_text(CROOKED.replace('"current"', "5"))
    run = balance.tune("small.toml", 1, jobs=1, out="first")
    result = cli("revise", "first", "--veto", 1)
    assert result.code == 2
    assert f"--veto 1 ({run.changes[0]}): the limits allow no design" in result.err


def test_an_edited_run_is_refused(cli, first):
    file = first / "experiment.toml"
    file.write_text(file.read_text().replace("A = 5", "A = 9"))
    assert "cannot revise, because in the run's folder, design.counts.A was 5" in cli("revise").err


def test_tune_says_that_a_run_means_its_tuned_design(cli, first):
    result = cli("tune", first, "--trials", 1, "--json")
    assert (result.json["met"], result.json["changes"]) == (True, [])
    assert "starts from the tuned design" in result.err
    assert "tuned design" not in cli("tune", first / "experiment.toml", "--trials", 1).err

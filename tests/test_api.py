from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import balance


def test_every_public_name_exists_and_no_other():
    assert all(getattr(balance, name) for name in balance.__all__)
    assert not hasattr(balance, "load_experiment")


def test_simulate_gives_what_the_command_prints(cli):
    experiment = balance.load("war", settings={"ranks": 6}, targets={"seat_gap": None})
    result = balance.simulate(experiment, np.int64(300), seed=4)
    options = ("--set", "ranks=6", "--target", "seat_gap=off", "--games", 300, "--seed", 4)
    assert result.to_json() == cli("simulate", "war", *options, "--json").json
    assert list(result.design["counts"]) == ["9", "10", "J", "Q", "K", "A"]
    assert list(result.verdicts) == ["median_minutes", "p90_minutes", "unfinished_rate"]
    assert result.verdicts["unfinished_rate"] is balance.Verdict.UNDECIDED
    assert not result.met


def test_the_games_table_holds_the_measured_games_with_gaps_as_missing(ring):
    result = balance.simulate(balance.load(ring, settings={"max_turns": 30}), 400)
    table = result.games_table()
    finished = table[table.outcome.isin(["win", "draw"])]
    assert 0 < len(finished) < len(table) == result.games
    assert finished.turns.mean() == pytest.approx(result.metrics["mean_turns"].value)
    assert table.winner.isna().tolist() == (table.outcome != "win").tolist()
    assert pd.api.types.is_integer_dtype(table.winner)
    assert pd.api.types.is_bool_dtype(table.comeback)


def test_a_run_opens_as_it_was_returned(ring_run, awkward_names):
    run = balance.open_run(str(ring_run.path))
    assert run.summary == ring_run.summary
    assert (run.met, run.change_cost, run.changes) == (True, 1, [f"Take out 1 {awkward_names[0]}"])
    assert run.trials.trial.tolist() == list(range(run.summary["trials"]))
    assert run.best == balance.load(run.path)
    assert balance.simulate(run.best, 10).design == run.summary["best"]["design"]


@pytest.mark.parametrize("games", [0, 2.5, True, "10"])
def test_a_bad_argument_is_an_input_error(games):
    with pytest.raises(balance.InputError, match="games: must be"):
        balance.simulate("war", games)


def example(page, language):
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    return text.partition(f"```{language}\n")[2].partition("```")[0]


def test_the_manuals_experiment_file_loads(folder):
    Path("mine.toml").write_text(example("experiment-file.md", "toml"))
    assert balance.simulate("mine.toml", 10).verdicts["matchup_gap"] is balance.Verdict.MISSED


def test_export_gives_what_the_command_writes_from_any_kind_of_source(cli, stored, folder):
    run, printed = balance.open_run(stored), cli("export", stored, "--format", "csv").out
    for source in (None, run, run.best, stored, str(stored / "best.toml")):
        assert balance.export(source, format="csv") == printed
    assert balance.export(run, "deck.csv", pick=1) is None
    assert (folder / "deck.csv").read_text("utf-8") == printed


def test_export_refuses_a_pick_with_no_run_and_keeps_a_file_that_is_there(folder):
    with pytest.raises(balance.InputError, match="this is not a run"):
        balance.export(balance.load("war"), pick=1)
    (folder / "deck.md").write_text("mine")
    with pytest.raises(balance.InputError, match="--force"):
        balance.export("war", "deck.md")
    assert (folder / "deck.md").read_text() == "mine"

"""`report`, `runs` and `export`: the commands that read a run."""

import shutil
import webbrowser
from pathlib import Path

import pytest

from balance.games.war.game import WarGame


def test_report_writes_the_same_page_again_with_the_run_s_new_path(cli, stored, ring_run):
    page = stored / "report.html"
    first = page.read_bytes().replace(bytes(ring_run.path), bytes(stored))
    page.unlink()
    result = cli("report")
    assert (result.code, result.err) == (0, "")
    assert result.out.startswith("Elemental War meets every target after 1 change.")
    assert page.read_bytes() == first


def test_report_json_names_the_run_where_it_now_is(cli, stored, ring_run):
    assert cli("report", stored, "--json").json == ring_run.summary | {"run": str(stored)}


@pytest.mark.parametrize("has_browser", [True, False])
def test_report_opens_the_page(cli, stored, monkeypatch, has_browser):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or has_browser)
    result = cli("report", "--open")
    assert opened == [(stored / "report.html").resolve().as_uri()]
    assert (result.code, "no browser" in result.err) == (0, not has_browser)


@pytest.mark.parametrize("command", ["report", "runs", "export"])
def test_reading_a_run_plays_no_games(cli, stored, monkeypatch, command):
    monkeypatch.delattr(WarGame, "play")
    assert cli(command).code == 0


def test_runs_lists_the_finished_and_warns_of_the_rest(cli, stored):
    shutil.copytree(stored, "results/stopped", ignore=shutil.ignore_patterns("summary.json"))
    result = cli("runs")
    assert str(stored) in result.out
    assert "2/2 met" in result.out
    assert "stopped" not in result.out
    assert "stopped: this run is unfinished" in result.err
    (listed,) = cli("runs", "results", "--json").json["runs"]
    assert " ".join(listed) == "run game trials met change_cost challenge finished"
    assert (listed["run"], listed["met"]) == (str(stored), True)


def test_runs_with_none_to_list(cli):
    assert (cli("runs").code, cli("runs").out) == (0, "")
    assert cli("runs", "--json").json == {"runs": []}
    assert cli("runs", "nowhere").code == 2


def test_the_toml_export_is_best_toml_and_passes_the_check_on_another_seed(cli, stored):
    result = cli("export")
    assert result.out == (stored / "best.toml").read_text("utf-8")
    assert result.err == f"From {stored}: Elemental War meets every target after 1 change.\n"
    assert cli("export", stored, "--out", "deck.toml").out == ""
    assert cli("simulate", "deck.toml", "--check", "--seed", 99).code == 0


def test_the_format_follows_the_file_ending_unless_it_is_named(cli):
    cli("export", "war", "--out", "deck.CSV")
    cli("export", "war", "--out", "deck.txt", "--format", "md")
    assert Path("deck.CSV").read_text().startswith("name,qty,")
    assert Path("deck.txt").read_text("utf-8").startswith("# War")
    assert cli("export", "war", "--out", "deck.docx").code == 2


def test_export_does_not_lend_the_verdict_to_an_edited_design(cli, stored):
    best = stored / "best.toml"
    best.write_bytes(best.read_bytes().replace(b"war_size = 0", b"war_size = 1"))
    assert "was edited after the run" in cli("export").err

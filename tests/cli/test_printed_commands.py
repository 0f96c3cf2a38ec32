"""Every command that we print about a run works as it is printed, on that run."""

import html
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import balance
from balance.games.war.game import WarGame

GAME = """
game = "elemental"
design.pickup = "shuffled"
design.counts = { A = 3, B = 2, C = 1 }
design.beats = { A = ["B"], B = ["C"], C = ["A"] }
search.counts = { min = 1, max = 3 }
targets.matchup_gap.max = 0.01
"""
# To the end of its line, or of the marks that set it apart.
COMMAND = re.compile(r"(?:^ +|: |`|<code>)(balance [a-z]+\b(?!</title>)[^`<\n]*)", re.MULTILINE)


@pytest.fixture(autouse=True)
def game(folder, no_charts, monkeypatch):
    usual = WarGame.workload
    monkeypatch.setattr(
        WarGame, "workload", lambda *given: replace(usual(*given), default_games=200)
    )
    monkeypatch.setattr("balance.report.pages.run.sections", lambda views: [])
    monkeypatch.setattr("balance.api.tuning.views_of", lambda *_: ())
    Path("game.toml").write_text(GAME)


def commands_in(*results, run):
    page = Path(run, "report.html")
    texts = [each.out + each.err for each in results]
    texts += [page.read_text("utf-8")] if page.exists() else []
    found = (html.unescape(each) for text in texts for each in COMMAND.findall(text))
    return [shlex.split(each)[1:] for each in dict.fromkeys(found)]


def run_each(cli, commands, run):
    """By its words, what each command gave. None is refused, and each names the run."""
    results = {}
    for words in commands:
        assert Path(run) in (Path(words[1]), Path(words[1]).parent), words
        jobs = [] if words[0] in ("export", "report") else ["--jobs", 1]
        results[" ".join(words)] = result = cli(*words, *jobs)
        assert result.code in (0, 1) and "rror" not in result.err, (words, result.err)
    return results


def test_a_met_run_that_has_moved_and_is_called_as_a_preset_is(cli):
    cli("tune", "game.toml", "--out", "first", "--jobs", 1)
    shutil.move("first", "war")
    commands = commands_in(cli("report", "war"), cli("revise", "war", "--veto", 9), run="war")
    results = run_each(cli, commands, "war")
    assert [words[0] for words in commands] == ["export", "revise", "report", "tune"]
    second = balance.export("./war", pick=2)
    assert results["export ./war --pick 2"].out == second != balance.export("./war")


@pytest.mark.parametrize(
    ("tight", "key"),
    [
        (f"max_changes = 1{GAME}", "max_changes"),
        (GAME.replace("counts = { min = 1, max = 3 }", "counts.C.max = 2"), "search.counts"),
    ],
    ids=["budget", "limit"],
)
def test_a_missed_run_leads_with_its_target_and_a_step_that_works(cli, tight, key):
    Path("game.toml").write_text(tight)
    missed = cli("tune", "game.toml", "--out", "my run", "--jobs", 1)
    lead = missed.out.partition("The nearest design found")[2].partition("Changes in the")[0]
    header = Path("my run/report.html").read_text("utf-8").partition("</header>")[0]
    relaxation = balance.open_run("my run").summary["relaxations"][0]
    step = f"balance revise 'my run' --relax {key}"
    assert lead.splitlines()[1].startswith("matchup_gap is missed")
    assert "Matchup gap is missed" in header
    for text in (lead, html.unescape(header)):
        assert all(each in text for each in (*relaxation["fix"]["changes"], step))
        assert "--trials" not in text
    results = run_each(cli, commands_in(missed, run="my run"), "my run")
    assert results[" ".join(shlex.split(step)[1:])].code == 0
    refused = cli("revise", "my run", "--relax", "everything")
    assert (refused.code, f"It tried {key}" in refused.err) == (2, True)


@pytest.mark.parametrize("search", ["tune game.toml", "tradeoff game.toml matchup_gap --goal low"])
def test_a_run_that_is_cut_short_says_how_to_finish_it(cli, search):
    cut = cli(*search.split(), "--trials", 30, "--timeout", 1e-6, "--out", "cut", "--jobs", 1)
    assert balance.open_run("cut").summary["unfinished"]
    run_each(cli, commands_in(cut, run="cut"), "cut")
    finished = balance.open_run("cut")
    assert (finished.met, finished.summary["unfinished"]) == (True, [])


def test_a_revision_that_is_stopped_resumes_and_its_own_commands_work(cli, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    balance.tune("game.toml", out="first", jobs=1)
    revise = "revise", "first", "--keep", 1, "--out", "second", "--trials", 9, "--jobs", 1
    with monkeypatch.context() as patch:
        patch.setattr("balance.search.tuning.tune", stop)
        stopped = cli(*revise)
    refusals = (
        cli("report", "second"),
        cli("tradeoff", "game.toml", "matchup_gap", *revise[4:], "--resume"),
    )
    commands = commands_in(stopped, *refusals, run="second")
    assert len(commands) == 2
    run_each(cli, commands, "second")
    for again in (revise, ("revise", *revise[2:]), ("revise", "second", *revise[4:])):
        resumed = cli(*again, "--resume")
        assert (resumed.code, "It revises first" in resumed.out) == (0, True)
    assert cli(*revise, "--veto", 2, "--resume").code == 2
    run_each(cli, commands_in(resumed, run="second"), "second")

from pathlib import Path

import pytest

import balance

COMMANDS = {
    "How War changes with war size.": ["sweep", "war", "war_size=0..1"],
    "War meets ": ["simulate", "war", "--chart", "length", "--plot", "length.svg"],
    "The designs are the same": ["compare", "pit", "pit"],
    "Standings": ["tournament"],
}


@pytest.mark.parametrize(("words", "command"), COMMANDS.items())
def test_html_writes_a_page_and_replaces_none_by_accident(cli, words, command):
    result = cli(*command, "--games", 20, "--html", "page.html")
    page = Path("page.html").read_text("utf-8")
    assert (result.code, words in page, "Wrote page.html" in result.err) == (0, True, True)
    assert cli(*command, "--games", 30, "--html", "page.html").code == 2
    assert Path("page.html").read_text("utf-8") == page


def test_write_page_takes_a_run_but_no_replay(folder, ring_run):
    balance.write_page(ring_run, "copy.html")
    assert Path("copy.html").read_bytes() == (ring_run.path / "report.html").read_bytes()
    with pytest.raises(balance.InputError, match="a Replay has no page"):
        balance.write_page(balance.replay("war"), "game.html")
    assert not Path("game.html").exists()


def test_no_line_of_a_summary_ends_in_a_space(cli, stored, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lines = cli("report").out.splitlines()
    assert lines
    assert [line for line in lines if line.endswith(" ")] == []

import queue
import re

from balance.cli import progress


def test_redirected_work_says_where_it_is_even_between_steps(monkeypatch):
    lines = queue.SimpleQueue()
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.001)
    monkeypatch.setattr(progress, "tell", lines.put)
    with progress.progress_bar() as show:
        assert lines.get(timeout=30).startswith("Working")
        show("Playing", 1500, 20000)
        while (line := lines.get(timeout=30)).startswith("Working"):
            pass
    assert re.fullmatch(r"Playing: 1,500 of 20,000 \(\d+ s so far\)", line)


def test_short_work_says_nothing(capsys):
    with progress.progress_bar() as show:
        show("Playing", 1, 2)
    assert capsys.readouterr().err == ""

import shlex
import sys
import tomllib

import pytest

from balance.base.shell import command_line, set_option


def test_a_posix_shell_reads_back_the_words(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "platform", "linux")
    words = ["balance", "replay", "Ann's $5 game.py", *set_option("mode", '"a b"')]
    assert shlex.split(command_line(words)) == words


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\games\mine.py", r"C:\games\mine.py"),
        (r"C:\my games\mine.py", r'"C:\my games\mine.py"'),
        ("my run\\", '"my run\\\\"'),
        ("D&D", '"D&D"'),
        ("Ann's", '"Ann\'s"'),
        ("lineup=a,b", '"lineup=a,b"'),
        ('say "no"', '"say ""no"""'),
        ("", '""'),
    ],
)
def test_words_for_windows(word: str, written: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line([word]) == written


@pytest.mark.parametrize("toml", ['"a b"', '["a", "b"]', '"Ann\'s"', '"a\\\\b"', "3"])
def test_a_setting_keeps_its_value_on_windows(toml: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "platform", "win32")
    assert tomllib.loads(set_option("key", toml)[1]) == tomllib.loads(f"key={toml}")

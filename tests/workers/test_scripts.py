from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.workers import opened_files
from balance.workers.scripts import Script


@pytest.fixture
def script(tmp_path: Path) -> Script:
    (tmp_path / "data").mkdir()
    (tmp_path / "data/cards.csv").write_bytes(b"name\nOgre\n")
    (tmp_path / "mine.py").write_text("TITLE = 'Mine'\n")
    return Script.read(str(tmp_path / "mine.py"))


@pytest.mark.parametrize("spelling", ["data/cards.csv", "./data/cards.csv", "data\\cards.csv"])
def test_a_file_has_one_name_however_it_is_spelt(script: Script, spelling: str) -> None:
    owner = script.with_file(spelling, "file")
    assert owner.files == {"data/cards.csv": b"name\nOgre\n"}
    assert owner.file(spelling) == b"name\nOgre\n"


def test_a_changed_file_makes_another_script(script: Script, tmp_path: Path) -> None:
    before = script.with_file("data/cards.csv", "file")
    (tmp_path / "data/cards.csv").write_bytes(b"name\nMage\n")
    after = script.with_file("data/cards.csv", "file")
    assert len({script, before, after}) == len({each.version for each in (script, before, after)})
    assert before != after


@pytest.mark.parametrize(
    ("relative", "message"),
    [
        ("gone.csv", "there is no file .*gone.csv"),
        ("data", "there is no file .*data"),
        ("../cards.csv", 'beside the game, and write "cards.csv"'),
        ("/games/cards.csv", 'beside the game, and write "cards.csv"'),
        ("D:\\games\\cards.csv", 'beside the game, and write "cards.csv"'),
    ],
)
def test_a_file_that_cannot_belong_is_refused(script: Script, relative: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        script.with_file(relative, "file")


def test_a_missing_script_is_called_that() -> None:
    with pytest.raises(InputError, match=r"^there is no file gone\.py$"):
        Script.read("gone.py")


def test_files_have_a_limit(script: Script, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(opened_files, "MOST_BYTES", 9)
    with pytest.raises(InputError, match="9 bytes in all"):
        script.with_file("data/cards.csv", "file")

import os
import string
import sys
from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.base.files import whole_file, write_whole


@pytest.mark.parametrize("name", ["old", "new/folder/file"])
def test_an_interrupted_write_changes_nothing(tmp_path, name):
    (tmp_path / "old").write_text("whole")
    with pytest.raises(KeyboardInterrupt), whole_file(tmp_path / name, force=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "whole"}


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "this is a folder"), ("old/file", "is a file"), ("x" * 300, "too long")],
)
def test_a_path_that_cannot_be_is_bad_input(tmp_path, name, message):
    (tmp_path / "old").touch()
    with pytest.raises(InputError, match=message):
        write_whole(tmp_path / name, "text", force=True)


@pytest.mark.skipif(sys.platform != "win32", reason="needs drives")
def test_a_missing_drive_is_named():
    drive = next(f"{each}:" for each in string.ascii_uppercase if not Path(f"{each}:/").exists())
    with pytest.raises(InputError, match=f"there is no drive {drive}"):
        write_whole(Path(drive, "/runs/file"), "text", force=True)


def test_a_write_clears_away_abandoned_drafts_but_no_live_one(tmp_path):
    abandoned = tmp_path / ".balance-killed.part"
    abandoned.touch()
    with whole_file(tmp_path / "slow.txt", force=False) as slow:
        for draft in tmp_path.iterdir():
            os.utime(draft, (0, 0))
        write_whole(tmp_path / "quick.txt", "quick", force=False)
        slow.write(b"slow")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["quick.txt", "slow.txt"]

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

import json
import shutil

import pytest

from balance import InputError, open_run
from balance.runs.stored import latest_run


def amend(file, **entries):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | entries))


@pytest.mark.parametrize("name", ["run.json", "summary.json", "report.json"])
@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 1, "ga'])
def test_a_damaged_file_is_named(stored, name, text):
    (stored / name).write_text(text)
    with pytest.raises(InputError, match=f"damaged: {name}"):
        open_run(stored)


def test_a_newer_format_has_its_own_message(stored):
    (stored / "run.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="too new"):
        open_run(stored)


def test_the_latest_run_is_the_last_to_finish_whatever_its_name(stored):
    later = shutil.copytree(stored, stored.with_name("a"))
    amend(later / "report.json", finished="2999-01-01T00:00:00Z")
    assert latest_run().path == later
    (later / "summary.json").unlink()
    assert latest_run().path == stored


def test_an_older_run_never_stands_in_for_a_damaged_one(stored):
    later = shutil.copytree(stored, stored.with_name("later"))
    (later / "summary.json").write_text("")
    amend(stored / "report.json", finished="2001-01-01T00:00:00Z")
    with pytest.raises(InputError, match="damaged"):
        latest_run()

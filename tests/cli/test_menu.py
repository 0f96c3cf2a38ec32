import json
import tomllib

from tests.search.test_tuning import FIVE, LOSER


def test_export_takes_a_fix_from_the_menu(cli, folder):
    (folder / "five.toml").write_text(FIVE)
    printed = cli("tune", "five.toml", "--trials", 60, "--out", "run").out
    assert "Why each change is there" in printed
    assert "Or fix 2" in printed
    fixes = json.loads((folder / "run" / "summary.json").read_text())["fixes"]
    for number, fix in enumerate(fixes, 1):
        exported = cli("export", "run", "--pick", number)
        assert tomllib.loads(exported.out)["design"] == fix["design"]
        assert "Warning" not in exported.err
    for arguments in (
        ["run", "--pick", len(fixes) + 1],
        ["run", "--pick", 0],
        ["war", "--pick", 1],
    ):
        refused = cli("export", *arguments)
        assert (refused.code, refused.out) == (2, "")


def test_a_failure_says_what_binds_and_what_would_help(cli, folder):
    (folder / "loser.toml").write_text(LOSER)
    finished = cli("tune", "loser.toml", "--trials", 10)
    printed = " ".join(finished.out.split())
    assert finished.code == 1
    assert "matchup_gap is missed" in printed
    assert "No counts can make Metal fair: it beats nothing." in printed
    assert "Allow adding and removing matchups: every target is met at cost" in printed

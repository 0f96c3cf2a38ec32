"""Bad input exits with 2, gets one message that names the cause, and writes nothing."""

import shlex
from pathlib import Path

import pytest

ELEMENTAL = 'game = "elemental"\n'

BAD_FILES = {
    "unknown key": (ELEMENTAL + "design.warsize = 1", 'Did you mean "war_size"?'),
    "unknown table": (ELEMENTAL + "[target]", 'Did you mean "targets"?'),
    "unknown limit": (ELEMENTAL + "search.cuonts = true", 'Did you mean "counts"?'),
    "unknown price": (ELEMENTAL + "change_cost.beat = 1", 'Did you mean "beats"?'),
    "unknown game": ('game = "elemntal"', 'game: unknown game "elemntal". Did you mean'),
    "unknown type": (ELEMENTAL + 'design.beats.Fire = ["Gras"]', 'Did you mean "Grass"?'),
    "unknown choice": (ELEMENTAL + 'design.pickup = "shufled"', 'Did you mean "shuffled"?'),
    "unknown metric": (ELEMENTAL + "targets.seatgap.max = 0.1", 'Did you mean "seat_gap"?'),
    "negative count": (ELEMENTAL + "design.counts.Fire = -1", "counts.Fire: must be at least 0"),
    "fractional count": (ELEMENTAL + "design.counts.Fire = 2.5", "must be a whole number, not 2.5"),
    "huge count": (ELEMENTAL + f"design.counts.Fire = {10**30}", "must be at most 1,000"),
    "beats itself": (ELEMENTAL + 'design.beats.Fire = ["Fire"]', "Fire cannot beat itself"),
    "beat each other": (
        ELEMENTAL + 'design.beats = { Fire = ["Water"], Water = ["Fire"] }',
        "Water and Fire cannot beat each other",
    ),
    "band upside down": (ELEMENTAL + "targets.p90_turns = { min = 9, max = 1 }", "upside down"),
    "pasted space": ('game =\u00a0"war"', "Found there: no-break space"),
    "not TOML": ("Fire,13\nWater,12", '(at line 1, column 5) in "Fire,13"'),
}
NO_DESIGN = ELEMENTAL + "[search]\ncounts = { min = 4, max = 16 }\ndeck_size = { max = 20 }"


def assert_refused(result, message):
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("Error: ")
    assert result.err.count("\n") == 1
    assert message in result.err


@pytest.mark.parametrize("command", ["tune", "simulate --csv games.csv", "export --out deck.md"])
@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file(cli, folder, command, case):
    text, message = BAD_FILES[case]
    Path("bad.toml").write_text(text, encoding="utf-8")
    result = cli(*command.split(), "bad.toml")
    assert_refused(result, message)
    assert result.err.startswith("Error: bad.toml: ")
    assert [path.name for path in folder.iterdir()] == ["bad.toml"]


def test_limits_that_allow_no_design_stop_only_the_search(cli, folder):
    Path("bad.toml").write_text(NO_DESIGN)
    assert_refused(
        cli("tune", "bad.toml"), "bad.toml: search.deck_size: the limits allow no design"
    )
    assert cli("simulate", "bad.toml", "--games", 10).code == 0
    assert [path.name for path in folder.iterdir()] == ["bad.toml"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tune elementl", 'Did you mean "elemental"?'),
        ("tune elemental --set counts.Fier=9", "--set: design.counts.Fier: unknown type"),
        ("tune elemental --set war_size", "--set: expected KEY=VALUE"),
        ("tune elemental --target median_turns=180..120", "upside down"),
        ("tune war --trials 0", "trials: must be at least 1"),
        ("tune war --sampler tp", 'Did you mean "tpe"?'),
        ("tune war --timeout nan", "timeout: must be a finite number"),
        ("tune war --resume", "--out"),
        ("simulate war --games 0 --csv new/games.csv", "games: must be at least 1"),
        ("simulate war --seed -1", "seed: must be at least 0"),
        ("simulate war --jobs 0", "jobs: must be at least 1"),
        ("simulate war --set '\x1b[2J\n=1'", r"unknown key"),
        ("init wra --out mine.toml", 'Did you mean "war"?'),
        ("export war --format xls --out deck.xls", 'unknown format "xls"'),
        ("export", "balance tune"),
        ("report", "balance tune"),
        ("report nowhere", "nowhere"),
    ],
)
def test_a_bad_option(cli, folder, command, message):
    result = cli(*shlex.split(command))
    assert_refused(result, message)
    assert "\x1b" not in result.err
    assert not list(folder.iterdir())


@pytest.mark.parametrize("command", ["tune", "simulate --check"])
def test_there_must_be_a_target_to_meet(cli, command):
    Path("bare.toml").write_text(ELEMENTAL + "[targets]")
    assert_refused(cli(*command.split(), "bare.toml"), "targets: there are none")


@pytest.mark.parametrize(
    "command", ["init war --out", "export war --out", "simulate war --games 5 --csv"]
)
def test_only_force_replaces_a_file(cli, command):
    Path("mine").write_text("precious")
    assert_refused(cli(*command.split(), "mine"), "--force")
    assert Path("mine").read_text() == "precious"
    assert cli(*command.split(), "mine", "--force").code == 0
    assert Path("mine").read_text() != "precious"

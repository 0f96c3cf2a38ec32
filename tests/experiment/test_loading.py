import codecs
from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.base.files import MOST_BYTES
from balance.experiment.loading import load_experiment, parse_experiment
from balance.stats.targets import Target

TEXT = 'game = "war"\n[design]\ncounts = { "é" = 3, "火" = 5 }\n'


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
    ],
    ids=["plain", "mark", "crlf", "cr", "utf-16-le", "utf-16-be", "no mark"],
)
def test_a_file_reads_the_same_however_it_was_saved(folder, data):
    Path("deck.toml").write_bytes(data)
    design = load_experiment("deck.toml").design
    assert (design.types, design.counts) == (("é", "火"), (3, 5))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'game = "war"\n# caf\xe9', "line 2 is not UTF-8"),
        (bytes(range(256)), "not text"),
        (b"#" * (MOST_BYTES + 1), "too large"),
        (b"game = " + b"[" * 5000, "not valid TOML"),
        (b"game = " + b"9" * 5000, "not valid TOML"),
        (b"a" + b".a" * 20_000 + b" = 1", "line 1 has a key of more than 100 parts"),
        (b"[" + b'"a".' * 20_000 + b"a]", "more than 100 parts"),
        (b"x = { max = 0,01 }", "Write a decimal point: 0.01"),
        (b"x = 12,5", "Write a decimal point: 12.5"),
        (b"x = { max = .01 }", "a digit before the point: 0.01"),
        (b"x = { max = 2.5% }", 'in quotes: "2.5%"'),
        ("counts = { Éclair = 3 }".encode(), 'in quotes: "Éclair"'),
        ("Glacé = 3".encode(), 'in quotes: "Glacé"'),
        (b"pickup = shuffled", 'in quotes: "shuffled"'),
        (b'beats = ["Fire", Water]', 'in quotes: "Water"'),
        (b"", "game: is missing"),
        (b'format = 2\ngame = "war"\nnovelty = 1', "too new"),
        (b'format = "1"\ngame = "war"', "format: must be a whole number"),
        (b'game = "war"\nfixed = ["warsize"]', 'Did you mean "war_size"?'),
        (b'game = "war"\nwar_size = 1', "belongs under [design]"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(folder, data, message):
    Path("deck.toml").write_bytes(data)
    with pytest.raises(InputError) as caught:
        load_experiment("deck.toml")
    assert caught.value.source == "deck.toml"
    assert message in str(caught.value)


def test_a_preset_wins_over_a_path_of_the_same_name(folder):
    Path("war").write_text(TEXT, "utf-8")
    assert load_experiment("war").design.cards == 52
    assert load_experiment("./war").design.cards == load_experiment(Path("war")).design.cards == 8


def test_a_folder_means_its_best_design(folder):
    with pytest.raises(InputError, match="not a finished run"):
        load_experiment(folder)
    Path("best.toml").write_text(TEXT, "utf-8")
    assert load_experiment(folder).design.cards == 8


def test_a_missing_file_gets_the_nearest_one(folder):
    Path("deck.toml").write_text(TEXT, "utf-8")
    with pytest.raises(InputError, match=r'Did you mean "deck\.toml"'):
        load_experiment("dekc.toml")


@pytest.mark.parametrize("source", ["", "x" * 5000, "a\0b"], ids=["empty", "long", "nul"])
def test_an_impossible_path_gets_a_message(folder, source):
    with pytest.raises(InputError):
        load_experiment(source)


def test_a_table_that_is_given_replaces_the_default():
    text = 'game = "elemental"\n[search]\n[targets]\nseat_win_rate.1 = { max = 0.6 }'
    experiment = parse_experiment(text, "file")
    assert experiment.space.tables.limits == {}
    assert experiment.targets == (Target("seat_win_rate.1", max=0.6),)


def test_a_table_that_is_left_out_takes_the_default():
    experiment = parse_experiment(TEXT, "file")
    assert experiment.targets == load_experiment("war").targets
    assert experiment.space.tables.limits["war_size"] == {"min": 0, "max": 6}

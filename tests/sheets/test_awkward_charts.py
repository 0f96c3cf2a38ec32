"""Charts that were once misread, or refused for the wrong cause."""

from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.base.text import decoded
from balance.sheets.formats.roles import ColumnAnswers
from balance.sheets.type_charts.chart import read_chart

CHARTS = Path(__file__).with_name("charts")
CYCLE = {"ember": ["moss"], "moss": ["tide"], "tide": ["ember"]}


def beats(path, *answers):
    found = read_chart(str(path), answers=ColumnAnswers(answers))[0].beats
    return {name.lower(): [each.lower() for each in losers] for name, losers in found.items()}


def written(text, name):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize(
    ("file", "answers"),
    [
        ("long_own_headings.csv", []),
        ("long_own_headings.csv", ["atk=name"]),
        ("nested_factors.yml", ["takes=loses_to"]),
        ("signed.json", []),
        ("no_row_names.csv", []),
    ],
)
def test_each_is_the_cycle(file, answers):
    assert beats(CHARTS / file, *answers) == CYCLE


def test_a_word_that_is_no_type_is_blamed_and_a_sound_cell_is_not():
    with pytest.raises(InputError, match='unknown type "Neutral"'):
        beats(CHARTS / "neutral_word.md")


def test_a_factor_among_a_types_prey_is_never_a_type(folder):
    with pytest.raises(InputError, match='unknown type "2"'):
        beats(written("name,beats\nEmber,Moss;2\nMoss,Ember\n", "chart.csv"))


def test_nested_factors_may_lie_in_a_list_beside_other_facts(folder):
    text = """
- {name: Ember, colour: red, hits: {Moss: 2}}
- {name: Moss, colour: green, hits: {Tide: 2}}
- {name: Tide, colour: blue, hits: {Ember: 2}}
"""
    assert beats(written(text, "chart.yml"), "hits=beats") == CYCLE


def test_a_table_of_stats_is_no_matrix_without_row_names(folder):
    with pytest.raises(InputError, match="must start with the name"):
        beats(written("cost,attack,health\n1,2,1\n2,1,2\n1,1,3\n", "chart.csv"))


def test_yaml_merges_and_has_a_tilde_for_nothing(folder):
    text = """
Ember: &hot {beats: [Moss], loses_to: ~}
Moss: {<<: *hot, beats: [Tide]}
Tide: {beats: [Ember]}
Lava: {<<: *hot}
"""
    assert beats(written(text, "chart.yml")) == CYCLE | {"lava": ["moss"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["é", "a;b\n’x’;½\n", "a,\x1b[2Jb\n", "x,1\n" * 60_000 + "É,2\n"], ids=len
)
def test_what_spreadsheets_save_is_read_and_written_back(text, encoding):
    data = text.encode(encoding)
    read = decoded(data)
    assert (read.text, read.encoded(read.text, like=data)) == (text, data)


def test_an_export_spells_out_escape_codes_for_the_terminal(cli, monkeypatch):
    written("name,cost,text\nImp,1,\x1b[2Jgone\n", "cards.csv")
    written('SHEETS = {"cards": {"file": "cards.csv"}}\ndef rules(s, table): ...', "mine.py")
    assert r"\\x1b\[2Jgone" in cli("export", "mine.py", "--format", "md").out
    assert "\x1b[2Jgone" in cli("export", "mine.py", "--format", "csv").out  # as a file has it
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "\x1b" not in cli("export", "mine.py", "--format", "csv").out

"""Charts in which a tick marks each win."""

from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.sheets.formats.roles import ColumnAnswers
from balance.sheets.type_charts.chart import read_chart

CHART = ",Fire,Grass,Water\nFire,,x,\nGrass,,,x\nWater,x,,\n"
CYCLE = {"Fire": ["Grass"], "Grass": ["Water"], "Water": ["Fire"]}
TURNED = {"Fire": ["Water"], "Grass": ["Fire"], "Water": ["Grass"]}


def beats(text, *answers):
    Path("chart.csv").write_text(text, "utf-8")
    return read_chart("chart.csv", answers=ColumnAnswers(answers))[0].beats


@pytest.mark.parametrize("tick", ["x", "X", "×", "✓", "✔\ufe0f", "✅", "✗", "•", "Yes", "TRUE"])
def test_a_tick_is_a_win(folder, tick):
    assert beats(CHART.replace("x", tick)) == CYCLE


@pytest.mark.parametrize(
    "text",
    [
        ",Fire,Grass,Water\nFire,x,x\nGrass,,X,x\nWater,x,-,\\\n",
        ",Fire,Grass,Water\nFire,FALSE,TRUE,FALSE\nGrass,FALSE,FALSE,TRUE\nWater,TRUE,FALSE,FALSE",
        ",Fire,Grass,Water\nFire,,✓,✗\nGrass,✗,,✓\nWater,✓,✗,\n",
        ",Fire,Grass,Water,Wins\nFire,,x,,1\nGrass,,,x,1\nWater,x,,,1\nLosses,1,1,1,\n",
        f"Who beats whom\n{CHART}\nKey,x,the row wins\n",
        "attacker,defender,wins\nFire,Grass,x\nGrass,Water,x\nWater,Fire,x\nFire,Water,\n",
        ",Fire,Grass,Water,Done\nFire,x,2,1,x\nGrass,1,x,2,x\nWater,2,1,x,x\n",
    ],
)
def test_charts_as_people_tick_them(folder, text):
    assert beats(text) == CYCLE


@pytest.mark.parametrize("text", ["Type,X,Y,Z\nX,,x,\nY,,,x\nZ,x,,\n", "X,Y\nY,Z\nZ,X\n"])
def test_a_type_may_be_named_like_a_tick(folder, text):
    assert beats(text) == {"X": ["Y"], "Y": ["Z"], "Z": ["X"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CHART.replace("Water,x", "Water,2"), 'C2: "x" is ambiguous beside "2" in cell B4'),
        (CHART.replace("Water,x", "Water,✓"), 'beside "✓" in cell B4: Fire could beat Grass'),
        (CHART.replace("Water,x", "Water,o"), 'B4: "o" is not a tick'),
        (",Fire,Grass\nFire,,x\nGrass,x,\n", "ticked both ways"),
        (CHART.replace("Water,x", "Watr,x"), 'Did you mean "Water"'),
        (CHART + "Rock,x,,\n", "this row has no column"),
        ("attacker,defender,immune\nFire,Grass,x\n", "--column immune=loses_to if Grass beats"),
        (CHART.partition("\n")[2], "same names down its side and across its top"),
        ("Weaknesses\n" + CHART, "--column Weaknesses=loses_to if Grass beats Fire"),
        (CHART + "\nx = loses to\n", '"x = loses to" is ambiguous'),
    ],
)
def test_an_ambiguous_tick_is_refused_with_its_cause(folder, text, cause):
    with pytest.raises(InputError, match=cause):
        beats(text)


def test_a_banner_or_an_answer_turns_the_ticks_round(folder):
    assert beats("Defender \\ Attacker" + CHART) == TURNED
    assert beats(CHART + "\nx = loses to\n", "x = loses to=loses_to") == TURNED
    long_form = "attacker,defender,immune\nFire,Grass,x\nGrass,Water,x\nWater,Fire,x\n"
    assert beats(long_form, "immune=loses_to") == TURNED

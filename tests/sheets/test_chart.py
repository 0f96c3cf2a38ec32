import json
from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.sheets.type_charts.chart import read_chart
from balance.sheets.type_charts.readings import ChartReading, ListSide

pytestmark = pytest.mark.usefixtures("folder")

BEATS = {"Fire": ["Grass", "Métal"], "Water": ["Fire"], "Grass": ["Water"], "Métal": []}
MATRIX = """\
,Fire,Water,Grass,Métal
Fire,1,0.5,2,2
Water,2,1,0.5,1
Grass,0.5,2,1,1
Métal,1,1,1,1
"""
FLIPPED = """\
,Fire,Water,Grass,Métal
Fire,1,2,0.5,1
Water,0.5,1,2,1
Grass,2,0.5,1,1
Métal,2,1,1,1
"""
WORDS = ",Fire,Water,Grass,Métal\nFire,-,L,W,W\nWater,W,-,L,\nGrass,L,W,-,\nMétal,L,,,-\n"
LONG = "attacker,defender,factor\nFire,Grass,2\nWater,Fire,2\nGrass,Water,2\nFire,Métal,2\n"
LISTS = "Fire,Grass;Métal\nWater,Fire\nGrass,Water\nMétal,\n"
BARE = MATRIX.partition("\n")[2]


def bannered(matrix, across, down):
    header, first, *rest = matrix.splitlines()
    return "\n".join([f",,{across}", f",{header}", f"{down},{first}", *(f",{r}" for r in rest)])


TABLES = {
    "multipliers": MATRIX,
    "labelled corner": "Attacking" + MATRIX,
    "halves": MATRIX.replace("0.5", "½").replace("2", "2x"),
    "short halves": MATRIX.replace("0.5", ".5"),
    "decimal comma": MATRIX.replace("0.5", '"0,5"'),
    "signs": MATRIX.replace("0.5", "/").replace("2", "+").replace("1", ""),
    "percentages": MATRIX.replace("1", "100").replace("2", "200").replace("0.5", "50"),
    "no header": BARE,
    "abbreviations": ",FIR,WAT,GRA,MÉT\n" + BARE,
    "case and spaces": MATRIX.replace("\nFire", "\n FIRE "),
    "banners": bannered(MATRIX, "Defending type", "Attacking type"),
    "banners the other way": bannered(FLIPPED, "Attacking type", "Defending type"),
    "defenders in the corner": "Defender \\ Attacker" + FLIPPED,
    "arrows": "Defence → Attack ↓" + MATRIX,
    "totals": MATRIX.replace("\n", ",5\n").replace("l,5", "l,TOTAL") + "TOTAL,4.5,4.5,4.5,5,\n",
    "letters": WORDS,
    "words": WORDS.replace("W,", "win,").replace(",L", ",Lose").replace("-", "draw"),
    "plus and minus one": WORDS.replace("-", "0")
    .replace("W,", "1,")
    .replace("W\n", "1\n")
    .replace("L", "-1"),
    "long": LONG,
    "long, defender first": "target,attacker,damage\n"
    "Grass,Fire,2\nFire,Water,2\nWater,Grass,2\nMétal,Fire,2\n",
    "long, no header": LONG.partition("\n")[2],
    "lists": LISTS,
    "headed lists": "name,beats\n" + LISTS,
    "lists that run on": "name,beats\n" + LISTS.replace(";", ","),
}
SAVED = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16 and tabs": lambda text: separated(text, "\t").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "semicolons and CRLF": lambda text: separated(text, ";").replace("\n", "\r\n").encode(),
    "bare CR": lambda text: text.replace("\n", "\r").encode(),
    "trailing commas": lambda text: text.replace("\n", ",\n").encode(),
    "title and gaps": lambda text: ("My chart,,\n\n" + text.replace("\n", "\n,,\n")).encode(),
}


def separated(text, separator):
    return text.replace(",", separator).replace(f'"0{separator}5"', "0,5")


def read(content, *options, **named):
    Path("chart").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_chart("chart", *options, **named)[0]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("shape", TABLES)
def test_every_table_reads_alike_however_it_is_saved(shape, saved):
    assert read(SAVED[saved](TABLES[shape])).beats == BEATS


@pytest.mark.parametrize(
    "content",
    [
        MATRIX.encode("cp1252"),
        f"```csv\n{LISTS}```\n",
        f"Fire and Water\n{LISTS}",
        MATRIX.replace("0.5", "5E-01"),
        MATRIX.replace("\n", ",Remarks\n"),
        "# Chart\n\n| | Fire | Water | Grass | Métal |\n|-|:--:|--|--|--|\n"
        + "".join(f"| {row.replace(',', ' | ')} |\n" for row in WORDS.splitlines()[1:]),
        json.dumps(BEATS),
        json.dumps(
            {name: {"defeats": losers, "defeated_by": []} for name, losers in BEATS.items()}
        ),
        json.dumps({a: {"defeated_by": [b for b in BEATS if a in BEATS[b]]} for a in BEATS}),
        json.dumps({name: dict.fromkeys(losers, 2) for name, losers in BEATS.items()}),
        json.dumps({"types": [{"name": name, "beats": each} for name, each in BEATS.items()]}),
    ],
)
def test_other_formats(content):
    assert read(content).beats == BEATS


def test_types_may_go_by_number():
    long = "damage_type_id,target_type_id,damage_factor\n1,1,100\n1,2,200\n2,1,50\n2,2,100\n"
    for content in (long, long.partition("\n")[2], "id,1,2\n1,1,2\n2,0.5,1\n"):
        assert read(content).beats == {"1": ["2"], "2": []}


def test_lists_of_one_name_are_not_taken_for_a_header_row():
    rows = ["name,beats,loses_to", "Ice,Oak,Sun", "Oak,Sun;Elk,Ice;", "Sun,Ice;Elk,Oak;", "Elk,,"]
    assert read("\n".join(rows)).beats["Oak"] == ["Sun", "Elk"]


def test_transpose():
    assert read(FLIPPED, transpose=True).beats == BEATS


def test_readings_mutual_pairs_and_self_matchups():
    chart = ",Ice,Oak,Sun,Elk\nIce,2,4,1,2\nOak,2,1,2,1\nSun,0.5,1,1,1\nElk,2,1,1,1\n"
    higher, strict = read(chart), read(chart, ChartReading.SUPER_EFFECTIVE)
    assert higher.beats == {"Ice": ["Oak", "Sun"], "Oak": ["Sun"], "Sun": [], "Elk": []}
    assert (higher.mutual, higher.selves) == ([("Ice", "Elk")], ["Ice"])
    assert strict.beats == {"Ice": [], "Oak": ["Sun"], "Sun": [], "Elk": []}
    assert strict.mutual == [("Ice", "Oak"), ("Ice", "Elk")]


@pytest.mark.parametrize("side", ListSide)
def test_ambiguous_lists_wait_for_the_option(side):
    lists = (
        BEATS
        if side is ListSide.ATTACKING
        else {a: [b for b in BEATS if a in BEATS[b]] for a in BEATS}
    )
    content = json.dumps([{"name": name, "effective": each} for name, each in lists.items()])
    with pytest.raises(InputError, match=r"ambiguous.*--lists attacking.*--lists defending"):
        read(content)
    assert read(content, side=side).beats == BEATS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WORDS.replace("Water,W", "Water,L"), "cell B3: .*contradicts itself about Water and Fire"),
        (WORDS.replace("Water,W", "Water,2"), 'cell B3: "2" is not win, lose or draw'),
        (MATRIX.replace("0.5", "2-Jan"), "cell C2: .* is a date"),
        (MATRIX.replace("0.5", "46024"), "cell C2: .* is not a multiplier like the rest"),
        (MATRIX.replace("0.5", "0,5"), "cell F2: .*decimal comma"),
        (MATRIX.replace("Water,2,1", "Water,2"), "cell E3: the row of Water ends early"),
        (MATRIX.replace("\nGrass", "\nGras"), 'cell A4: .*Did you mean "Grass"'),
        (MATRIX + "fire,1,1,1,1", "cell A6: .* has two rows"),
        (MATRIX.replace("Métal,1,1,1,1\n", ""), "cell E1: this column has no row"),
        (MATRIX.replace("Water,2", 'Water,"2'), "line 3: a quotation mark"),
        (bannered(MATRIX, "Attacker", "Attacker"), "banners disagree"),
        (",A,B,C\nA,,1,0\nB,0,,\nC,1,,\n", "cell D3: a blank means 1"),
        ("Ice,,,\nOak,+,/,\nSun,/,+,\n", "cell A1: is this a title"),
        ("Grass;Fire,Water\nWater,Fire\nFire,Grass", "cell A1: .*start with the winner"),
        (MATRIX.partition("\n")[0], "found no type chart"),
        (LISTS + "\0", "not text"),
        (LONG + "Fire,Grass,0.5", "cell C6: Fire against Grass is given twice"),
        (LISTS.replace("Water,Fire", "Water,Fier"), 'cell B2: .*Did you mean "Fire"'),
        ('{"Fire": ["Grass"], "Fire": []}', "given twice"),
        ('{"Fire": ["Grass"', "line 1, column 18: not valid JSON"),
        ("name,qty\nFire,3\nWater,4\n", "found no type chart"),
        ("", "nothing in it"),
        pytest.param("a\n" * 20_001, "at most 20,000 rows", id="tall"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
        pytest.param("," * 2_000_001, "at most 2,000,000 bytes", id="huge"),
    ],
)
def test_a_fault_is_named_with_its_place(content, message):
    with pytest.raises(InputError, match=f"^chart: .*{message}"):
        read(content)

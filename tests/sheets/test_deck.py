from pathlib import Path

import pytest

from balance.base.errors import InputError
from balance.sheets.type_charts.deck import read_deck

pytestmark = pytest.mark.usefixtures("folder")

COUNTS = {"Fire": 3, "Deep Sea": 2}
TYPES = ["Fire", "Deep Sea", "Grass"]


def read(text, types=()):
    Path("deck").write_text(text, "utf-8")
    return read_deck("deck", types)[0]


@pytest.mark.parametrize("types", [(), TYPES])
@pytest.mark.parametrize(
    "text",
    [
        *(f"Name,{h}\nFire,3\nDeep Sea,2" for h in ("qty", "Quantity", "COUNT", "num", "Copies")),
        "My deck;;\n\nCopies;Art;Element\n3,0;a.png;Fire\n;;\n2;b.png;Deep Sea\n5;;Total\n\nBy me",
        "name,qty\nFire,1\nDeep Sea,2\nfire,2\n,5",
        "name,qty\nFire,3\nDeep Sea,2\nTotal in the box,5",
        "Fire\t3\nDeep Sea\t2",
        "name,type,power\nImp,Fire,1\nAsh,Fire,4\nEel,Deep Sea,1\nSun,Fire,2\nRay,Deep Sea,9",
        "Fire\nFire\nDeep Sea\nFire\nDeep Sea",
        "My deck\n3 Fire\n2x Deep Sea\nTotal: 5",
        "Fire x3\r\nDeep Sea ×2",
        '{"Fire": 3, "Deep Sea": 2}',
    ],
)
def test_every_shape(text, types):
    assert read(text, types) == COUNTS


def test_the_chart_gives_the_spelling_and_picks_the_column():
    text = "name,type,qty\nImp,FIRE,1\nEel,deepsea,2\nAsh, fire ,2"
    assert read(text, TYPES) == COUNTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,qty\nFier,3", 'cell A2: not in the chart.*Did you mean "Fire"'),
        ("3 Fier\n2 Grass", 'cell A1: not in the chart.*Did you mean "Fire"'),
        ("name,qty\nFire,2.5", "cell B2: .* is not a number of cards"),
        ("name,qty\nFire,2,5", "cell C2: .* a cell too many"),
        ("name,qty\nFire,1.000", "cell B2: .* is not a number of cards"),
        ("name,qty\nFire,-1", "cell B2: .* is not a number of cards"),
        ("name,qty\nFire,\nGrass,2", "cell B2: an empty cell"),
        ("name,qty\nFire,1900-01-13", "cell B2: .* is a date"),
        ("name,qty\nFire,3\nGrass,2\nTotal,6", "cell B4: the total is 6, but .* 5"),
        ("name,stock\nFire,3\nGrass,2", "cell B1: .*--column stock=qty"),
        ("name,qty\nFire,0", "no cards"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=f"^deck: .*{message}"):
        read(text, TYPES)

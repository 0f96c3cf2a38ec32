"""`init custom --deck` writes a game that plays the designer's sheet as it stands."""

from pathlib import Path

import openpyxl
import pytest

import balance

CARDS = "Name,Cost,Hit Points,Qty,Text\nKnight,3,5,4,Charges\nPage,1,1,6,\nOgre,X,9,1,\n"


def test_the_starter_goes_beside_the_sheet_and_can_be_tuned(cli, folder):
    Path("cards.csv").write_text(CARDS)
    assert cli("init", "custom", "--deck", "cards.csv").code == 0
    assert Path("cards.csv").read_text() == CARDS
    result = balance.simulate(balance.load("cards.toml", settings={"lineup": "random"}), 200)
    assert {"pick_rate.Knight", "pick_rate.Page", "pick_rate.Ogre"} <= set(result.metrics)
    assert cli("simulate", "cards.toml", "--set", "cards.Ogre.cost=1").code == 2  # it holds text
    search = ["--trials", 2, "--set", "lineup=random", "--target", "seat_gap=..40%"]
    search += ["--set", "learner_training=200"]  # for the audit, which is not read here
    assert cli("tune", "cards.toml", *search, "--target", "ban_cost.*=off").code == 0


def test_a_sheet_from_elsewhere_is_copied_and_nothing_is_replaced(cli, folder):
    Path("cards.csv").write_text(CARDS)
    Path("game").mkdir()
    Path("game/cards.csv").write_text("mine")
    command = ["init", "custom", "--deck", "cards.csv", "--out", "game/mine.toml"]
    assert cli(*command).code == 2
    assert [path.read_text() for path in Path("game").iterdir()] == ["mine"]
    assert cli(*command, "--force").code == 0
    Path("cards.csv").unlink()
    balance.load("game/mine.toml", settings={"cards.Knight.cost": 4})


@pytest.mark.parametrize(
    "sheet",
    [
        'Card;Class;2nd strike;"""+1/0+"""\nA "big" one;x;1,5;2\n{b}$c;y;2;3\n',
        "Name,Text\nA,one\nB,two\n",
        "Name,Cost,Qty\nA,1,\nB,,2\n",
    ],
)
def test_any_sheet_gives_a_game_that_plays(cli, folder, sheet):
    Path("it's.csv").write_text(sheet)
    assert cli("init", "custom", "--deck", "it's.csv").code == 0
    assert cli("simulate", "it's.toml", "--games", 100, "--set", "lineup=random").code == 0


@pytest.mark.parametrize("out", [[], ["--out", "cards.toml"]])
def test_the_sheet_need_not_be_in_the_working_folder(cli, folder, out):
    Path("game").mkdir()
    Path("game/cards.csv").write_text(CARDS)
    assert cli("init", "custom", "--deck", "game/cards.csv", *out).code == 0
    balance.load("cards.toml" if out else "game/cards.toml", settings={"cards.Page.cost": 2})


def test_a_workbook_serves_too(cli, folder):
    book = openpyxl.Workbook()
    for row in [["Name", "Cost"], ["A", 1], ["B", 2]]:
        book.active.append(row)
    book.save("cards.xlsx")
    assert cli("init", "custom", "--deck", "cards.xlsx").code == 0
    balance.load("cards.toml", settings={"cards.A.cost": 2})

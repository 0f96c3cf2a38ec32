"""`init custom --deck` writes a game that plays the designer's sheet as it stands."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import balance
from balance.games.own.file.starter_columns import round_step
from tests.sheets.books import book_of, xlsx

SAMPLES = Path(__file__).parents[2] / "sheets" / "cards"
CARDS = "Name,Cost,Hit Points,Qty,Text\nKnight,3,5,4,Charges\nPage,1,1,6,\nOgre,X,9,1,\n"


def test_the_starter_goes_beside_the_sheet_and_can_be_tuned(cli, folder, monkeypatch):
    monkeypatch.setattr("balance.auditing.stages.CALLS_FOR_SEARCH", 0)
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


def started(cli, *options):
    """What `init` said, and the experiment that it wrote."""
    done = cli("init", "custom", *options, "--out", "mine.toml", "--force")
    assert done.code == 0, done.err
    return done.err, balance.load("mine.toml", settings={"lineup": "random"})


@pytest.mark.parametrize(
    ("sample", "cards", "name", "knobs"),
    [
        ("effect_amount", 4, "Jab", {"cost": range(4), "amount": range(4, 9)}),
        ("card_numbers", 6, "Ferryman", {"cost": range(5), "power": range(5)}),
        ("text_repeats_stat", 3, "Spark", {"cost": range(4), "damage": range(5)}),
        (
            "spare_rows",
            3,
            "Night Watch",
            {"cost": range(2, 7), "power": range(4, 9), "power_per_cost": [0.5, 1, 1.5, 2, 2.5]},
        ),
        (
            "dice",
            3,
            "Pike",
            {"cost.1": range(4), "damage.1": range(1, 4), "damage.3": range(1, 4)}
            | {"crit.1": range(8, 13), "price.1": range(10, 31, 5), "weight": range(1, 6)},
        ),
        ("id_first", 3, "Allumeur", {"coût": range(4), "force": range(5)}),
        (
            "big_money",
            4,
            "Boathouse",
            {"price": range(40_000, 80_001, 10_000), "rent": range(0, 4_001, 1_000)},
        ),
        ("levels", 4, "Watchtower (Level 2)", {"cost": range(2, 7), "power": range(3, 8)}),
        (
            "two_row_header",
            3,
            "Sawpit",
            {"cost": range(5), "gives_wood": range(5), "gives_ore": range(3)}
            | {"needs_wood": range(3), "needs_ore": range(4)},
        ),
    ],
)
def test_a_sheet_as_designers_keep_it_is_understood_and_played(cli, sample, cards, name, knobs):
    said, experiment = started(cli, "--deck", shutil.copy(SAMPLES / f"{sample}.csv", "."))
    assert f"Read {cards} cards" in said
    assert f"\n{cards} cards.\n" in balance.export(experiment, format="md")
    found = {knob.name: list(knob.values) for knob in experiment.space.knobs if name in knob.name}
    assert found == {f"cards.{name}.{key}": list(values) for key, values in knobs.items()}
    assert f"pick_rate.{name}" in balance.simulate(experiment, 20, jobs=1).metrics


def test_what_was_understood_is_said_and_can_be_corrected(cli):
    rows = "Name,Code,Num,Count,Cost,Text", "Imp,x,2,7,1,Draw 3 more cards", "Elf,y,2,8,2,"
    Path("a.csv").write_text("\n".join(rows))
    said, _ = started(cli, "--deck", "a.csv")
    for words in "Names: Name (Imp and Elf)", "Copies: Count, 15 in all", "in the text: Text":
        assert words in said
    roles = ["Code=name", "num=qty", "Cost=ignore", "Text=tune"]
    said, experiment = started(cli, "--deck", "a.csv", *(f"--column={each}" for each in roles))
    assert "Copies: Num, 4 in all" in said
    knobs = {knob.name for knob in experiment.space.knobs}
    assert knobs == {"cards.x.text.1", "cards.x.count", "cards.y.count"}
    said, experiment = started(cli, "--deck", "a.csv", "--column", "Count=ignore")
    assert "\n2 cards.\n" in balance.export(experiment, format="md")
    assert 'mean "Cost"' in cli("init", "custom", "--deck", "a.csv", "--column", "Cots=tune").err


def test_every_tab_that_is_given_is_taken(cli):
    tabs = {
        "Notes": [["Date", "Who"], ["May", "us"]],
        "Luck": [["Name", "Roll"], ["Ann", "=RAND()*Heroes!B2"]],
        "Sums": [["Tab", "Costs"], ["Heroes", "=SUM(Heroes!B2:B9)"]],
        "Heroes": [["Name", "Cost", "Qty"], ["Ann", 1, 2]],
        "Players": [["Name", "Health"], ["Imp", 3], ["Orc", 4]],
        "2nd try": [["Name", "Cost"], ["Elf", 2]],
    }
    Path("all.xlsx").write_bytes(xlsx(book_of(**tabs)))
    said, experiment = started(cli, "--deck", "all.xlsx")
    assert 'Left out the sheet "Notes"' in said
    assert 'Left out the sheet "Sums"' in said
    assert 'sheet "Luck", cell B2: this formula uses RAND' in said
    knobs = ["heroes.Ann.cost", "players_2.Imp.health", "players_2.Orc.health", "cards.Elf.cost"]
    assert [knob.name for knob in experiment.space.knobs] == knobs
    assert "pick_rate.Orc" in balance.simulate(experiment, 20, jobs=1).metrics
    _, experiment = started(cli, "--deck", "all.xlsx#Heroes", "--deck", "all.xlsx#Players")
    assert [knob.name for knob in experiment.space.knobs] == knobs[:3]


def test_a_faulty_tab_of_cards_does_not_give_way_to_a_tab_of_notes(cli):
    cards = [["Name", "Cost"], ["Imp", 1], ["Imp", 1]]
    Path("a.xlsx").write_bytes(xlsx(book_of(Notes=[["Day", "Who"], ["May", "us"]], Cards=cards)))
    assert "the rows are alike" in cli("init", "custom", "--deck", "a.xlsx").err


@pytest.mark.parametrize(
    ("values", "step"),
    [
        ([2, 4, 6], 1),
        ([0], 1),
        ([500, 1500, 2000], 500),
        ([61_234, 48_001], 1000),
        ([0.6, 0.55], 0.05),
    ],
)
def test_steps_are_as_round_as_the_column(values, step):
    assert round_step(values) == step

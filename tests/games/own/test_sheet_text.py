"""Numbers inside a sheet's text, from the settings to the exports."""

import json
from pathlib import Path

import pytest

import balance
from balance.sheets.cards.reading import read_card_sheet
from tests.sheets.generated_books import Worked, calculated_book, calculated_xlsx, ods_of, ods_row

CARDS = """\
Name,Power,Damage,Text,Art
Mk. 2,2,1d8+1,Gain 2 power.  Draw 2 cards.,art/mk2.png
Mk. 2.1,3,4,Gain 3 power. Heal 1.5 hearts.,art/mk3.png
"""
GAME = """
SHEETS = {"cards": {"file": "cards.csv", "tune": TUNE}}
SETTINGS = {"lineup": "random", "learner_training": 100}
TARGETS = {"seat_gap": {"max": "20%"}}
GAMES = 200
def rules(settings, table):
    card = settings.cards["Mk. 2"]
    is_fair = card.damage == "1d8+2" and card.text.startswith("Gain 3")
    return {"winner": 1 if table.chance(0.5 if is_fair else 0.95) else 2}
"""
TUNE = {"power": {"min": 2, "max": 3}, "damage": {"min": 1, "max": 2, "numbers": [3]}}
ALL = {name: {"within": 1, "numbers": True} for name in ("power", "damage", "text")}


def load(tune=TUNE, **settings):
    Path("cards.csv").write_text(CARDS)
    Path("mine.py").write_text(GAME.replace("TUNE", repr(tune)))
    return balance.load("mine.py", settings=settings)


def test_each_number_is_a_setting_unless_it_follows_a_tuned_one(folder):
    values = {knob.name: list(knob.values) for knob in load(ALL).space.knobs}
    assert [key.removeprefix("cards.Mk. ") for key in values] == [
        *("2.power", "2.damage.1", "2.damage.2", "2.damage.3", "2.text.2"),
        *("2.1.power", "2.1.damage", "2.1.text.2"),
    ]
    assert values["cards.Mk. 2.text.2"] == [1, 2, 3]
    assert values["cards.Mk. 2.1.text.2"] == [0.5, 1, 1.5, 2, 2.5]


@pytest.mark.parametrize(
    ("tune", "key", "value", "cause"),
    [
        (ALL, "text.1", 3, r"follows cards\.Mk\. 2\.power"),
        (ALL, "damage.3", -1, "must be from 0"),
        (ALL, "damage", "1d8-1", r"what can be changed in .1d8\+1. is"),
        (TUNE, "damage", "2d8+1", r"is cards\.Mk\. 2\.damage\.3$"),
        (TUNE, "text.2", 1, '"numbers": True'),
        ({"text": {"within": 1}}, "text.2", 1, '"numbers": True'),
        ({"damage": {"within": 1, "numbers": [4]}}, "power", 2, "no cell has a number in those"),
    ],
)
def test_what_cannot_be_set_says_why(folder, tune, key, value, cause):
    with pytest.raises(balance.InputError, match=cause):
        load(tune, **{f"cards.Mk. 2.{key}": value})


def test_an_experiment_file_reaches_a_number_a_cell_and_a_place(folder):
    load(ALL)
    Path("mine.toml").write_text("""
        game = "mine.py"
        fixed = ["cards.Mk. 2.damage.2", "cards.Mk. 2.text"]
        design.cards."Mk. 2".damage = "2d8+1"
        [search]
        "cards.*.damage.3" = [1, 5]
        "cards.*.text" = true
        cards."Mk. 2".damage.1 = { max = 4 }
    """)
    experiment = balance.load("mine.toml")
    assert experiment.design["cards.Mk. 2.damage.1"] == 2
    assert {knob.name: knob.values[-1] for knob in experiment.space.knobs} == {
        "cards.Mk. 2.damage.1": 4,
        "cards.Mk. 2.damage.3": 5,
        "cards.Mk. 2.1.text.2": 2.5,
    }
    Path("copy.toml").write_text(balance.export(experiment))
    assert balance.load("copy.toml") == experiment


def test_a_tuned_text_reaches_the_game_the_run_and_the_exports(cli):
    load()
    tuned = cli("tune", "mine.py", "--trials", 8, "--jobs", 1, "--out", "run")
    left = '(the old number stays in Text "Gain 2 power. Draw 2 cards.")'
    assert f"Mk. 2: power 2 → 3 {left}" in tuned.out
    assert "Mk. 2: damage 1d8+1 → 1d8+2\n" in tuned.out
    assert "1d8+1 → <b>1d8+2</b>" in Path("run/report.html").read_text("utf-8")
    stats = json.loads(cli("export", "run", "--format", "json").out)["cards"][0]["stats"]
    assert (stats["Damage"], stats["Text"]) == ("1d8+2", "Gain 3 power. Draw 2 cards.")
    page = cli("export", "run", "--format", "md", "--changed").out
    assert "| Mk. 2 | 1 | 3 | 1d8+2 | Gain 3 power. Draw 2 cards. |\n" in page
    assert f"Power 2 → 3 {left}" in page
    assert "png" not in page
    written = CARDS.replace("2,1d8+1,Gain 2", "3,1d8+2,Gain 3")
    assert cli("export", "run", "--format", "csv").out == written
    revised = balance.revise("run", 2, veto=2, keep=1, jobs=1, out="again")
    held = balance.load(revised.path / "experiment.toml").space.tables.held
    assert held == {"cards.Mk. 2.power": 3, "cards.Mk. 2.damage.3": 1}


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_text_follows_a_stat_and_a_formula_into_a_workbook(folder, ending):
    rows = [
        ["Name", "Power", "Bite", "Damage", "Text"],
        ["Imp", 2, Worked("B2*2", 4), "1d8+1", "Power 2, and bite 4."],
    ]
    data = (
        calculated_xlsx(calculated_book(Cards=rows))
        if ending == "xlsx"
        else ods_of({"Cards": "".join(map(ods_row, rows))})
    )
    Path(f"cards.{ending}").write_bytes(data)
    Path("mine.py").write_text(GAME.replace("TUNE", repr(TUNE)).replace("csv", ending))
    experiment = balance.load("mine.py", settings=["cards.Imp.power=3", "cards.Imp.damage=1d8+2"])
    balance.export(experiment, out=f"new.{ending}")
    new = Path(f"new.{ending}").read_bytes()
    stats = {"power": 3, "bite": 6, "damage": "1d8+2", "text": "Power 3, and bite 6."}
    assert experiment.game.sheets(experiment.design)["cards"].row("Imp") == stats
    assert read_card_sheet(new, "new", name_column=None, tab=None, tuned=[]).rows["Imp"] == stats


def test_an_undeclared_column_of_names_stays_the_first_of_words(folder):
    """Stored runs have those names in their keys. Only `init` prefers words to codes."""
    load()
    Path("cards.csv").write_text("Code,Nom,Power,Damage\nAA01,Allumeur,2,1d8+1\n")
    assert balance.load("mine.py").design["cards.AA01.power"] == 2

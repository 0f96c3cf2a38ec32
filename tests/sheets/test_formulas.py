import re
import shutil
from pathlib import Path

import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

import balance
from balance.sheets.formats.book import ErrorValue, Place
from balance.sheets.formats.calculator import Calculator
from balance.sheets.formats.ods_notation import excel_formula
from balance.sheets.formats.workbook import read_book
from tests.sheets.books import book_of, xlsx
from tests.sheets.generated_books import (
    GeneratedBook,
    Worked,
    calculated_book,
    calculated_xlsx,
    ods_of,
    ods_row,
)

WORKBOOKS = Path(__file__).parent / "workbooks"
PETS = """
SHEETS = {
    "fighters": {"file": "pets.xlsx#Fighters", "tune": {"damage": {"min": 4, "max": 14}}},
    "pets": {"file": "pets.xlsx#Pets"},
}
def rules(settings, table):
    assert settings.pets["Ogre"].bite == settings.fighters["Ogre"].damage - 3 == 4
    return {"winner": table.roll(2), "turns": 1}
"""
RULES = """
def rules(settings, table):
    return {{"winner": table.roll(2), "turns": getattr(settings.cards["Imp"], {!r}, 0)}}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def game(data, ending="xlsx", reads="cost", **costs):
    Path(f"cards.{ending}").write_bytes(data)
    sheets = {"cards": {"file": f"cards.{ending}#Cards", "tune": {"cost": {"min": 0, "max": 9}}}}
    Path("game.py").write_text(f"SHEETS = {sheets!r}\n{RULES.format(reads)}")
    return balance.load("game.py", settings={f"cards.{n}.cost": c for n, c in costs.items()})


def played(experiment):
    return balance.simulate(experiment, games=2, jobs=1)


def cards(experiment):
    return experiment.game.sheets(experiment.design)["cards"]


def tabs(worth, *others):
    rows = [["Name", "Cost", "Worth"], ["Imp", 2, worth], ["Elf", 3, 1]]
    return {"Cards": rows, "More": [list(others) or [0]]}


def saved(ending, tabs):
    if ending == "xlsx":
        return calculated_xlsx(calculated_book(**tabs))
    return ods_of({name: "".join(map(ods_row, rows)) for name, rows in tabs.items()})


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
@pytest.mark.parametrize("seed", range(20))
def test_an_export_differs_in_exactly_its_changes_and_holds_what_the_game_saw(seed, ending):
    book = GeneratedBook(seed)
    data = getattr(book, ending)()
    experiment = game(data, ending, **book.changes)
    balance.export(experiment, f"new.{ending}")
    old, new = read_book(data), read_book(Path(f"new.{ending}").read_bytes())
    assert (old.values, new.values) == (book.values({}), book.values(book.changes))
    assert (new.formulas, new.tabs) == (old.formulas, old.tabs)
    seen, costs = cards(experiment), book.costs | book.changes
    assert list(seen.sheet.rows) == book.cards
    for name in book.cards:
        worth = book.worth(name, book.changes)
        assert seen.row(name) == {"cost": costs[name], "power": book.powers[name], "worth": worth}
        assert seen.text(name, "cost") == book.format[2].format(costs[name])


def test_rules_see_a_formula_on_another_tab_and_a_design_is_worked_out_once(monkeypatch):
    calls, results = [], Calculator.results
    monkeypatch.setattr(Calculator, "results", lambda *a: calls.append(a[1]) or results(*a))
    shutil.copy(WORKBOOKS / "pets.xlsx", ".")
    Path("pets.py").write_text(PETS)
    experiment = balance.load("pets.py", settings={"fighters.Ogre.damage": 7})
    for _ in range(2):
        balance.simulate(experiment, games=20, jobs=1)
        experiment.game.sheets(experiment.design)
    assert calls.count({Place("Fighters", 2, 2): 7}) == 1
    assert "Knight,3\nOgre,4\n" in balance.export(experiment, format="csv", sheet="pets")
    balance.export(experiment, "new.xlsx")
    assert read_book(Path("new.xlsx").read_bytes()).values[Place("Pets", 2, 1)] == 4


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("IFERROR(DICE(B2),2)", "this formula uses the unknown function DICE"),
        ("B2+C2", "this formula is circular"),
        ("B2+0*RAND()", "RAND, which gives another result each time"),
        ('B2+LEN(WEBSERVICE("prices"))', "WEBSERVICE, which needs .* the network"),
        ('B2+"a"', "is written in a way that cannot be worked out here"),
        ('TEXT(B2,"# ?/?")', "is written in a way that cannot be worked out here"),
        ("More!A1", 'needs sheet "More", cell A1, whose formula uses NOW'),
    ],
)
def test_a_formula_that_cannot_follow_is_named_by_its_cell(ending, formula, cause):
    data = saved(ending, tabs(Worked(formula, 2), Worked("Cards!B2+0*NOW()", 2)))
    why = cards(game(data, ending)).sheet.unworkable["Imp", "worth"]
    assert re.match(f'sheet "Cards", cell C2: .*{cause}', why)


def test_such_a_formula_is_refused_only_if_the_rules_read_it(caplog):
    data = saved("xlsx", tabs(Worked("DICE(B2)", 7)))
    with pytest.raises(balance.RunError, match=r'cards.xlsx: sheet "Cards", cell C2: .*DICE'):
        played(game(data, reads="worth"))
    played(game(data))
    for name, costs, is_named in (
        ("a.xlsx", {"Imp": 8}, 1),
        ("b.md", {"Imp": 8}, 1),
        ("c.xlsx", {"Elf": 8}, 0),
    ):
        caplog.clear()
        balance.export(game(data, **costs), name)
        assert caplog.text.count("cell C2: this formula uses the unknown function") == is_named


def test_a_runs_copy_still_plays_with_the_stored_result():
    game(saved("xlsx", tabs(Worked("DICE(B2)", 7))), reads="worth")
    Path("run/game-files").mkdir(parents=True)
    Path("run/run.json").touch()
    for name in "game.py", "cards.xlsx":
        shutil.copy(name, "run/game-files")
    assert played("run/game-files/game.py").metrics["mean_turns"].value == 7


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_stale_result_is_recalculated_for_the_game_and_the_export(ending):
    experiment = game(saved(ending, tabs(Worked("B2+1", 2))), ending, Elf=8)
    assert cards(experiment).row("Imp")["worth"] == 3
    assert "Imp's Worth 2 → 3" in cards(experiment).sheet.notes[0]
    balance.export(experiment, f"new.{ending}")
    assert read_book(Path(f"new.{ending}").read_bytes()).values[Place("Cards", 1, 2)] == 3


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("B2*[1]Rates!A1", "needs another file"),
        (excel_formula("of:=[.B2]*['file:///rates.ods'#$Rates.A1]")[1:], "needs another file"),
        ('IFERROR(__xludf.DUMMYFUNCTION("QUERY(B2:B3,""x"")"),2)', "only Google Sheets has"),
    ],
)
def test_another_file_or_program_is_named(formula, cause):
    sheet = cards(game(saved("xlsx", tabs(Worked(formula, 2))))).sheet
    assert re.search(f"cell C2: .*{cause}", sheet.unworkable["Imp", "worth"])


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_what_no_tuned_cell_feeds_is_kept_and_what_no_game_reads_is_named(ending, caplog):
    others = Worked("RAND()", 0.5), Worked("DICE(Cards!B2)", 7)
    experiment = game(saved(ending, tabs(Worked("B2*More!A1", 1), *others)), ending, Imp=8)
    assert cards(experiment).recalculated == {("Imp", "worth"): 4}
    balance.export(experiment, f"new.{ending}")
    assert 'sheet "More", cell B1: this formula uses the unknown function DICE' in caplog.text


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_result_that_becomes_an_error_is_blank(ending):
    data = saved(ending, tabs(Worked("6/B2", 3)))
    experiment = game(data, ending, Imp=0)
    assert cards(experiment).row("Imp")["worth"] is None
    balance.export(experiment, f"new.{ending}")
    stored = read_book(Path(f"new.{ending}").read_bytes()).values[Place("Cards", 1, 2)]
    assert stored == ErrorValue("#DIV/0!")


@pytest.mark.parametrize(
    ("formula", "worth"),
    [
        ("=Costs*2", 16),
        ("=SUM(Costs)", 11),
        ("=Deck[[#This Row],[Cost]]+SUM(Deck[Cost])", 19),
        ('=INDIRECT("B"&ROW())', 8),
        ("=VLOOKUP(A2,A:B,2,FALSE)", 8),
        ("=SUM(Cards:More!B2)", 8),
        ('="+"&B2', 8),
        ('="x"&B2*0.1*3', "x2.4"),
        ('=TEXT(B2/64,"0%")&TEXT(MAX(B2,1)+0.5," 0")', "13% 9"),
        ("=_xlfn.LET(_xlpm.x,B2,_xlpm.x*2)", 16),
        (ArrayFormula("C2", "=SUM(B2:B3*B2:B3)"), 73),
    ],
)
def test_names_tables_and_arrays_follow_even_with_no_stored_result(formula, worth):
    book = book_of(**tabs(formula))
    book.defined_names["Costs"] = DefinedName("Costs", attr_text="Cards!$B$2:$B$3")
    book["Cards"].add_table(Table(displayName="Deck", ref="A1:C3"))
    seen = cards(game(xlsx(book), Imp=8))
    assert (seen.row("Imp")["worth"], seen.sheet.notes) == (worth, ())


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_every_cell_of_an_array_is_a_formula_and_follows(ending):
    data = (WORKBOOKS / f"array_formula.{ending}").read_bytes()
    with pytest.raises(balance.InputError, match="cell B2: a formula cannot be tuned"):
        game(data, ending)
    source = Place("master", 1, 1)
    results = Calculator(read_book(data), [source]).results({source: 77})
    assert results == {Place("cards", 2, 1): 77}


def test_a_tab_may_have_a_name_that_excel_would_refuse():
    rows = tabs(Worked("B2*2", 4)) | {"Ideas for the second and the third expansion": [[1]]}
    assert cards(game(saved("ods", rows), "ods", Imp=8)).row("Imp")["worth"] == 16

import codecs
import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

import balance
from balance.sheets.cards.reading import read_card_sheet
from balance.sheets.cards.sheet import TunedSheet
from balance.sheets.cards.writing import rewritten
from tests.sheets.books import book_of, ods, parts, xlsx

pytestmark = pytest.mark.usefixtures("folder")

CSV = (
    'My game\r\n\r\nText;"Cost" ;Name;\r\n"a;""b""\n=c";"3";Imp;\r\n=1+1; +2 ;Élan;x\r\n;1,50;Orc;'
)
ROWS = [["Name", "Cost", "Text"], ["Imp", 3, "'=1"], ["Élan", "2", "+1 Card"], ["Orc", 1.5, "x"]]
CHANGES = {"cards.Imp.cost": 2.5, "cards.Élan.cost": 4, "cards.Orc.cost": 1}


def game(data, file, changes=CHANGES, **more):
    Path(file).write_bytes(data)
    tune = {"cost": {"min": 0, "max": 9}}
    sheets = {name: {"file": f, "tune": tune} for name, f in {"cards": file, **more}.items()}
    Path("game.py").write_text(f"SHEETS = {sheets!r}\ndef rules(settings, table): ...")
    return balance.load("game.py", settings=changes)


def exported(experiment, out, **options):
    balance.export(experiment, out, **options)
    return Path(out).read_bytes()


def read(data, tab=None):
    return read_card_sheet(data, "file", name_column=None, tab=tab, tuned=["cost"])


def costs(data, tab=None):
    return [row["cost"] for row in read(data, tab).rows.values()]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1252"), (b"\xfe\xff", "utf-16-be")],
)
def test_csv_differs_only_in_the_tuned_numbers(mark, encoding):
    data = mark + CSV.encode(encoding)
    assert exported(game(data, "cards.csv", {}), "same.csv") == data
    tuned = CSV.replace('"3"', '"2,5"').replace("+2", "+4").replace("1,50", "1,00")
    assert exported(game(data, "cards.csv"), "new.csv") == mark + tuned.encode(encoding)
    assert balance.export(game(data, "cards.csv"), format="csv") == tuned


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    texts=st.lists(st.text(',;\t"\n =+1é'), min_size=3, max_size=3),
    separator=st.sampled_from(",;\t"),
    end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    number=st.integers(-99, 9999),
)
def test_any_text_beside_a_tuned_cell_stays_as_typed(texts, separator, end, quoting, number):
    def saved(cost):
        file, (a, b, c) = io.StringIO(), texts
        rows = [["name", "a", "cost", "b"], ["Imp", a, 1, b], ["Elf", c, cost, a]]
        csv.writer(file, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
        return file.getvalue().encode()

    assert rewritten([TunedSheet(read(saved(2)), {("Elf", "cost"): number})]) == saved(number)


def test_xlsx_keeps_its_other_sheets_formulas_formats_and_charts():
    book = book_of(Notes=[["=Cards!B2-3"]], Cards=ROWS)
    book["Cards"]["B2"].font = Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(book["Cards"], 2, 2, 2, 4))
    book["Cards"].add_chart(chart)
    data = xlsx(book, b' fullCalcOnLoad="1"', b"", b"<v></v>", b"<v>0</v>")
    assert exported(game(data, "cards.xlsx", {}), "same.xlsx") == data
    new = exported(game(data, "cards.xlsx"), "new.xlsx")
    differ = {name for name, part in parts(data).items() if parts(new)[name] != part}
    assert differ == {"xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml", "xl/workbook.xml"}
    assert b"<f>Cards!B2-3</f><v>-0.5</v>" in parts(new)["xl/worksheets/sheet1.xml"]
    assert b'fullCalcOnLoad="1"' in parts(new)["xl/workbook.xml"]
    cards = load_workbook("new.xlsx")["Cards"]
    assert list(cards.values)[1:] == [
        ("Imp", 2.5, "'=1"),
        ("Élan", "4", "+1 Card"),
        ("Orc", 1, "x"),
    ]
    assert cards["B2"].font.bold


def test_ods_changes_one_of_several_equal_cells():
    twice = (
        '<table:table-cell table:number-columns-repeated="2" table:style-name="red" '
        'office:value-type="float" office:value="3"><office:annotation><text:p>Dear?</text:p>'
        "</office:annotation><text:p>3</text:p></table:table-cell>"
    )
    rows = [["Name", "Cost", "Power"], ["Imp", twice], ["Élan", "2", 1], ["Orc", 1.5, 1]]
    new = exported(game(ods(Notes=[["Hi"]], Cards=rows), "cards.ods"), "new.ods")
    assert (costs(new), read(new).rows["Imp"]["power"]) == ([2.5, 4, 1], 3)
    content = parts(new)["content.xml"]
    assert (content.count(b'"red"'), content.count(b"Dear?"), content.count(b">Hi<")) == (2, 2, 1)
    assert parts(new)["Pictures/a.png"] == b"art"


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_text_stays_text_in_a_new_workbook(ending):
    new = exported(game(CSV.encode(), "cards.csv"), f"new.{ending}")
    assert costs(new) == [2.5, 4, 1]
    assert [row["text"] for row in read(new).rows.values()] == ['a;"b"\n=c', "=1+1", None]
    assert not any(b"<f>" in part or b"formula=" in part for part in parts(new).values())


def test_a_workbook_as_csv_guards_what_could_run():
    experiment = game(xlsx(book_of(Cards=ROWS)), "cards.xlsx")
    assert "Élan,4,'+1 Card\n" in balance.export(experiment, format="csv")
    assert "Élan,4,+1 Card\n" in balance.export(experiment, format="csv", apostrophe=False)


def test_a_workbook_has_the_changes_to_all_its_tabs_and_csv_needs_a_choice():
    data = xlsx(book_of(Cards=ROWS, Foes=ROWS[:2]))
    experiment = game(data, "all.xlsx", CHANGES | {"foes.Imp.cost": 9}, foes="all.xlsx#Foes")
    new = exported(experiment, "new.xlsx")
    assert (costs(new, "Cards"), costs(new, "Foes")) == ([2.5, 4, 1], [9])
    with pytest.raises(balance.InputError, match="--sheet cards or --sheet foes"):
        balance.export(experiment, "new.csv")
    assert costs(exported(experiment, "new.csv", sheet="foes")) == [9]
    with pytest.raises(balance.InputError, match="no sheets of cards"):
        balance.export("war", "war.xlsx")

import pytest

from balance.base.errors import InputError
from balance.sheets.cards.header import attribute_of
from balance.sheets.cards.reading import read_card_sheet
from balance.sheets.cards.sheet import TunedSheet
from balance.sheets.cards.writing import rewritten
from tests.sheets.books import book_of, ods, xlsx

CSV = 'Name,Cost,Hit Points,Flying,Text\nImp,1,2.5,yes,"+1 Card\n+1 Buy"\nÉlan,3,,no,Runs\n'
ROWS = [
    ["Name", "Cost", "Hit Points", "Flying", "Text"],
    ["Imp", 1, 2.5, "yes", "+1 Card\n+1 Buy"],
    ["Élan", 3, "", "no", "Runs"],
]
CARDS = {
    "Imp": {"cost": 1, "hit_points": 2.5, "flying": True, "text": "+1 Card\n+1 Buy"},
    "Élan": {"cost": 3, "hit_points": None, "flying": False, "text": "Runs"},
}
NOTES = [["Date", "Who", "Verdict"], ["May", "us", "long"]]


def read(data, tuned=("cost",), name=None, tab=None):
    data = data.encode() if isinstance(data, str) else data
    return read_card_sheet(data, "cards", name_column=name, tab=tab, tuned=tuned)


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", ";").replace("2.5", "2,50").encode("cp1252"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.replace("Runs", " Runs ").replace(",3,", ", 3.0 ,").replace('"+', "\"'+"),
        "My game,,version,3,\n\n" + CSV + ",,,,\nTotal,4,2.5,,\n\nDrawn in May\n",
        CSV.replace("Élan", "Name,Cost,Hit Points,Flying,Text\n# Beasts\nÉlan"),
        CSV.replace("Text\n", "Text" + "," * 600 + "\n") + ("," * 600 + "\n") * 900,
        xlsx(book_of(Notes=NOTES, Beasts=[["My game"], [], *([None, *row] for row in ROWS)])),
        ods(Notes=NOTES, Old=ROWS[:2], Beasts=ROWS),
    ],
    ids=range(10),
)
def test_a_sheet_reads_alike_however_it_was_saved(data):
    assert read(data).rows == CARDS


def test_headings_become_attributes():
    headings = ["Hit Points", "class", "Coût (or)", "#", "💰", "शक्ति"]
    attributes = ["hit_points", "class_", "coût_or", "number_sign", "money_bag", "शक्ति"]
    assert list(map(attribute_of, headings)) == attributes


def test_names_are_words_unless_the_game_picks_their_column():
    text = "id,Fighter,cost\n007,Imp,1\n008,Elf,2\n"
    assert read(text).rows["Imp"] == {"id": "007", "cost": 1}
    assert read(text.replace("Fighter", "Name"), name="id").rows["008"]["name_"] == "Elf"


def test_other_numbers_show_what_a_point_means():
    assert read("name;cost\nImp;1.250\nElf;0,5").rows["Imp"]["cost"] == 1250
    assert read("name,cost\nImp,1.250\nElf,0.5").rows["Imp"]["cost"] == 1.25


@pytest.mark.parametrize("typed", ["1,250.5", "1.250,50", "1 250,5", "1250．5", "+1.2505E+03"])  # noqa: RUF001
def test_a_number_is_read_and_replaced_whole(typed):
    sheet = read(f"name;cost;worth\nImp;{typed};#N/A")
    assert sheet.rows["Imp"] == {"cost": 1250.5, "worth": None}
    assert read(rewritten([TunedSheet(sheet, {("Imp", "cost"): 3})])).rows["Imp"]["cost"] == 3


def test_sections_with_one_header_are_one_sheet_and_another_table_is_not():
    heroes, foes = "name,cost,qty\nImp,1,2\n", "name,cost,qty\nOrc,3,1\n"
    text = f"{heroes}\nFoes\n{foes}\nToken,count\nCoin,40\n"
    sheet = read(text)
    assert sheet.quantities == {"Imp": 2, "Orc": 1}
    assert rewritten([TunedSheet(sheet, {("Orc", "cost"): 5})]) == text.replace("3", "5").encode()


def test_text_among_numbers_is_kept_and_named():
    sheet = read("name,cost,qty,\nImp,X,0,\nElf,2G,,old\nOrc,3,many,\n")
    assert [row["cost"] for row in sheet.rows.values()] == ["X", "2G", 3]
    assert sheet.quantities == {"Imp": 0}
    strays, texts, copies = sheet.notes
    assert '"old" in cell D3' in strays
    assert 'stays as it is: "X" in cell B2 and "2G" in cell B3' in texts
    assert 'counts as 1: "many" in cell C4' in copies


def test_what_is_hidden_is_left_out_and_named():
    book = book_of(Cards=[*ROWS, ["Imp", 9]], Old=ROWS)
    book["Cards"].row_dimensions[4].hidden = True
    book["Cards"].column_dimensions.group("C", "D", hidden=True)
    book["Old"].sheet_state = "hidden"
    sheet = read(xlsx(book))
    assert (list(sheet.rows), list(sheet.headings)) == (["Imp", "Élan"], ["cost", "text"])
    assert sheet.notes == (
        "Left out the hidden row 4.",
        'Left out the hidden columns C ("Hit Points") and D ("Flying").',
        'Left out the hidden sheet "Old".',
    )
    with pytest.raises(InputError, match=r'unknown column "flying".*hidden columns'):
        read(xlsx(book), ["flying"])


def test_a_formula_without_a_result_is_blank_where_it_is_not_tuned():
    rows = [["name", "cost", "worth"], ["Imp", 1, "=B2*2"], ["Elf", 2, "#N/A"], [None, None, "=B4"]]
    sheet = read(xlsx(book_of(Cards=rows)))
    assert sheet.rows == {"Imp": {"cost": 1, "worth": None}, "Elf": {"cost": 2, "worth": None}}
    assert "blank: cell C2 and cell C3" in sheet.notes[-1]


def test_of_several_tabs_one_is_named():
    data = xlsx(book_of(Heroes=ROWS, Foes=ROWS[:2]))
    with pytest.raises(InputError, match=r'"Heroes" and "Foes".*#Heroes'):
        read(data)
    assert list(read(data, tab="foes").rows) == ["Imp"]


def merged():
    book = book_of(Cards=ROWS)
    book["Cards"].merge_cells("B2:B3")
    return book


FORMULA = '<table:table-cell table:formula="of:=2" office:value-type="float" office:value="2"/>'


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CSV.replace("Cost", "Costs"), 'row 1: unknown column "cost". Did you mean "Costs"'),
        (CSV.replace("Flying", "cost"), 'cell D1: "Cost" heads cell B1 too'),
        (CSV + "élan,3,,no,Runs", 'cell A4: "élan" is in cell A3 too, and the rows are alike'),
        (CSV + "#REF!,2,3", "cell A4: its formula gives the error"),
        (CSV.replace("Runs", "Runs, fast"), "cell F3: .* a cell too many"),
        (CSV.replace(",3,", ",=B2+2,"), "cell B3: a formula cannot be tuned"),
        ('name,cost\nImp,"1,000"', "cell B2: 1,000 could be about 1, or 1 thousand"),
        ("name,cost\nImp,X\nElf,", 'cell B1: the column "cost" has no numbers'),
        ("Imp,1,2\nElf,2,3", "cell A1: found no header row"),
        ("name,cost\n", "1 to 2,000 cards, not 0"),
        ("name,cost\n" + "".join(f"C{n},1\n" for n in range(2001)), "cards, not 2,001"),
        (xlsx(book_of(A=[*ROWS, ["Orc", "=B2"]])), 'sheet "A", cell B4: a formula cannot be'),
        (ods(A=[*ROWS, ["Orc", FORMULA]]), 'sheet "A", cell B4: a formula cannot be'),
        (xlsx(merged()), "cell B2: merged cells cannot be tuned"),
    ],
    ids=range(14),
)
def test_a_fault_is_named_with_its_cell(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize(
    "header",
    [
        ",,Gives,,Needs,,\nName,Cost,Wood,Ore,Wood,Ore,Text",
        "My game,,Gives,,Needs,,\nName,Cost,Wood,Ore,Wood,Ore,Text",
        "Name,Cost,Gives,,Needs,,Text\n,,Wood,Ore,Wood,Ore,",
        "Name,Cost,Gives,,Needs,,Text\nName,Cost,Wood,Ore,Wood,Ore,Text",
        ",,Gives,Gives,Needs,Needs,\nName,Cost,Wood,Ore,Wood,Ore,Text",
    ],
)
@pytest.mark.parametrize("tuned", [[], ["needs_ore"]])
def test_a_header_may_have_two_rows(header, tuned):
    stats = {"cost": 1, "gives_wood": 2, "gives_ore": 3, "needs_wood": 4, "needs_ore": 5}
    sheet = read(f"{header}\nPit,1,2,3,4,5,Dig\n", tuned)
    assert (sheet.rows, sheet.notes) == ({"Pit": stats | {"text": "Dig"}}, ())


def test_a_row_above_headings_that_differ_is_no_part_of_them():
    assert read(",,Stats,\nName,Cost,Attack,Life\nImp,1,2,3\n").headings["attack"] == "Attack"
    merged = read("Name,Cost,Stats,\nName,Cost,Attack,Life\nImp,1,2,3\n", ["attack"])
    assert merged.rows == {"Imp": {"cost": 1, "attack": 2, "life": 3}}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("name,cost,Niveau\nA,1,1\nA,2,2\nB,1,1", ["A (Niveau 1)", "A (Niveau 2)", "B"]),
        ("name,cost,note,colour\nA,1,x,Red\nA,1,y,Blue", ["A (Red)", "A (Blue)"]),
        (
            "name,cost,tier,suit\nA,1,1,X\nA,1,2,X\nA,1,1,Y",
            ["A (tier 1, X)", "A (tier 2, X)", "A (tier 1, Y)"],
        ),
        ("name,cost,might\nA,1,5\nA,2,3", ["A (row 2)", "A (row 3)"]),
    ],
)
def test_rows_of_one_name_are_told_apart(text, names):
    assert list(read(text).rows) == names


def test_a_row_with_no_name_is_left_out_and_named():
    sheet = read("name,cost\nImp,1\n,4\nElf,2\n")
    assert list(sheet.rows) == ["Imp", "Elf"]
    assert sheet.notes == ('Left out row 3, with no name under "name".',)

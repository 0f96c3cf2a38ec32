from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from balance.base.errors import InputError
from balance.sheets.type_charts.chart import read_chart
from balance.sheets.type_charts.deck import read_deck
from tests.sheets.books import book_of, ods, xlsx

BEATS = {"Fire": ["Grass", "Metal"], "Grass": [], "Metal": ["Grass"]}


@pytest.fixture
def book(folder):
    """Notes, a chart whose columns attack, with merged banners and entries, and a deck list."""
    book = Workbook()
    book.active["A1"] = "Remember to print the box"
    chart, deck = book.create_sheet("Chart"), book.create_sheet("Deck")
    chart.append([None, None, "Attacking type"])
    chart.append([None, None, "Fire", "Grass", "Metal", "Total"])
    chart.append(["Defending type", "Fire", 1, 0.5, 1, "=SUM(C3:E3)"])
    chart.append([None, "Grass", 2, 1, 2])
    chart.append([None, "Metal", None, 1, 1])
    for cells in ("C1:E1", "A3:A5", "C4:C5"):
        chart.merge_cells(cells)
    for row in (["Name", "Qty"], ["Fire", 3], ["Grass", 2.0], ["Total", "=SUM(B2:B3)"]):
        deck.append(row)
    return book


def saved(book, *edits):
    Path("game.xlsx").write_bytes(xlsx(book, *edits))
    return "game.xlsx"


def test_one_workbook_holds_the_chart_and_the_list(book):
    assert read_chart(saved(book))[0].beats == BEATS
    assert read_deck(saved(book))[0] == {"Fire": 3, "Grass": 2}


def test_a_formatted_cell_in_the_far_corner_does_not_make_the_sheet_huge(book):
    book["Deck"]["XFD1048576"].number_format = "0.0"
    assert read_deck(saved(book))[0] == {"Fire": 3, "Grass": 2}


def test_two_charts_need_a_choice_even_if_one_has_a_fault(book):
    book.copy_worksheet(book["Chart"])["D3"] = "?"
    with pytest.raises(InputError, match=r'"Chart" and "Chart Copy".*game\.xlsx#Chart'):
        read_chart(saved(book))
    assert read_chart("game.xlsx#chart")[0].beats == BEATS


def test_a_formula_gives_its_stored_result(book):
    book["Deck"]["B2"] = "=3+4"
    stored = saved(book, b"<f>3+4</f><v></v>", b"<f>3+4</f><v>7</v>")
    assert read_deck(stored)[0]["Fire"] == 7


def test_a_stored_zero_is_no_result_if_the_workbook_was_never_calculated(book):
    book["Deck"]["B2"] = "=3-3"
    zero = b"<f>3-3</f><v></v>", b"<f>3-3</f><v>0</v>"
    with pytest.raises(InputError, match=r"cell B2: .*no stored result"):
        read_deck(saved(book, *zero))
    assert read_deck(saved(book, *zero, b' fullCalcOnLoad="1"', b""))[0]["Fire"] == 0


def test_a_hidden_column_or_row_is_left_out_and_named(folder):
    rows = [["name", "qty", "count"], ["Fire", 9, 3], ["Oak", 9, 1], ["Grass", 9, 2]]
    book = book_of(Deck=rows)
    book["Deck"].column_dimensions["B"].hidden = book["Deck"].row_dimensions[3].hidden = True
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    filtered = (
        '<table:table-row table:visibility="filter">'
        "<table:table-cell><text:p>Oak</text:p></table:table-cell></table:table-row>"
    )
    Path("game.ods").write_bytes(ods(Deck=[columns, *rows[:2], filtered, rows[3]]))
    for file in saved(book), "game.ods":
        counts, notes = read_deck(file)
        assert counts == {"Fire": 3, "Grass": 2}
        assert notes[:2] == ["Left out the hidden row 3.", 'Left out the hidden column B ("qty").']


def test_a_side_sheet_with_quantities_is_not_taken_for_the_cards(folder):
    cards, icons = [["Type", "Name"], ["tool", "Rake"]], [["Name", "Amount"], ["reed", 4]]
    with pytest.raises(InputError, match=r'"Karten" and "Icons".*game\.xlsx#Karten'):
        read_deck(saved(book_of(Karten=cards, Icons=icons)))
    assert read_deck("game.xlsx#Karten")[0] == {"tool": 1}
    assert read_deck(saved(book_of(Icons=cards, Deck=icons)))[0] == {"reed": 4}


def test_ods_repeats_a_cell_no_further_than_the_limit(folder):
    cell = '<table:table-cell table:number-columns-repeated="999999999"><text:p>a</text:p>'
    Path("game.ods").write_bytes(ods(Deck=[[cell + "</table:table-cell>"]]))
    with pytest.raises(InputError, match="too large"):
        read_deck("game.ods")


@pytest.mark.parametrize(
    ("value", "cause"),
    [(date(2024, 1, 2), "is a date"), ("=1/2", "no stored result"), ("#REF!", "error #REF!")],
)
def test_a_cell_that_cannot_be_read(book, value, cause):
    book["Chart"]["D3"] = value
    with pytest.raises(InputError, match=f'sheet "Chart", cell D3: .*{cause}'):
        read_chart(saved(book))


@pytest.mark.parametrize(
    "edit", [(b"C1:E1", b"C9:XFD1048576"), (b"Remember", b" " * 9_000_000)], ids=["merge", "zip"]
)
def test_a_small_file_that_unpacks_huge_is_refused(book, edit):
    with pytest.raises(InputError, match="too large"):
        read_chart(saved(book, *edit))


def test_a_damaged_workbook(book):
    path = Path(saved(book))
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        read_chart(str(path))

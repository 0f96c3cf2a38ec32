from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from balance.base.errors import InputError
from balance.sheets.chart import read_chart
from balance.sheets.deck import read_deck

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


def saved(book, old=b"", new=b""):
    """The workbook's path, with an edit to its XML that openpyxl would not make."""
    book.save("plain.xlsx")
    with ZipFile("plain.xlsx") as plain, ZipFile("game.xlsx", "w", ZIP_DEFLATED) as edited:
        for name in plain.namelist():
            edited.writestr(name, plain.read(name).replace(old, new))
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

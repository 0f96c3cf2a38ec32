import re
import shutil
from pathlib import Path

import pytest
from lxml import etree
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

import balance
from balance.exports import own_sheet
from balance.sheets.cards import writing as card_writing
from balance.sheets.cards.merging import merged
from balance.sheets.cards.reading import read_card_sheet
from balance.sheets.cards.sheet import TunedSheet
from balance.sheets.cards.writing import rewritten
from balance.sheets.formats.ods_xml import full
from tests.sheets.books import book_of, ods, parts, xlsx, zipped

pytestmark = pytest.mark.usefixtures("folder")

WORKBOOKS = Path(__file__).parents[1] / "sheets" / "workbooks"
CSV = "Name,Cost,Power\nImp,2,1\nElf,3,1\n"
GAME = """
SHEETS = {"cards": {"file": "cards.csv", "tune": {"cost": {"min": 2, "max": 3}}}}
TARGETS = {"mean_turns": {"min": 5.5}}
GAMES = 100
def rules(settings, table):
    return {"winner": table.roll(2), "turns": sum(card.cost for card in settings.cards)}
"""


def read(data):
    return read_card_sheet(data, "file", name_column=None, tab=None, tuned=["cost"])


def with_archer_at_77(name):
    data = (WORKBOOKS / name).read_bytes()
    tuned = TunedSheet(read(data), {("Archer", "cost"): 77})
    return data, tuned, rewritten([tuned])


@pytest.mark.parametrize("name", ["nested_groups.ods", "column_group.ods"])
def test_groups_do_not_move_a_change(name):
    old, _, new = with_archer_at_77(name)
    before, after = (etree.fromstring(parts(each)["content.xml"]).iter() for each in (old, new))
    changed = [
        now.text or now.get(full("office:value"))
        for was, now in zip(before, after, strict=True)
        if (was.tag, dict(was.attrib), was.text) != (now.tag, dict(now.attrib), now.text)
    ]
    assert changed == ["77", "77"]  # the number, and how it shows
    assert [row["cost"] for row in read(new).rows.values()] == [1, 77, 3, 4, 5, 6]


def test_a_number_typed_as_text_keeps_its_sign():
    assert read(with_archer_at_77("text_numbers.xlsx")[2]).typed["Archer", "cost"] == "+77"


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_cell_prints_as_it_shows(ending):
    _, tuned, _ = with_archer_at_77(f"number_formats.{ending}")
    shown = [tuned.text(*key) for key in [("Scout", "crit"), ("Archer", "bonus"), ("Scout", "pt")]]
    assert shown == ["5%", "+1", "1/2"]
    changed = TunedSheet(tuned.sheet, {("Scout", "crit"): 0.25, ("Scout", "bonus"): -3})
    for each in changed, TunedSheet(read(rewritten([changed])), {}):
        assert [each.text("Scout", "crit"), each.text("Scout", "bonus")] == ["25%", "-3"]


def test_changed_text_keeps_its_rich_text_and_line_breaks_in_xlsx():
    text = CellRichText("Deal  ", TextBlock(InlineFont(b=True), "2"), " damage._x000D_\nDraw 1.")
    cards = read(xlsx(book_of(Cards=[["Name", "Cost", "Text"], ["Imp", 1, text]])))
    assert cards.rows["Imp"]["text"] == "Deal 2 damage.\nDraw 1."
    new = rewritten([TunedSheet(cards, {("Imp", "text"): "Deal 10 damage.\nDraw 1."})])
    Path("new.xlsx").write_bytes(new)
    first, bold, rest = load_workbook("new.xlsx", rich_text=True)["Cards"]["C2"].value
    assert (first, bold.text, bold.font.b, rest) == ("Deal  ", "10", True, text[2])


def test_changed_text_keeps_its_spans_in_ods():
    lines = '<text:p>Deal <text:s/><text:span text:style-name="b">2</text:span></text:p>'
    lines += "<text:p>Draw 1.</text:p>"
    cell = f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'
    cards = read(ods(Cards=[["Name", "Cost", "Text"], ["Imp", 1, cell]]))
    new = rewritten([TunedSheet(cards, {("Imp", "text"): "Deal 10\nDraw 3."})])
    assert lines.replace("1.", "3.").replace("2", "10").encode() in parts(new)["content.xml"]


def test_changed_text_keeps_its_quotes_guard_and_encoding_in_csv():
    text = 'Name,Cost,Text\r\nÉlan,1, "Say ""2"",\r\nthen  go"\r\nImp,1,\'+2 Cards\r\n'
    changes = {("Élan", "text"): 'Say "3",\nthen go', ("Imp", "text"): "+3 Cards"}
    new = rewritten([TunedSheet(read(text.encode("cp1252")), changes)])
    assert new == text.replace("2", "3").encode("cp1252")


def test_strict_open_xml_is_read_and_written():
    usual = parts(xlsx(book_of(Cards=[["Name", "Cost"], ["Imp", 1]])))
    spaces = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    strict = {n: re.sub(spaces, rb"http://purl.oclc.org/ooxml/\1/", p) for n, p in usual.items()}
    new = rewritten([TunedSheet(read(zipped(strict)), {("Imp", "cost"): 2})])
    assert read(new).rows == {"Imp": {"cost": 2}}
    assert b"purl.oclc.org" in parts(new)["xl/worksheets/sheet1.xml"]


def test_pivot_tables_are_not_opened():
    cache = b'<pivotCaches><pivotCache xmlns:r="r" cacheId="1" r:id="x"/></pivotCaches></workbook>'
    data = xlsx(book_of(Cards=[["Name", "Cost"], ["Imp", 1]]), b"</workbook>", cache)
    assert read(data).rows == {"Imp": {"cost": 1}}


@pytest.mark.parametrize("name", ["nested_groups.ods", "text_numbers.xlsx"])
def test_a_workbook_that_reads_back_wrong_is_refused(name, monkeypatch):
    write = card_writing._workbook_with

    def a_row_too_low(data, changes, results):
        return write(data, {p._replace(row=p.row + 1): n for p, n in changes.items()}, results)

    monkeypatch.setattr(card_writing, "_workbook_with", a_row_too_low)
    with pytest.raises(balance.RunError, match="cell B3 came out wrong"):
        with_archer_at_77(name)


def test_csv_that_reads_back_wrong_is_refused(monkeypatch):
    monkeypatch.setattr(card_writing, "_field_with", lambda field, new, separator: f"{new},9")
    with pytest.raises(balance.RunError, match="cell C2 came out wrong"):
        rewritten([TunedSheet(read(CSV.encode()), {("Imp", "cost"): 3})])


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A run that changes Imp's cost from 2 to 3, and the sheet that it read."""
    folder = tmp_path_factory.mktemp("edited")
    (folder / "cards.csv").write_text(CSV)
    (folder / "game.py").write_text(GAME)
    return balance.tune(
        folder / "game.py", out=folder / "run", trials=4, jobs=1
    ), folder / "cards.csv"


def test_a_converted_sheet_that_reads_back_wrong_is_not_saved(tuned, monkeypatch):
    write = own_sheet._new_ods
    monkeypatch.setattr(own_sheet, "_new_ods", lambda rows: write(rows[:-1]))
    with pytest.raises(balance.RunError, match="cell A3 came out wrong"):
        balance.export(tuned[0], "new.ods")
    assert not Path("new.ods").exists()


@pytest.mark.parametrize("is_original", [True, False])
def test_edits_since_the_run_are_kept(tuned, is_original, caplog):
    run, file = tuned if is_original else (tuned[0], Path("copy.csv"))
    edited = "Name,Power,Cost\nOrc,5,2\nElf,7,3\nImp,1,{}\n"
    file.write_text(edited.format(2))
    for _ in range(2):
        balance.export(run, file, force=True)
        assert file.read_text() == edited.format(3)
    assert "keeps edits to Elf and Orc" in caplog.text


@pytest.mark.parametrize(
    ("edited", "cause"),
    [
        (CSV.replace("Imp,2", "Imp,4"), "cell B2: Imp's Cost was edited since the run"),
        (CSV.replace("Imp", "Orc"), "Imp's Cost is to change, but is no longer there"),
        (CSV.replace("Name", "Title"), "edited since the run, so nothing was written"),
    ],
)
def test_an_edit_of_a_changed_cell_is_refused(tuned, edited, cause):
    run, file = tuned
    file.write_text(edited)
    with pytest.raises(balance.InputError, match=cause):
        balance.export(run, file, force=True)
    assert file.read_text() == edited


def test_an_edited_copy_that_no_longer_reads_is_left_alone(tuned):
    Path("copy.csv").write_text(CSV.replace("Name", "Title"))
    with pytest.raises(balance.InputError, match="nothing was written"):
        balance.export(tuned[0], "copy.csv", force=True)


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_converted_export_can_be_made_again(tuned, ending):
    for _ in range(2):
        balance.export(tuned[0], f"new.{ending}", force=True)
        assert read(Path(f"new.{ending}").read_bytes()).rows["Imp"] == {"cost": 3, "power": 1}


def test_another_of_the_runs_designs_is_no_edit():
    cards = read(CSV.encode())
    first, second = (TunedSheet(cards, {(name, "cost"): 9}) for name in ("Imp", "Elf"))
    result = merged(second, read(rewritten([first])), [first, second])
    assert rewritten([result]) == rewritten([second])


@pytest.mark.parametrize("name", ["cards.csv", "tuned.csv"])
def test_another_runs_export_is_no_edit(tuned, name):
    run, file = tuned
    file.write_text(CSV)
    other = shutil.copytree(run.path, run.path.with_name(f"other-{name}"))
    best, out = other / "best.toml", file.with_name(name)
    best.write_text('game = "game-files/game.py"\n[design.cards]\nElf.cost = 2')
    balance.export(other, out, force=True)
    assert read(out.read_bytes()).rows["Elf"]["cost"] == 2
    balance.export(run, out, force=True)
    assert out.read_text() == CSV.replace("Imp,2", "Imp,3")
    shutil.rmtree(other)


def test_the_export_of_another_version_is_not_mixed_in():
    first = TunedSheet(read(CSV.replace("Elf", "Orc").encode()), {("Orc", "cost"): 9})
    second = TunedSheet(read(CSV.encode()), {("Imp", "cost"): 9})
    with pytest.raises(balance.InputError, match="another version of the sheet"):
        merged(second, read(rewritten([first])), [first])


def test_another_file_is_replaced(tuned):
    Path("old.csv").write_text("anything else")
    balance.export(tuned[0], "old.csv", force=True)
    assert Path("old.csv").read_text() == CSV.replace("Imp,2", "Imp,3")

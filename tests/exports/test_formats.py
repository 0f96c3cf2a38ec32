import csv
import html
import json
import re

import pytest
from markdown_it import MarkdownIt

import balance
from balance.exports.formats import Options, exported


def text(experiment, format_name):
    return exported(experiment, format_name, Options())


def test_csv_lists_each_type_with_its_matchups():
    lines = text(balance.load("elemental"), "csv").splitlines()
    assert (lines[0], len(lines)) == ("name,qty,beats,loses_to", 9)
    assert "Fire,13,Grass;Metal,Fighting;Water" in lines


def test_a_type_with_no_cards_is_not_in_the_box():
    assert "Metal" not in text(balance.load("elemental", settings={"counts.Metal": 0}), "csv")


def test_no_csv_cell_is_a_formula(ring, awkward_names):
    rows = list(csv.reader(text(balance.load(ring), "csv").splitlines()))
    assert [row[0].removeprefix("'") for row in rows[1:]] == awkward_names
    assert not [cell for row in rows for cell in row if cell.startswith("=")]


def test_the_apostrophe_can_be_left_out_for_squib(cli, ring, awkward_names):
    result = cli("export", ring, "--format", "csv", "--no-apostrophe")
    assert [row[0] for row in csv.reader(result.out.splitlines())][1:] == awkward_names


def test_json_holds_the_whole_design_and_the_cards(ring, awkward_names):
    experiment = balance.load(ring)
    found = json.loads(text(experiment, "json"))
    assert experiment.game.parse(found["design"]) == experiment.design
    first, second, *_, last = awkward_names
    assert found["cards"][0] == {"name": first, "qty": 3, "beats": [second], "loses_to": [last]}


def test_names_stay_text_in_rendered_markdown(ring, awkward_names):
    page = MarkdownIt().enable("table").render(text(balance.load(ring), "md"))
    cells = {html.unescape(cell) for cell in re.findall("<td>([^<]*)</td>", page)}
    assert cells >= {*awkward_names, "shuffled"}
    assert "13 cards." in page


def test_the_quantity_column_can_be_renamed(cli):
    result = cli("export", "pit", "--format", "csv", "--qty-column", "quantity")
    assert result.out.startswith("name,quantity,points\nWheat,9,100\n")


def test_the_rules_follow_the_design():
    settings = {"players": 3, "deal": "even", "war_size": 2, "dealt": [{"Fire": 2}, {}, {}]}
    page = text(balance.load("elemental", settings=settings), "md")
    assert "Seat 1 starts with 2 × Fire" in page
    assert "each of 3 players has 25 cards" in page
    assert "Set aside the 1 card left over" in page
    assert "A tie puts 2 cards each face down" in page


def test_the_rules_cover_every_condition():
    across = {"players": [2, 3, 4], "war_size": [1, 2]}
    lines = text(balance.load("elemental", across=across), "md").splitlines()
    deal = "- With {0} players: Shuffle and deal face down until each of {0} players has {1} cards."
    left_over = " Deal on from seat 1 with the 1 card left over."
    assert {deal.format(2, 38), deal.format(3, 25) + left_over, deal.format(4, 19)} < set(lines)
    starts = [
        "- Each player turns up",
        "- With 2 players: If one card beats",
        "- With 3 or 4 players: If just one",
        "- Won cards go",
        "- With war\\_size 1: A tie puts 1 card",
        "- With war\\_size 2: A tie puts 2 cards",
        "| players | 2, 3 or 4 |",
    ]
    assert [start for line in lines for start in starts if line.startswith(start)] == starts


def test_the_box_has_enough_cards_for_every_condition():
    page = text(balance.load("pit", across={"lineup": [["basic"] * 4, ["basic"] * 5]}), "md")
    (last,) = re.findall(r"With 4 players: Take out 9 × (\w+)\.", page)
    assert f"| {last} | 9 |" in page


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--out a.pdf --changed", "this is not a run"),
        ("--out a.pdf --changed --no-faces", "Choose one"),
        ("--out a.md --no-faces", "--no-faces: applies only to pdf"),
        ("--out a.md --no-apostrophe", "--no-apostrophe: applies only to csv"),
        ("--out a.pdf --sheet cards", "--sheet: War has no sheets"),
        ("--format pdf", "Add --out deck.pdf"),
        ("--format tts", "Add --out deck.json"),
        ("--out a.csv --paper a4", "--paper: applies only to pdf"),
        ("--out a.md --font a.ttf", "--font: applies only to pdf and tts"),
        ("--out a.json --base-url https://example.com", "--base-url: applies only to tts"),
        ("--out a.pdf --qty-column n", "--qty-column: applies only to csv"),
        ("--out a.csv --qty-column Name", "another column"),
        ("--out a.csv --qty-column=", "needs a name"),
        ("--out a.pdf --paper a5", "letter, a4"),
        ("--out a.pdf --font a.ttf", "no such file"),
        ("--out a --format tts --base-url example.com", "https://"),
    ],
)
def test_a_wrong_option_is_refused_and_nothing_is_written(cli, folder, arguments, said):
    result = cli("export", "war", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert said in result.err
    assert not list(folder.iterdir())

import csv
import html
import json
import re

from markdown_it import MarkdownIt

import balance
from balance.export.formats import WRITERS


def test_csv_lists_each_type_with_its_matchups():
    lines = WRITERS["csv"](balance.load("elemental")).splitlines()
    assert (lines[0], len(lines)) == ("name,qty,beats,loses_to", 9)
    assert "Fire,13,Grass;Metal,Fighting;Water" in lines


def test_a_type_with_no_cards_is_not_in_the_box():
    assert "Metal" not in WRITERS["csv"](balance.load("elemental", settings={"counts.Metal": 0}))


def test_no_csv_cell_is_a_formula(ring, awkward_names):
    rows = list(csv.reader(WRITERS["csv"](balance.load(ring)).splitlines()))
    assert [row[0].removeprefix("'") for row in rows[1:]] == awkward_names
    assert not [cell for row in rows for cell in row if cell.startswith("=")]


def test_json_holds_the_whole_design_and_the_cards(ring, awkward_names):
    experiment = balance.load(ring)
    found = json.loads(WRITERS["json"](experiment))
    assert experiment.game.parse(found["design"]) == experiment.design
    first, second, *_, last = awkward_names
    assert found["cards"][0] == {"name": first, "qty": 3, "beats": [second], "loses_to": [last]}


def test_names_stay_text_in_rendered_markdown(ring, awkward_names):
    page = MarkdownIt().enable("table").render(WRITERS["md"](balance.load(ring)))
    cells = {html.unescape(cell) for cell in re.findall("<td>([^<]*)</td>", page)}
    assert cells >= {*awkward_names, "shuffled"}
    assert "13 cards." in page

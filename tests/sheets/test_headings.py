"""A heading is understood or asked about, and `--column` answers every question."""

import json
import re
import shlex
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from balance.base.errors import InputError
from balance.sheets.formats.roles import ColumnAnswers
from balance.sheets.type_charts.chart import read_chart
from balance.sheets.type_charts.deck import read_deck
from balance.sheets.type_charts.readings import ListSide

pytestmark = pytest.mark.usefixtures("folder")

CYCLE = {"Ice": ["Oak"], "Oak": ["Sun"], "Sun": ["Ice"]}
WEB = {"Ice": ["Oak", "Elk"], "Oak": ["Sun"], "Sun": ["Ice", "Elk"], "Elk": []}
HEADINGS = {
    "name": ["Type", "name", "Realm", "Typ", "属性", "Élément"],
    "beats": ["Beats", "Strong against", "effective", "Prey", "schlägt", "Fort contre", "強い"],
    "loses_to": ["Loses to", "Weak against", "effective", "Fears", "verliert gegen", "弱い"],
    "attacker": ["Attacker", "You", "Angreifer", "atacante", "from"],
    "defender": ["Defending type", "Opponent", "Verteidiger", "defensor", "to"],
    "factor": ["factor", "Faktor", "倍率", "x"],
    "qty": ["qty", "Count", "Anzahl", "Nombre", "枚数", "In the box", "#"],
    "cost": ["cost", "Kosten", "Luck"],
    "ignore": ["Notes", "Bild", "art"],
}
OPTION = r"""--column (?:'[^']*'|"[^"]*"|[^\s'"]+=\w+)"""  # as this system quotes it

many = settings(
    max_examples=100,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def saved(rows, form="csv"):
    header, *body = rows = [[str(cell) for cell in row] for row in rows]
    records = [dict(zip(header, row, strict=True)) for row in body]
    lines = [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body]]
    texts = {
        "csv": "\n".join(map(",".join, rows)),
        "md": "\n".join(lines),
        "json": json.dumps(records),
        "yml": yaml.safe_dump(records, sort_keys=False),
    }
    Path(f"file.{form}").write_text(texts[form], "utf-8")
    return f"file.{form}"


@st.composite
def tables(draw, columns):
    """The rows, with other headings and in another order, and the role of each heading."""
    roles = {}
    for role in draw(st.permutations(list(columns))):
        roles[draw(st.sampled_from([each for each in HEADINGS[role] if each not in roles]))] = role
    return [list(roles), *zip(*(columns[role] for role in roles.values()), strict=True)], roles


def answered(read, roles, beats=None):
    """As its designer would: by pasting whichever of a question's options is true."""
    answers = []
    for _ in range(len(roles) + 1):
        try:
            return read(ColumnAnswers(answers))
        except InputError as error:
            claims = re.findall(rf"({OPTION}) if (\w+) beats (\w+)", error.problem)
            true = [option for option, a, b in claims if b in beats[a]]
            for option in re.findall(OPTION, error.problem) if not claims else ():
                heading, role = shlex.split(option)[1].split("=")
                true += [option] * (role == roles[heading].replace("cost", "ignore"))
            assert true, error
            answers += [shlex.split(option)[1] for option in true]
    raise AssertionError(f"{answers} were not enough")


def chart_of(file, roles, beats):
    found = answered(lambda answers: read_chart(file, answers=answers)[0].beats, roles, beats)
    return {name: sorted(losers) for name, losers in found.items()}


def in_order(beats):
    return {name: sorted(losers) for name, losers in beats.items()}


forms, charts = st.sampled_from(["csv", "md", "json", "yml"]), st.sampled_from([CYCLE, WEB])


@many
@given(st.data(), charts, forms, st.sets(st.sampled_from(["cost", "ignore"])))
def test_lists_are_read_right_or_asked_about(data, beats, form, extras):
    columns = {
        "name": list(beats),
        "beats": [";".join(each) for each in beats.values()],
        "loses_to": [";".join(a for a in beats if name in beats[a]) for name in beats],
        "cost": [3, 7, 5, 3][: len(beats)],
        "ignore": [f"{name.lower()}.png" for name in beats],
    }
    lists = data.draw(st.sampled_from([["beats"], ["loses_to"], ["beats", "loses_to"]]))
    rows, roles = data.draw(tables({r: columns[r] for r in ["name", *lists, *sorted(extras)]}))
    assert chart_of(saved(rows, form), roles, beats) == in_order(beats)


@many
@given(st.data(), charts, forms, st.booleans())
def test_a_long_form_is_read_right_or_asked_about(data, beats, form, is_whole):
    pairs = [
        (a, b, 2 if b in beats[a] else 0.5 if a in beats[b] else 1) for a in beats for b in beats
    ]
    columns = zip(*(each for each in pairs if is_whole or each[2] == 2), strict=True)
    rows, roles = data.draw(
        tables(dict(zip(["attacker", "defender", "factor"], columns, strict=True)))
    )
    assert chart_of(saved(rows, form), roles, beats) == in_order(beats)


@many
@given(st.data(), charts, st.sampled_from(["csv", "md"]), st.booleans())
def test_a_matrix_is_read_right_or_asked_about(data, beats, form, rows_attack):
    sides = ["attacker", "defender"][:: 1 if rows_attack else -1]
    down, across = (data.draw(st.sampled_from(HEADINGS[side])) for side in sides)
    order = data.draw(st.permutations(list(beats)))
    body = [
        [a, *(1 + (b in beats[a] if rows_attack else a in beats[b]) for b in order)] for a in beats
    ]
    corners = [down, f"{down} \\ {across}", f"{across} →", f"{across} → {down} ↓"]
    banner = ["", across, *[""] * (len(order) - 1)]
    layouts = [
        *([[corner, *order], *body] for corner in corners),
        [banner, ["", *order], *body],
        [["", "", *order], [down, *body[0]], *(["", *row] for row in body[1:])],
    ]
    rows = data.draw(st.sampled_from(layouts))
    assert chart_of(saved(rows, form), {down: "", across: ""}, beats) == in_order(beats)


@many
@given(st.data(), forms, st.sets(st.sampled_from(["cost", "ignore"])), st.booleans())
def test_a_deck_list_is_read_right_or_asked_about(data, form, extras, has_chart):
    counts = {"Ice": 4, "Oak": 1, "Sun": 12}
    columns = {"name": counts, "qty": counts.values(), "cost": [2, 0, 3], "ignore": "abc"}
    rows, roles = data.draw(tables({r: columns[r] for r in ["name", "qty", *sorted(extras)]}))
    file, types = saved(rows, form), list(counts) if has_chart else []
    assert answered(lambda answers: read_deck(file, types, answers)[0], roles) == counts


def markdown(*rows):
    return "\n".join(f"| {row} |" for row in [rows[0], "--- | ---", *rows[1:]]) + "\n"


LISTS = markdown("Type | Beats", "Ice | Oak", "Oak | Sun", "Sun | Ice")
RESULTS = markdown(" | Ice | Oak | Sun", "Ice | - | W | L", "Oak | L | - | W", "Sun | W | L | -")
COUNTS = markdown("Type | Count", "Ice | 4", "Oak | 5", "**Total** | **9**")
TOTALS = ",Ice,Oak,Sun,{}\nIce,1,2,.5,3.5\nOak,.5,1,2,3.5\nSun,2,.5,1,3.5\n{},3.5,3.5,3.5,\n"
TWO_IN_CSV = "Type,Count\nIce,4\nOak,5\n\nMatchups\n,Ice,Oak,Sun\nIce,1,2,1\nOak,1,1,2\nSun,2,1,1"


def written(name, text):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", markdown("Realm | Loses to", "Ice | Sun", "Oak | Ice", "Sun | Oak")),
        ("a.md", markdown("Realm | Beats | Loses to", "Ice|Oak|Sun", "Oak|Sun|Ice", "Sun|Ice|Oak")),
        ("a.csv", "Type,Strong Against,Weak Against\nIce,Oak,Sun\nOak,Sun,Ice\nSun,Ice,Oak"),
        ("a.csv", "You ->,Ice,Oak,Sun\nIce,-,L,W\nOak,W,-,L\nSun,L,W,-"),
        ("a.md", markdown("Type | Beats", "🧊 Ice | Oak", "Oak 🌳 | Sun", "Sun | 🧊 Ice, Ice")),
        ("a.csv", TOTALS.format("TOTAL OFFENSE", "TOTAL DEFENSE")),
        ("a.csv", TOTALS.format("Yhteensä", "Yhteensä")),
        ("a.csv", "Type;Ice;Oak;Sun\nIce;0;+2;-4\nOak;-2;0;2\nSun;2;-2;0"),
        ("a.csv", "Type,Beats\nIce,Oak\nOak,Sun\nSun,Ice\n\nDrawn up in May"),
        ("a.md", f"# Notes\n\n{COUNTS}\nNow the matchups.\n\n{RESULTS}"),
        ("a.csv", "Type,Beats\nIce,Oak\nOak,Sun\nType,Beats\nSun,Ice"),
        ("a.md", markdown("Realm | Beats", ":ice: Ice | Oak", "🌳Oak | Sun", "Sun | Ice")),
        ("a.json", json.dumps({"title": "Demo", **CYCLE})),
        ("a.json", json.dumps({"version": 2, "game": {"types": CYCLE}})),
        ("a.yml", "defense:\n  Ice: {Sun: 2}\n  Oak: {Ice: 2}\n  Sun: {Oak: 2}"),
        ("a.csv", TWO_IN_CSV),
        ("a.json", json.dumps({"v": 1, "types": {a: {"beats": b} for a, [b] in CYCLE.items()}})),
        ("a.json", json.dumps({"realms": {a: {"beats": b} for a, b in CYCLE.items()}})),
        ("a.json", json.dumps({"loses_to": {"Ice": ["Sun"], "Oak": ["Ice"], "Sun": ["Oak"]}})),
        ("a.yml", "Ice:\n  Oak: 2\nOak:\n  Sun: 2\nSun:\n  Ice: 2\n"),
        ("a.yaml", "# Mine\nIce: [Oak]\nOak:\n  - Sun\nSun: Ice\n"),
    ],
    ids=range(21),
)
def test_charts_as_they_are_published(name, text):
    assert read_chart(written(name, text))[0].beats == CYCLE


@pytest.mark.parametrize("word", ["*(none)*", "None", "—", "n/a", "nobody", "Keine", "?", "❌"])
def test_a_word_for_no_type_never_becomes_one(word):
    found = read_chart(written("a.md", f"{LISTS}| Dust | {word} |"))[0]
    assert found.beats == {**CYCLE, "Dust": []}


def test_every_list_of_a_defender_counts():
    lists = {"Ice": {"weak": ["Sun"], "resist": ["Oak"], "immune": []}, "Sun": {"weak": ["Oak"]}}
    assert (
        read_chart(written("a.json", json.dumps(lists)), side=ListSide.DEFENDING)[0].beats == CYCLE
    )


@pytest.mark.parametrize(
    ("name", "text", "counts"),
    [
        ("a.csv", "Duplication,Title,Side\n,Hut,north\n10,Boat,north", {"Hut": 1, "Boat": 10}),
        ("a.csv", "name,mana,hp,color\nHut,1,2,green\nBoat,2,3,blue", {"Hut": 1, "Boat": 1}),
        ("a.md", f"# Notes\n\n{COUNTS}\nNow the matchups.\n\n{RESULTS}", {"Ice": 4, "Oak": 5}),
        ("a.csv", TWO_IN_CSV, {"Ice": 4, "Oak": 5}),
        ("a.csv", "name,qty,count\nIce,4,4\nOak,5,5\nSumme,9,9", {"Ice": 4, "Oak": 5}),
        ("a.yml", "No: 4\nOn: 5\n", {"No": 4, "On": 5}),
        ("a.json", json.dumps({"types": CYCLE, "deck": {"Ice": 4}}), {"Ice": 4}),
    ],
    ids=range(7),
)
def test_deck_lists_as_they_are_published(name, text, counts):
    assert read_deck(written(name, text))[0] == counts


ALIASES = "a0: &a0 [[], []]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("read", "name", "text", "message"),
    [
        (read_chart, "a.json", '[{"title": "a", "vs": [{"id": 3}]}]', r'"vs".*\{"Fire": \["Grass'),
        (read_chart, "a.csv", "a,b,2,c,.5\nb,c,2,a,.5\nc,a,2,b,.5", "side by side.*attacker,def"),
        (read_chart, "a.md", f"{LISTS}| Dust | Everything |", 'cell B6: unknown type "Everything"'),
        (read_chart, "a.md", f"{LISTS}| Dust | žádný |", "cell B6: .*List types, or nothing"),
        (read_chart, "a.md", RESULTS.replace("|  |", "| Attack → Defence |"), "=loses_to"),
        (read_chart, "a.md", f"{LISTS}\n{RESULTS.replace('W', 'D')}", r"a\.md#1"),
        (read_chart, "a.md", f"Columns attack rows.\n\n{RESULTS}", "rows.=loses_to"),
        (read_chart, "a.md", LISTS.replace("Oak |\n", "Oak (doubly) |\n"), 'Did you mean "Oak"'),
        (read_chart, "a.yml", "Ice: [Oak]\nIce: [Sun]", '"Ice" is given twice'),
        (read_chart, "a.yml", "Ice: [Oak", "line 1: not valid YAML"),
        (read_chart, "a.yml", ALIASES, "holds objects"),
        (read_deck, "a.csv", "Hut;3;25;Stays\nBoat;2;X;Floats", "no header row.*name,qty"),
        (read_deck, "a.csv", "name,qty,count\nIce,4,2", "--column qty=qty or --column count=qty"),
    ],
    ids=range(13),
)
def test_a_refusal_names_the_cause_and_a_way_on(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(written(name, text))


def test_the_command_takes_answers_for_both_files(cli):
    written("chart.md", LISTS.replace("Beats", "Fears"))
    files = "--beats", "chart.md", "--deck", written("deck.csv", "Karte,Anzahl\nIce,2\nOak,3")
    answers = "--column", "fears=loses_to", "--column", "Anzahl=qty"
    done = cli("init", "elemental", *files, *answers)
    assert "Oak beats Ice" in done.err
    assert "Ice ×2, Oak ×3" in done.err
    for wrong, cause in [("Art=ignore", "no file has"), ("Art=skip", "role"), ("Art", "=ROLE")]:
        refused = cli("init", "elemental", *files, *answers, "--column", wrong)
        assert refused.code == 2
        assert cause in refused.err

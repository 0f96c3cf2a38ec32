"""Cards from a designer's sheets."""

import csv
import json
import re
from collections import Counter
from pathlib import Path

import pytest

import balance
from tests.exports.printed.scissors import cut_out, page_words

CARDS = [
    ["Name", "Cost", "Hit Points", "Text", "qty"],
    ["Silver", 3, "", "Gain two.\nThen draw.", 2],
    ["Knight", "X", 7.5, "", 1],
    ["Unused", 1, 1, "", 0],
]
HEROES = [["Hero", "speed"], ["Knight", 41]]


def game_of(**sheets):
    for name, rows in sheets.items():
        with Path(f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    declared = {name: {"file": f"{name}.csv"} for name in sheets}
    if sheets["cards"] is CARDS:
        declared["cards"]["tune"] = {"cost": {"within": 2}, "qty": {"within": 2}}
    Path("mine.py").write_text(f"SHEETS = {declared}\ndef rules(settings, table): ...\n")
    return "mine.py"


def words_on(path):
    return [
        " ".join(sorted(re.findall(r"[A-Z][a-z]*\.?|\S+", card.everything)))
        for card in cut_out(path)
    ]


def test_each_row_is_printed_with_its_stats_as_often_as_the_sheet_says(cli):
    game = game_of(cards=CARDS, heroes=HEROES)
    assert cli("export", game, "--out", "all.pdf").code == 0
    silver, knight = "3 Cost Gain Silver Then draw. two.", "7.5 Cost Hit Knight Points X"
    assert words_on("all.pdf") == [silver, silver, knight, "41 Knight speed"]
    cli("export", game, "--out", "one.pdf", "--sheet", "cards", "--omit", "text")
    assert words_on("one.pdf") == ["3 Cost Silver", "3 Cost Silver", knight]
    assert "| Silver | 2 | 3 |  | Gain two. Then draw. |" in balance.export(game, format="md")
    hero = json.loads(balance.export(game, format="json"))["cards"][-1]
    assert hero == {"name": "Knight", "qty": 1, "sheet": "heroes", "stats": {"speed": 41}}


def test_changed_cards_have_their_new_values(folder):
    settings = {"cards.Silver.cost": 2, "cards.Unused.qty": 1}
    balance.export(balance.load(game_of(cards=CARDS), settings=settings), "a.pdf", changed=True)
    silver = "2 Cost Gain Silver Then draw. two."
    assert words_on("a.pdf") == [silver, silver, "1 1 Cost Hit Points Unused"]
    assert "Add 1 × Unused. Silver: Cost 3 → 2." in page_words("a.pdf")[-1]


def test_numbers_are_printed_as_they_were_typed_even_when_tuned(folder):
    rows = ["Name;Bonus;Price;Odds;Flying", "Axe;+2;1,50;0,5;TRUE", "Bow;−1;2;;no"]
    Path("cards.csv").write_text("\n".join(rows), "utf-8")
    sheets = {"cards": {"file": "cards.csv", "tune": {"bonus": {"within": 2}}}}
    Path("mine.py").write_text(f"SHEETS = {sheets}\ndef rules(settings, table): ...\n")
    balance.export("mine.py", "all.pdf")
    assert "Axe +2 Bonus 1,50 Price 0,5 Odds TRUE Flying Bow −1 Bonus" in page_words("all.pdf")[0]
    tuned = balance.load("mine.py", settings={"cards.Axe.bonus": 3})
    balance.export(tuned, "patch.pdf", changed=True)
    assert "+3" in words_on("patch.pdf")[0]
    assert "Axe: Bonus +2 → +3." in page_words("patch.pdf")[-1]
    stats = json.loads(balance.export(tuned, format="json"))["cards"][0]["stats"]
    assert stats == {"Bonus": 3, "Price": 1.5, "Odds": 0.5, "Flying": True}


def test_one_card_is_saved_as_a_card_with_its_stats_in_the_tooltip(folder):
    balance.export(game_of(cards=HEROES), "a.json", format="tts")
    (card,) = json.loads(Path("a.json").read_bytes())["ObjectStates"]
    assert (card["Name"], card["CardID"], card["Description"]) == ("Card", 100, "speed: 41")
    assert list(card["CustomDeck"]) == ["1"]


@pytest.mark.parametrize("columns", [1, 4, 15, 60])
def test_a_crowded_card_keeps_within_its_frame_and_loses_nothing(cli, columns):
    headings = [f"Rather long heading {at}" for at in range(columns)]
    stats = [[1000 + at if at % 4 else f"word{at} " * 6 for at in range(columns)]]
    stats += [[f"word{at} " * 400 * (not at) for at in range(columns)]]
    rows = [["name", *headings], *([f"Card{at}", *each] for at, each in enumerate(stats))]
    result = cli("export", game_of(cards=rows), "--out", "a.pdf")
    crowded, endless = cut_out("a.pdf")
    for card in crowded, endless:
        assert card.pixels[50:-20, -10:-8].min() > 200  # between the text and the frame
        assert card.pixels[-10:-8, 20:-20].min() > 200
    assert ("Card0" in result.err, "Card1" in result.err) == (columns > 15, True)
    whole = " ".join(page_words("a.pdf")[1:]).split()
    assert whole.count("word0") >= 400
    printed = Counter(whole if columns > 15 else crowded.everything.split())
    assert Counter(" ".join(map(str, stats[0])).split()) <= printed


@pytest.mark.parametrize(
    ("rows", "options", "said"),
    [
        (CARDS, "--sheet card", 'Did you mean "cards"'),
        (CARDS, "--omit txt", 'Did you mean "Text"'),
        ([["name", "Icon"], ["Dragon", "🐉"]], "", "Dragon, Icon: the cards' font cannot draw 🐉"),
        ([["name", "qty"], ["Coin", 10_001]], "", "10,001"),
    ],
)
def test_what_cannot_be_printed_is_refused_with_the_cause(cli, rows, options, said):
    result = cli("export", game_of(cards=rows), "--out", "a.pdf", *options.split())
    assert (result.code, said in result.err) == (2, True), result.err

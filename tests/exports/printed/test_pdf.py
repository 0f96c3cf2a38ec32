"""The PDF is rendered, and judged by what is on its pages."""

import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

import balance
from balance.exports.cards import boxed_cards
from balance.exports.printed.emblems import LOSS, MOST_SHAPES, WIN, shapes
from tests.exports.printed.scissors import cut_out, grey, page_words

PAPERS = {"letter": (612, 792), "a4": (595.3, 841.9)}


@pytest.mark.parametrize(("game", "matchup_cards"), [("elemental", 1), ("war", 1), ("pit", 0)])
def test_the_pages_hold_each_card_as_often_as_the_box_does(cli, game, matchup_cards):
    assert cli("export", game, "--out", "deck.pdf").code == 0
    box = {card.name: card.qty for card in boxed_cards(balance.load(game))}
    cut = cut_out("deck.pdf")
    faces = [card for card in cut if "Matchups" not in card.words]
    assert len(cut) - len(faces) == matchup_cards
    named = {name * times: name for name in box for times in (1, 2)}  # a rank is at both ends
    assert Counter(named[card.spine.replace(" ", "")] for card in faces) == box

    # In black and white, the corner that shows in a fan tells any two types apart.
    corners = [(card.spine, card.pixels[8:34, 8:30] > 200) for card in faces]
    for (name, corner), (other_name, other) in combinations(corners, 2):
        assert ((corner != other).sum() > 10) == (name != other_name), (name, other_name)

    leaflet = page_words("deck.pdf")[-1]
    assert f"In the box: {sum(box.values())} cards" in leaflet
    assert "The deal" in leaflet
    for name, qty in box.items():
        assert f"{name} × {qty}" in leaflet or f"points × {qty}" in leaflet.partition(name)[2]


@pytest.mark.parametrize("paper", PAPERS)
def test_cut_marks_are_a_poker_card_apart(cli, deck_file, paper):
    cli("export", deck_file(["a", "b", "c"]), "--out", "deck.pdf", "--paper", paper)
    page = pypdfium2.PdfDocument("deck.pdf")[0]
    assert page.get_size() == pytest.approx(PAPERS[paper], abs=0.1)
    dots_an_inch = 288
    ink = grey(page, dots_an_inch / 72) < 128
    rows, columns = np.nonzero(ink)
    for margin, inches in [(ink[rows.max() - 8], 2.5), (ink[:, columns.max() - 8], 3.5)]:
        marks = np.flatnonzero(np.diff(margin.astype(int)) == 1)
        assert np.diff(marks) / dots_an_inch == pytest.approx([inches] * 3, abs=0.005)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("elemental", "Fire BEATS Grass Metal LOSES TO Fighting Water"),
        ("war", "J BEATS 2 to 10 LOSES TO Q to A"),
        ("pit", "Wheat 100 POINTS"),
    ],
)
def test_a_card_says_what_it_does(cli, game, words):
    cli("export", game, "--out", "deck.pdf")
    said = [sorted(card.words.split()) for card in cut_out("deck.pdf")]
    assert sorted(words.split()) in said


def test_the_matchup_card_marks_wins_and_losses_apart(cli, deck_file):
    cli("export", deck_file(["a", "b", "c"]), "--out", "deck.pdf")
    grid = cut_out("deck.pdf")[-1].pixels[71:, 88:][: 3 * 26, : 3 * 26]
    darkest = grid.reshape(3, 26, 3, 26)[:, 4:-4, :, 4:-4].min(axis=(1, 3))
    assert (darkest < 60).tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert ((darkest < 180) == ~np.eye(3, dtype=bool)).all()


def test_no_emblem_looks_like_the_mark_for_a_win_or_a_loss():
    points = np.mgrid[-1:1:40j, -1:1:40j].reshape(2, -1).T
    for emblem in shapes([str(at) for at in range(MOST_SHAPES)]):
        own = emblem.outline.contains_points(points)
        for mark in (each.contains_points(points) for each in (WIN, LOSS)):
            assert (own & mark).sum() < 0.6 * (own | mark).sum()


def test_the_matchup_card_names_its_rows_and_columns(cli):
    cli("export", "elemental", "--no-faces", "--out", "deck.pdf")
    words = cut_out("deck.pdf")[-1].everything
    assert [words.count(name) for name in ("Fire", "Lightning", "Darkness")] == [2, 2, 2]


@pytest.mark.parametrize("types", [12, 20, 43])
def test_names_that_a_card_cannot_hold_get_a_grid_on_a_page(cli, deck_file, types):
    names = [f"Goblin Chieftain {at:02}" for at in range(types)]
    cli("export", deck_file(names), "--no-faces", "--paper", "a4", "--out", "deck.pdf")
    grid = page_words("deck.pdf")[-1]
    assert grid.startswith("Matchups")
    assert {grid.count(name) for name in names} == {2}


@pytest.mark.parametrize("types", [20, 128])
def test_crowded_cards_keep_within_their_frames(cli, deck_file, types):
    names = [f"The Ancient and Venerable Order of Salamanders {at}" for at in range(types)]
    half = types // 2
    beats = {names[0]: names[1:half]} | dict.fromkeys(names[half:], names[:1])
    assert cli("export", deck_file(names, beats), "--out", "deck.pdf").code == 0
    cut = cut_out("deck.pdf")
    assert len(cut) == types + (types <= 20)
    for card in cut[:types]:
        assert card.pixels[20:-20, -10:-8].min() > 200  # between the text and the frame
        assert card.pixels[-10:-8, 45:-20].min() > 200
    if types > 20:
        beats, loses_to = cut[0].words.partition("BEATS")[2].split("LOSES TO")
        assert beats.split() == [str(number) for number in range(2, 65)]
        assert loses_to.split() == [str(number) for number in range(65, 129)]
        assert sum(words.startswith("Matchups") for words in page_words("deck.pdf")) == 9


def test_awkward_names_stay_text(cli, ring, awkward_names, fire_font):
    assert cli("export", ring, "--out", "deck.pdf", "--font", fire_font).code == 0
    *cut, fire, _, _ = cut_out("deck.pdf")
    for name, copies in zip(awkward_names, [3, 2, 2, 2, 2], strict=False):
        assert sum(name in card.spine for card in cut) == copies
    assert (fire.pixels[18:29, 133:143] < 128).all()  # the font's solid square ends the name
    assert all(name in page_words("deck.pdf")[-1] for name in awkward_names)


def test_an_endless_name_is_cut_short(cli, deck_file):
    assert cli("export", deck_file(["W" * 3000, "\u200b", "😀"]), "--out", "deck.pdf").code == 0
    assert cut_out("deck.pdf")[0].spine.endswith("W…")


def test_the_same_design_gives_the_same_file(cli):
    for name in ("a.pdf", "b.pdf"):
        cli("export", "pit", "--out", name)
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()


def test_a_design_that_missed_says_so_in_the_terminal_and_in_the_box(cli, deck_file):
    fixed = "\nsearch.war_size = { min = 0, max = 1 }\ntargets.median_minutes = { min = 900 }"
    source = Path(deck_file(["a", "b", "c"], copies=2))
    source.write_text(source.read_text() + fixed)
    assert cli("tune", source, "--trials", 2, "--out", "run").code == 1
    for arguments in (["--out", "deck.pdf"], ["--out", "deck.json", "--format", "tts"]):
        assert "Warning: this design does not meet" in cli("export", "run", *arguments).err
    assert "Not met: median_minutes (missed)" in page_words("deck.pdf")[-1]
    assert "Not met" in json.loads(Path("deck.json").read_bytes())["ObjectStates"][0]["Description"]


def test_a_fix_from_the_menu_is_printed_with_its_verdict(cli, stored, fire_font):
    assert cli("export", "--pick", 1, "--out", "deck.pdf", "--font", fire_font).code == 0
    assert len(cut_out("deck.pdf")) == 12 + 1
    assert "meets every target" in page_words("deck.pdf")[-2]  # before the grid


def test_the_leaflet_says_how_soon_the_first_of_three_players_is_out(cli, deck_file):
    source = Path(deck_file(["a", "b", "c"], copies=4))
    more = "across.players = [2, 3]\nsearch.war_size = [0, 1]\ntargets.matchup_gap.max = 0.1"
    source.write_text(f"{source.read_text()}\n{more}")
    run = balance.tune(source, 1, out="run", jobs=1)
    cli("export", "run", "--no-faces", "--out", "deck.pdf")
    (minutes,) = re.findall(r"first player is out after ([\d.]+)", page_words("deck.pdf")[-1])
    measured = run.summary["best"]["across"][1]["metrics"]["median_first_out_minutes"]["value"]
    assert float(minutes) == pytest.approx(measured, abs=0.05)

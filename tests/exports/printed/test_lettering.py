from pathlib import Path

import numpy as np
import pytest

from balance.exports.printed.lettering import REGULAR, Lettering


def points(text, fonts=()):
    glyphs = Lettering(fonts).line(text, REGULAR).glyphs
    return np.concatenate([glyph.outline.vertices + place for glyph, *place in glyphs])


@pytest.mark.parametrize("format_name", ["pdf", "tts"])
def test_a_missing_letter_is_named_with_the_option_that_supplies_it(cli, ring, folder, format_name):
    result = cli("export", ring, "--format", format_name, "--out", "deck")
    assert result.code == 2
    assert '火 (U+706B) in "Éclair 火". Add --font FILE' in result.err
    assert not list(folder.iterdir())


def test_a_letter_that_a_font_lists_but_leaves_blank_is_missing(cli, deck_file, fire_font):
    result = cli("export", deck_file(["火", "水", "a"]), "--out", "a.pdf", "--font", fire_font)
    assert (result.code, "cannot draw 水" in result.err) == (2, True)


def test_a_file_that_is_not_a_font_is_refused(cli):
    Path("a.ttf").write_text("not a font")
    result = cli("export", "war", "--out", "a.pdf", "--font", "a.ttf")
    assert (result.code, "is not a .ttf" in result.err) == (2, True)


def test_a_given_font_draws_its_letters(fire_font):
    assert np.ptp(points("火", [fire_font])[:4], axis=0) == pytest.approx((0.8, 0.8), abs=0.01)


def test_hebrew_runs_right_to_left():
    last = points("ב")
    assert points("אב")[: len(last)] == pytest.approx(last)


def test_arabic_letters_join():
    initial_and_final_forms = "\ufe91\ufe90"
    assert points("بب") == pytest.approx(points(initial_and_final_forms))


def test_wrapping_loses_nothing_and_keeps_marks_with_their_letters():
    lettering, word = Lettering([]), "q\u0323\u0301" * 30
    lines = lettering.wrap(f"Éclair {word}", REGULAR, 5)
    assert "".join(lines).replace(" ", "") == f"Éclair{word}"
    assert {line[0] for line in lines} == {"É", "q"}
    assert max(lettering.line(line, REGULAR).width for line in lines) <= 5

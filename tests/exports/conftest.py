import json

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen


@pytest.fixture
def deck_file(folder):
    """Writes an experiment in which each type beats the next, unless `beats` is given."""

    def write(names, beats=None, copies=1):
        lines = ['game = "elemental"']
        for at, name in enumerate(names):
            beaten = beats.get(name, []) if beats else [names[(at + 1) % len(names)]]
            key, beaten = (json.dumps(each, ensure_ascii=False) for each in (name, beaten))
            lines += [f"design.counts.{key} = {copies}", f"design.beats.{key} = {beaten}"]
        (folder / "mine.toml").write_text("\n".join(lines), encoding="utf-8")
        return "mine.toml"

    return write


@pytest.fixture(scope="session")
def fire_font(tmp_path_factory):
    """A font that draws 火 as a solid square, and lists 水 without drawing it."""
    square = TTGlyphPen(None)
    square.moveTo((100, 0))
    for corner in [(100, 800), (900, 800), (900, 0)]:
        square.lineTo(corner)
    square.closePath()
    blank = TTGlyphPen(None).glyph()
    glyphs = {".notdef": blank, "fire": square.glyph(), "water": blank}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord("火"): "fire", ord("水"): "water"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 100)))
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": "Fire", "styleName": "Regular", "psName": "Fire"})
    font.setupPost()
    path = tmp_path_factory.mktemp("font") / "fire.ttf"
    font.save(path)
    return path

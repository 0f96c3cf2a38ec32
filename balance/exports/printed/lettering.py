"""Text in any script that a font covers, or else a message that names the missing letters.

ReportLab sets Latin, Greek and Cyrillic in the built-in font. Anything else may need shaping,
reordering or another font, so matplotlib lays it out and it is drawn as outlines.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib import get_data_path
from matplotlib.font_manager import fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextToPath
from reportlab.pdfbase.pdfmetrics import getRegisteredFontNames, registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from balance.base.errors import InputError
from balance.base.validation import shown

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
MOST_LETTERS_NAMED = 5

_NEEDS_NO_SHAPING = re.compile(r"[ -\xac\xae-\u02ff\u0370-\u0482\u1e00-\u1fff\u2010-\u2027]*")
_INKLESS = ("Zs", "Cf")  # spaces, joiners and marks of direction


@dataclass(frozen=True)
class TextLine:
    """One line of text at a size of 1. It has an outline unless ReportLab can set it."""

    text: str
    face: str
    width: float
    outline: Outline | None = None


class Lettering:
    def __init__(self, fonts: Sequence[Path]) -> None:
        """Each letter comes from the first of `fonts` that has it, or else the built-in font."""
        self._fonts = [_checked(font) for font in fonts]
        self._lines: dict[tuple[str, str], TextLine] = {}
        for face in {REGULAR, BOLD}.difference(getRegisteredFontNames()):
            registerFont(TTFont(face, _built_in(face)))

    def line(self, text: str, face: str) -> TextLine:
        if (text, face) not in self._lines:
            self._lines[text, face] = self._laid_out(unicodedata.normalize("NFC", text), face)
        return self._lines[text, face]

    def wrap(self, text: str, face: str, width: float) -> list[str]:
        """Lines no wider than `width` at a size of 1. Only a word too long for one is broken."""
        if self.line(text, face).width <= width:
            return [text]
        lines = [""]
        for word in text.split():
            pieces = [word] if self.line(word, face).width <= width else _letters(word)
            for at, piece in enumerate(pieces):
                longer = f"{lines[-1]}{'' if at else ' '}{piece}"
                if lines[-1] and self.line(longer, face).width > width:
                    lines.append(piece)
                else:
                    lines[-1] = longer.lstrip()
        return lines

    def _laid_out(self, text: str, face: str) -> TextLine:
        # A few scripts are in the regular weight only.
        files = [*self._fonts, *map(_built_in, dict.fromkeys([face, REGULAR]))]
        fonts = [get_font(file) for file in files]
        missing = [letter for letter in dict.fromkeys(text) if not _drawn(letter, fonts)]
        if missing:
            raise _lacking(text, missing)
        in_first_font = all(fonts[0].get_char_index(ord(letter)) for letter in text)
        if not self._fonts and in_first_font and is_simple(text):
            return TextLine(text, face, stringWidth(text, face, 1))
        outline = _outline(text, files)
        return TextLine(
            text, face, float(np.asarray(outline.vertices)[:, 0].max(initial=0)), outline
        )


def is_simple(text: str) -> bool:
    return bool(_NEEDS_NO_SHAPING.fullmatch(text))


def _outline(text: str, files: Sequence[str]) -> Outline:
    font = get_font(files)
    font.set_size(TextToPath.FONT_SCALE, TextToPath.DPI)
    placed, glyphs, _ = TextToPath().get_glyphs_with_font(font, text)
    parts = [
        Outline((glyphs[glyph][0] + (x, y)) / TextToPath.FONT_SCALE * (1, -1), glyphs[glyph][1])
        for glyph, x, y, _ in placed
        if len(glyphs[glyph][0])
    ]
    return Outline.make_compound_path(*parts) if parts else Outline(np.empty((0, 2)))


def _letters(word: str) -> list[str]:
    """An accent or a vowel sign stays with its letter."""
    letters: list[str] = []
    for character in word:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _drawn(letter: str, fonts: Sequence[FT2Font]) -> bool:
    category = unicodedata.category(letter)
    is_selector = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    if category in _INKLESS or is_selector:
        return True
    font = next((font for font in fonts if font.get_char_index(ord(letter))), None)
    if font is None:
        return False
    font.set_size(TextToPath.FONT_SCALE, TextToPath.DPI)
    font.load_char(ord(letter), LoadFlags.NO_HINTING)
    return len(font.get_path()[0]) > 0  # a colour font lists letters that have no outline


def _lacking(text: str, missing: Sequence[str]) -> InputError:
    letters = ", ".join(f"{each} (U+{ord(each):04X})" for each in missing[:MOST_LETTERS_NAMED])
    advice = "Add --font FILE, a .ttf, .otf or .ttc font that has every letter"
    if installed := next(_installed_with(missing), None):
        advice += f", such as {installed}"
    return InputError(f"the cards' font cannot draw {letters} in {shown(text)}. {advice}")


def _installed_with(letters: Sequence[str]) -> Iterator[str]:
    # matplotlib's own fonts include one that draws a box for every letter.
    listed = [font for font in fontManager.ttflist if not font.fname.startswith(get_data_path())]
    listed.sort(key=lambda font: (font.style != "normal", font.weight != 400, font.fname))
    for file in dict.fromkeys(font.fname for font in listed):
        try:
            font = FT2Font(file)
            if all(_drawn(letter, [font]) for letter in letters):
                yield file
        except (OSError, RuntimeError):
            continue  # removed since matplotlib listed it, or made of bitmaps


def _built_in(face: str) -> str:
    return str(Path(get_data_path(), "fonts", "ttf", f"{face}.ttf"))


def _checked(font: Path) -> str:
    if not font.is_file():
        raise InputError("there is no such file.", "--font", str(font))
    try:
        has_outlines = FT2Font(str(font)).scalable
    except (OSError, RuntimeError):
        has_outlines = False
    if not has_outlines:
        raise InputError("this is not a .ttf, .otf or .ttc font of outlines.", "--font", str(font))
    return str(font)

"""Text in any script that a font covers, or else a message that names the missing letters.

ReportLab sets Latin, Greek and Cyrillic in the built-in font. Anything else may need shaping,
reordering or another font, so matplotlib lays it out and it is drawn as outlines.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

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
LONGEST_LINE = 200  # in letters

_NEEDS_NO_SHAPING = re.compile(r"[ -\xac\xae-\u02ff\u0370-\u0482\u1e00-\u1fff\u2010-\u2027]*")
_BREAKS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]")
_INKLESS = ("Zs", "Cf")  # spaces, joiners and marks of direction


@dataclass(frozen=True, eq=False)
class Glyph:
    outline: Outline  # at a size of 1
    right: float


@dataclass(frozen=True)
class TextLine:
    """One line of text at a size of 1. It has glyphs unless ReportLab can set it."""

    text: str
    face: str
    width: float
    glyphs: Sequence[tuple[Glyph, float, float]] | None = None  # each with its x and y


class Lettering:
    def __init__(self, fonts: Sequence[Path]) -> None:
        """Each letter comes from the first of `fonts` that has it, or else the built-in font."""
        self._given = [_checked(font) for font in fonts]
        # A few scripts are in the regular weight only.
        self._files = {
            face: [*self._given, *map(_built_in, dict.fromkeys([face, REGULAR]))]
            for face in (REGULAR, BOLD)
        }
        self._lines: dict[tuple[str, str], TextLine] = {}
        self._glyphs: dict[str, Glyph | None] = {}
        self._drawable: set[tuple[str, str]] = set()
        for face in {REGULAR, BOLD}.difference(getRegisteredFontNames()):
            registerFont(TTFont(face, _built_in(face)))

    def check(self, text: str, face: str = REGULAR) -> None:
        """Called with a whole text, so that a missing letter is reported with it."""
        text = _normal(text)
        if new := [each for each in dict.fromkeys(text) if (each, face) not in self._drawable]:
            fonts = [get_font(file) for file in self._files[face]]
            if missing := [letter for letter in new if not _drawn(letter, fonts)]:
                raise _lacking(text, missing)
            self._drawable.update((letter, face) for letter in new)

    def line(self, text: str, face: str) -> TextLine:
        if (text, face) not in self._lines:
            self._lines[text, face] = self._laid_out(_normal(text), face)
        return self._lines[text, face]

    def wrap(self, text: str, face: str, width: float) -> list[str]:
        """Lines no wider than `width` at a size of 1. Only a word too long for one is broken."""

        def measure(text: str) -> float:
            return self.line(text, face).width

        if len(text) <= LONGEST_LINE and measure(text) <= width:
            return [text]
        pieces = []
        for word in text.split():
            fits = len(word) <= LONGEST_LINE and measure(word) <= width
            first, *rest = [word] if fits else _letters(word)
            pieces += [f" {first}", *rest]
        lines, start = [], 0
        while start < len(pieces):
            # Laying out is slow, so the pieces' own widths guess where the line ends.
            end, used = start + 1, measure(pieces[start].lstrip())
            while end < len(pieces) and (used := used + measure(pieces[end])) <= width:
                end += 1
            while end > start + 1 and measure("".join(pieces[start:end]).lstrip()) > width:
                end -= 1
            lines.append("".join(pieces[start:end]).lstrip())
            start = end
        return lines or [""]

    def _laid_out(self, text: str, face: str) -> TextLine:
        self.check(text, face)
        if not self._given and is_simple(text) and _letters_in(face).issuperset(text):
            return TextLine(text, face, stringWidth(text, face, 1))
        font, scale = get_font(self._files[face]), TextToPath.FONT_SCALE
        font.set_size(scale, TextToPath.DPI)
        placed, new, _ = TextToPath().get_glyphs_with_font(font, text, self._glyphs, True)  # type: ignore[arg-type]
        for name, (points, codes) in new.items():
            outline = Outline(points.reshape(-1, 2) / scale * (1, -1), codes)
            self._glyphs[name] = (
                Glyph(outline, float(points[:, 0].max()) / scale) if len(points) else None
            )
        glyphs = [
            (glyph, x / scale, -y / scale)
            for name, x, y, _ in placed
            if (glyph := self._glyphs[name])
        ]
        return TextLine(text, face, max((x + g.right for g, x, _ in glyphs), default=0), glyphs)


def is_simple(text: str) -> bool:
    return bool(_NEEDS_NO_SHAPING.fullmatch(text))


def _normal(text: str) -> str:
    return _BREAKS.sub(" ", unicodedata.normalize("NFC", text))


@cache
def _letters_in(face: str) -> frozenset[str]:
    return frozenset(map(chr, get_font(_built_in(face)).get_charmap()))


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
    elif any(unicodedata.category(each) == "So" for each in missing):
        advice += ". Emoji need a black-and-white font, such as Noto Emoji or Symbola"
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

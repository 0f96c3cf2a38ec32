"""The front of a card from a designer's sheet: its name, a tile for each stat, and its text."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.emblems import Emblem
from balance.exports.printed.faces import EDGE, HEIGHT, WIDTH
from balance.exports.printed.pen import CENTRE, INK, LEADING, MUTED, RIGHT, WHITE, Pen
from balance.model.cards import Card, CardStat

BAND, GAP = 36, 3
LEFT, TOP, BOTTOM = EDGE + 7, EDGE + BAND + 6, HEIGHT - EDGE - 7
ACROSS = WIDTH - 2 * LEFT
LEAST_PICTURE = 34
PLAIN_HEADINGS = ("text", "description", "effect", "ability", "rules", "rules text", "card text")

Entry = tuple[str, str]  # a heading, and a card's text under it


@dataclass(frozen=True)
class _Scale:
    text: float
    tile: float  # its height
    tiles_across: int


_SCALES = (
    _Scale(10, 38, 3),
    _Scale(9, 34, 4),
    _Scale(8, 29, 4),
    _Scale(7, 25, 4),
    _Scale(6.5, 22, 4),
    _Scale(6, 22, 5),
    _Scale(5.5, 20, 5),
)


@dataclass(frozen=True)
class _Line:
    heading: str
    words: str
    opens: bool  # the first of its column


@dataclass(frozen=True)
class _Layout:
    scale: _Scale
    cost: Entry | None
    tiles: Sequence[Sequence[Entry]]  # by row
    lines: Sequence[_Line]
    cut: bool = False

    @property
    def spare(self) -> float:
        text = sum(self.scale.text * (LEADING + 0.4 * line.opens) for line in self.lines)
        return BOTTOM - TOP - len(self.tiles) * (self.scale.tile + GAP) - text


def draw_stat_face(pen: Pen, deck: PrintedDeck, card: Card) -> None:
    emblem, layout = deck.emblems[card.key], _fitted(pen, deck, card)
    pen.box(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, emblem.colour, 8)
    pen.box(
        EDGE + 1.2, EDGE + BAND, WIDTH - 2 * EDGE - 2.4, HEIGHT - 2 * EDGE - BAND - 1.2, WHITE, 7
    )
    _draw_band(pen, card.name, layout.cost, emblem)
    y: float = TOP
    if layout.spare >= LEAST_PICTURE:
        size, middle = min(layout.spare - 8, 104), y + layout.spare / 2 - 2
        pen.box((WIDTH - size) / 2, middle - size / 2, size, size, emblem.tint, size / 2)
        emblem.draw(pen, WIDTH / 2, middle, size * 0.66)
        y += layout.spare
    if layout.tiles:
        with pen.at(0, y):
            _draw_tiles(pen, layout.tiles, layout.scale.tile, emblem)
        y += len(layout.tiles) * (layout.scale.tile + GAP)
    _draw_lines(pen, layout.lines, layout.scale.text, y, emblem.colour)


def is_cut_short(pen: Pen, deck: PrintedDeck, card: Card) -> bool:
    return bool(card.stats) and _fitted(pen, deck, card).cut


def entries_of(stats: Sequence[CardStat]) -> list[Entry]:
    """A blank cell is left out."""
    found = ((" ".join(each.heading.split()), each.text.strip()) for each in stats)
    return [entry for entry in found if entry[1]]


def _fitted(pen: Pen, deck: PrintedDeck, card: Card) -> _Layout:
    """Large print with a picture, or else the largest that fits, or else as much as fits."""
    prose = [
        each
        for each in card.stats
        if isinstance(each.value, str) and (card.sheet, each.heading) in deck.prose
    ]
    stats, texts = entries_of([each for each in card.stats if each not in prose]), entries_of(prose)
    cost = next((entry for entry in stats if entry[0].casefold() == "cost"), None)
    stats = [entry for entry in stats if entry is not cost]
    for scale in _SCALES:
        lines = [line for entry in texts for line in _lines(pen, entry, scale.text)]
        layout = _Layout(scale, cost, _rows(stats, scale.tiles_across), lines)
        if layout.spare >= (LEAST_PICTURE if scale.text > 8 else 0):
            return layout
    tiles = layout.tiles[: int((BOTTOM - TOP - 2 * scale.text) / (scale.tile + GAP))]
    lines = lines[: int((BOTTOM - TOP) / scale.text)]
    more = _Line("", "…", opens=False)
    while (layout := _Layout(scale, cost, tiles, [*lines, more], cut=True)).spare < 0:
        lines.pop()
    return layout


def _rows(stats: Sequence[Entry], most_across: int) -> list[Sequence[Entry]]:
    """Split the stats into rows that are as even as they can be."""
    across = math.ceil(len(stats) / math.ceil(len(stats) / most_across)) if stats else 1
    return [stats[start : start + across] for start in range(0, len(stats), across)]


def _lines(pen: Pen, entry: Entry, size: float) -> list[_Line]:
    """A heading shares its line with a text that is short enough."""
    heading, text = entry
    lines = pen.paragraphs(text, size, ACROSS)
    headings = (
        [] if heading.casefold() in PLAIN_HEADINGS else pen.wrap(heading, size, ACROSS, bold=True)
    )
    pairs = [*((each, "") for each in headings), *(("", each) for each in lines)]
    if len(pairs) == 2 and _indent(pen, heading, size) + pen.width(lines[0], size) <= ACROSS:
        pairs = [(heading, lines[0])] if headings else pairs
    return [_Line(*pair, opens=not at) for at, pair in enumerate(pairs)]


def _indent(pen: Pen, heading: str, size: float) -> float:
    return pen.width(heading, size, bold=True) + size / 2 if heading else 0


def _draw_band(pen: Pen, name: str, cost: Entry | None, emblem: Emblem) -> None:
    """The top left corner shows in a fanned hand, so the cost goes there."""
    x, y = EDGE + 19, EDGE + BAND / 2
    if cost:
        pen.box(x - 14.5, y - 14.5, 29, 29, WHITE, 14.5)
        _draw_within(pen, cost[1], (x, y - 3.2), (22, 19), 15, emblem.colour, bold=True)
        pen.text(cost[0], x, y + 8.2, 5.5, MUTED, align=CENTRE)
    else:
        emblem.draw(pen, x, y, 21, inverse=True)
    left, right = EDGE + 38, WIDTH - EDGE - 6
    _draw_within(pen, name, ((left + right) / 2, y), (right - left, BAND - 5), 17, WHITE, bold=True)


def _draw_tiles(pen: Pen, rows: Sequence[Sequence[Entry]], height: float, emblem: Emblem) -> None:
    """Headings share a size, and if one needs two lines all have the room, so numbers line up."""
    step = (ACROSS + GAP) / max(2, len(rows[0]))
    room = step - GAP - 2
    widest = max(pen.width(heading, 1) for row in rows for heading, _ in row) or 1
    size = max(5.5, min(7.5, 3 + height / 8, room / widest - 0.01))
    below = size * LEADING if widest * size <= room else max(11.2, height * 0.4)
    above = height - below - 1.5
    for down, row in enumerate(rows):
        for at, (heading, value) in enumerate(row):
            with pen.at(WIDTH / 2 + (at - (len(row) - 1) / 2) * step, down * (height + GAP)):
                pen.box(-room / 2 - 1, 0, room + 2, height, emblem.tint, 4)
                middle = 0, above / 2 + 1
                _draw_within(pen, value, middle, (room - 2, above), 19, emblem.colour, bold=True)
                _draw_within(pen, heading, (0, above + below / 2), (room, below), size, INK)


def _draw_within(
    pen: Pen,
    text: str,
    centre: tuple[float, float],
    room: tuple[float, float],
    largest: float,
    colour: str,
    *,
    bold: bool = False,
) -> None:
    """Draw text as large as fits, in whole words if it can be."""
    text, (width, height), smallest = " ".join(text.split()), room, 4.5
    widest = max(pen.width(word, 1, bold=bold) for word in text.split(" ")) or 1
    size = min(largest, height / LEADING)
    if width / widest > smallest + 0.01 and not any(map(_is_wide, text)):
        size = min(size, width / widest - 0.01)
    while len(lines := pen.wrap(text, size, width, bold=bold)) * size * LEADING > height + 0.01:
        if size <= smallest:
            most = max(1, int(height / (size * LEADING)))
            lines[most - 1 :] = [pen.shortened(f"{lines[most - 1]} …", size, width, bold=bold)]
            break
        size = max(smallest, size * 0.92)
    for at, line in enumerate(lines):
        y = centre[1] + (at - (len(lines) - 1) / 2) * size * LEADING
        pen.text(line, centre[0], y, size, colour, bold=bold, align=CENTRE)


def _is_wide(letter: str) -> bool:
    """Scripts with such letters have no spaces, and break anywhere."""
    return unicodedata.east_asian_width(letter) == "W"


def _draw_lines(pen: Pen, lines: Sequence[_Line], size: float, y: float, colour: str) -> None:
    for line in lines:
        y += size * (LEADING + 0.4 * line.opens)
        middle = y - size * LEADING / 2
        if line.heading:
            pen.text(line.heading, LEFT, middle, size, colour, bold=True)
        if _runs_leftwards(line.words):
            pen.text(line.words, LEFT + ACROSS, middle, size, align=RIGHT)
        else:
            pen.text(line.words, LEFT + _indent(pen, line.heading, size), middle, size)


def _runs_leftwards(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"

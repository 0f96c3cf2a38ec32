"""Who beats whom, as a grid: on a card where it fits, and otherwise on pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.emblems import LOSS, WIN
from balance.exports.printed.faces import EDGE, HEIGHT, WIDTH
from balance.exports.printed.pen import CENTRE, INK, LEADING, MUTED, RULE, SHADE, WHITE, Pen
from balance.model.cards import CardSet

MOST_ON_A_CARD = 20
MOST_ON_A_PAGE = 43
CARD_GRID_WIDTH, CARD_GRID_HEIGHT = WIDTH - 2 * EDGE - 10, HEIGHT - 2 * EDGE - 58
NAME_SIZES = (8, 7, 6, 5.5)
SMALLEST_NAMED_CELL, LARGEST_CELL = 8, 26
GRID_SHARE, LONGEST_NAME_SHARE = 0.72, 0.35  # of the width


@dataclass(frozen=True)
class _Layout:
    """The width of a grid's cells, and the lines of each name that it shows."""

    cell: float
    size: float = 0
    lines: Mapping[str, Sequence[str]] = field(default_factory=dict)
    is_whole: bool = True  # no name is cut short or left out

    def length(self, pen: Pen, name: str) -> float:
        return max((pen.width(line, self.size) for line in self.lines.get(name, ())), default=0)

    def draw_name(self, pen: Pen, name: str) -> None:
        lines = self.lines.get(name, ())
        for at, line in enumerate(lines):
            pen.text(line, 0, (at - (len(lines) - 1) / 2) * self.size * LEADING, self.size)


def fits_a_card(deck: PrintedDeck) -> bool:
    return len(deck.cards) <= MOST_ON_A_CARD


def card_names_all(pen: Pen, deck: PrintedDeck) -> bool:
    """Whether there is a matchup card, with every name whole on it."""
    cards = deck.cards
    return fits_a_card(deck) and _layout(pen, deck, cards, len(cards), CARD_GRID_WIDTH).is_whole


def draw_matchup_card(pen: Pen, deck: PrintedDeck) -> None:
    pen.box(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, INK, 8)
    pen.box(EDGE + 1.2, EDGE + 26, WIDTH - 2 * EDGE - 2.4, HEIGHT - 2 * EDGE - 27.2, WHITE, 7)
    pen.text("Matchups", WIDTH / 2, EDGE + 13.5, 13, WHITE, bold=True, align=CENTRE)
    with pen.at(EDGE + 5, EDGE + 33):
        draw_grid(pen, deck, deck.cards, deck.cards, CARD_GRID_WIDTH, CARD_GRID_HEIGHT)
    with pen.at(EDGE + 14, HEIGHT - EDGE - 14):
        draw_key(pen)


def blocks(deck: PrintedDeck) -> list[tuple[CardSet, CardSet]]:
    """The rows and the columns of each page of a large grid."""
    pages = -(-len(deck.cards) // MOST_ON_A_PAGE)
    each = -(-len(deck.cards) // pages)
    parts = [deck.cards[start : start + each] for start in range(0, len(deck.cards), each)]
    return list(product(parts, parts))


def draw_key(pen: Pen) -> None:
    _draw_mark(pen, 0, 0, 9, wins=True)
    pen.text("row wins", 6, 0, 6.5, MUTED)
    _draw_mark(pen, 47, 0, 9, wins=False)
    pen.text("row loses", 53, 0, 6.5, MUTED)
    pen.text("blank: a tie", 96, 0, 6.5, MUTED)


def draw_grid(
    pen: Pen, deck: PrintedDeck, rows: CardSet, columns: CardSet, width: float, height: float
) -> None:
    """Rows and columns have names where there is room; the emblems serve where there is not."""
    layout = _layout(pen, deck, (*rows, *columns), len(columns), width)
    cell, left = layout.cell, width - layout.cell * len(columns)
    above = max(layout.length(pen, column.name) for column in columns)
    top = above + cell + 2
    tall = min(LARGEST_CELL, cell * 1.5, (height - top) / len(rows))
    for at, column in enumerate(columns):
        x = left + (at + 0.5) * cell
        deck.emblems[column.name].draw(pen, x, top - cell / 2 - 1, cell * 0.82)
        with pen.at(x, above, turn=-90):
            layout.draw_name(pen, column.name)
    for at, row in enumerate(rows):
        y = top + (at + 0.5) * tall
        if not at % 2:
            pen.box(0, top + at * tall, width, tall, SHADE)
        deck.emblems[row.name].draw(pen, cell / 2, y, min(cell, tall) * 0.82)
        with pen.at(cell + 1, y):
            layout.draw_name(pen, row.name)
        for place, column in enumerate(columns):
            if column.name in row.beats or column.name in row.loses_to:
                _draw_mark(pen, left + (place + 0.5) * cell, y, cell, wins=column.name in row.beats)
    for at in range(len(columns)):
        pen.box(left + at * cell, top, 0.3, tall * len(rows), RULE)


def _layout(pen: Pen, deck: PrintedDeck, cards: CardSet, columns: int, width: float) -> _Layout:
    """The largest letters in which every name is whole, or else the smallest, with names cut."""
    names = [card.name for card in cards if deck.emblems[card.name].label != card.name]
    cell = min(LARGEST_CELL, width * GRID_SHARE / (columns + 1))
    if not names or cell < SMALLEST_NAMED_CELL:
        return _Layout(min(LARGEST_CELL, width / (columns + 1)), is_whole=not names)
    room = min(width - cell * (columns + 1) - 3, width * LONGEST_NAME_SHARE)
    for size in NAME_SIZES:
        most = max(1, int(cell / (size * LEADING)))
        lines = {name: pen.wrap(name, size, room) for name in names}
        # Wrapping breaks a word only if it is too long for a line.
        cut = [n for n in names if lines[n][most:] or " ".join(lines[n]).split() != n.split()]
        if not cut:
            break
    for name in cut:
        if lines[name][most:]:
            lines[name][most - 1 :] = [pen.shortened(" ".join(lines[name][most - 1 :]), size, room)]
    return _Layout(cell, size, lines, is_whole=not cut)


def _draw_mark(pen: Pen, x: float, y: float, cell: float, *, wins: bool) -> None:
    outline, colour = (WIN, INK) if wins else (LOSS, MUTED)
    with pen.at(x, y, cell * 0.3):
        pen.stamp(("mark", wins), partial(pen.shape, outline, colour))

"""Who beats whom, as a grid: on a card where it fits, and otherwise on pages."""

from itertools import product

from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.faces import DOWN, EDGE, HEIGHT, UP, WIDTH
from balance.exports.printed.pen import CENTRE, INK, MUTED, RULE, SHADE, WHITE, Pen
from balance.model.cards import CardSet

MOST_ON_A_CARD = 20
MOST_ON_A_PAGE = 43
SMALLEST_NAME = 5.5


def fits_a_card(deck: PrintedDeck) -> bool:
    return len(deck.cards) <= MOST_ON_A_CARD


def draw_matchup_card(pen: Pen, deck: PrintedDeck) -> None:
    pen.box(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, INK, 8)
    pen.box(EDGE + 1.2, EDGE + 26, WIDTH - 2 * EDGE - 2.4, HEIGHT - 2 * EDGE - 27.2, WHITE, 7)
    pen.text("Matchups", WIDTH / 2, EDGE + 13.5, 13, WHITE, bold=True, align=CENTRE)
    with pen.at(EDGE + 5, EDGE + 33):
        draw_grid(pen, deck, deck.cards, deck.cards, WIDTH - 2 * EDGE - 10, HEIGHT - 2 * EDGE - 62)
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
    """Rows have names where there is room; the emblems serve where there is not."""
    named = [card.name for card in rows if deck.emblems[card.name].label != card.name]
    cell = min(26, width * (0.72 if named else 1) / (len(columns) + 1))
    if cell < 9:
        cell, named = width / (len(columns) + 1), []
    left = width - cell * len(columns)
    room, tall = left - cell - 3, min(26, cell * 1.5, height / (len(rows) + 1))
    widest = max((pen.width(name, 1) for name in named), default=0) or 1
    size = max(SMALLEST_NAME, min(8, room / widest - 0.01))
    for at, column in enumerate(columns):
        deck.emblems[column.name].draw(pen, left + (at + 0.5) * cell, tall / 2, cell * 0.82)
    for at, row in enumerate(rows, 1):
        y = (at + 0.5) * tall
        if at % 2:
            pen.box(0, at * tall, width, tall, SHADE)
        deck.emblems[row.name].draw(pen, cell / 2, y, cell * 0.82)
        if named:
            pen.text(pen.shortened(row.name, size, room), cell + 1, y, size)
        for place, column in enumerate(columns):
            if column.name in row.beats or column.name in row.loses_to:
                _draw_mark(pen, left + (place + 0.5) * cell, y, cell, wins=column.name in row.beats)
    for at in range(len(columns)):
        pen.box(left + at * cell, tall, 0.3, tall * len(rows), RULE)


def _draw_mark(pen: Pen, x: float, y: float, cell: float, *, wins: bool) -> None:
    def draw_once() -> None:
        pen.shape(UP if wins else DOWN, INK if wins else MUTED)
        if not wins:
            with pen.at(0, -0.22, 0.6):
                pen.shape(DOWN, WHITE)

    with pen.at(x, y, cell * 0.3):
        pen.stamp(("mark", wins), draw_once)

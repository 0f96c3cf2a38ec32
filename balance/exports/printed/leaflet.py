"""The pages that go with the cards: the box list, the rules, and a grid too large for a card."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from balance.base.words import counted
from balance.exports.printed import matchups
from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.pen import INK, MUTED, RIGHT, RULE, Pen
from balance.model.cards import Card

MARGIN, GUTTER, HEADER = 48, 26, 46
SIZE, LINE = 9.5, 13.5
MOST_LINES_A_NAME = 12


@dataclass(frozen=True)
class _Block:
    """Something drawn from its top left corner, and never split between columns."""

    height: float
    draw: Callable[[], None]


def draw_leaflet(
    pen: Pen, deck: PrintedDeck, paper: tuple[float, float], verdict: Sequence[str]
) -> None:
    width, height = paper[0] - 2 * MARGIN, paper[1] - 2 * MARGIN - HEADER
    across = (width - GUTTER) / 2
    box = f"In the box: {counted(sum(card.qty for card in deck.cards), 'card')}"
    contents = _section(pen, box, [_box_row(pen, deck, card, across) for card in deck.cards])
    if verdict:
        contents += _section(pen, "Balance", [_paragraph(pen, each, across) for each in verdict])
    rules = [
        block
        for heading, sentences in deck.rules.items()
        for block in _section(pen, heading, [_paragraph(pen, each, across) for each in sentences])
    ]
    columns = [*_columns(contents, height), *_columns(rules, height)]
    for first in range(0, len(columns), 2):
        with pen.page(*paper):
            _draw_header(pen, deck.title, width)
            for at, column in enumerate(columns[first : first + 2]):
                y: float = MARGIN + HEADER
                for block in column:
                    with pen.at(MARGIN + at * (across + GUTTER), y):
                        block.draw()
                    y += block.height
    if deck.has_matchups and not (deck.ranked or matchups.fits_a_card(deck)):
        for rows, others in matchups.blocks(deck):
            with pen.page(*paper):
                _draw_header(pen, "Matchups", width)
                with pen.at(MARGIN + width - 135, MARGIN + 14):
                    matchups.draw_key(pen)
                with pen.at(MARGIN, MARGIN + HEADER):
                    matchups.draw_grid(pen, deck, rows, others, width, height)


def _draw_header(pen: Pen, title: str, width: float) -> None:
    pen.text(title, MARGIN, MARGIN + 10, 22, bold=True)
    pen.box(MARGIN, MARGIN + 30, width, 1.5, INK)


def _columns(blocks: Sequence[_Block], height: float) -> Iterator[list[_Block]]:
    column: list[_Block] = []
    for block in blocks:
        if column and sum(each.height for each in column) + block.height > height:
            yield column
            column = []
        column.append(block)
    yield column


def _section(pen: Pen, heading: str, blocks: Sequence[_Block]) -> list[_Block]:
    """A heading stays with what follows it."""
    above = 32

    def draw() -> None:
        pen.text(heading, 0, 17, 12, bold=True)
        with pen.at(0, above):
            blocks[0].draw()

    return [_Block(above + blocks[0].height, draw), *blocks[1:]] if blocks else []


def _paragraph(pen: Pen, text: str, width: float) -> _Block:
    lines = pen.wrap(text, SIZE, width)

    def draw() -> None:
        for at, line in enumerate(lines):
            pen.text(line, 0, (at + 0.5) * LINE, SIZE)

    return _Block(len(lines) * LINE + 5, draw)


def _box_row(pen: Pen, deck: PrintedDeck, card: Card, width: float) -> _Block:
    points = "" if card.points is None else counted(card.points, "point")
    room = width - 64 - pen.width(points, SIZE)
    name = _paragraph(pen, pen.shortened(card.name, SIZE, MOST_LINES_A_NAME * room), room)

    def draw() -> None:
        deck.emblems[card.name].draw(pen, 7, LINE / 2, 13)
        with pen.at(20, 0):
            name.draw()
        pen.text(points, width - 40, LINE / 2, SIZE, MUTED, align=RIGHT)
        pen.text(f"× {card.qty}", width, LINE / 2, SIZE, bold=True, align=RIGHT)
        pen.box(0, name.height - 2.7, width, 0.4, RULE)

    return _Block(name.height, draw)

"""The pages that go with the cards: the box list, the rules, and a grid that a card cannot name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from balance.base.words import counted
from balance.exports.box import CHANGES, SET_UP
from balance.exports.printed import matchups
from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.drawing import warn_of_cut_cards
from balance.exports.printed.pen import INK, LEFT, MUTED, RIGHT, RULE, Pen
from balance.exports.printed.stat_faces import entries_of
from balance.model.cards import Card

MARGIN, GUTTER, HEADER = 48, 26, 46
SIZE, LINE = 9.5, 13.5
MOST_LINES_A_NAME = 12
MOST_LINES_A_BLOCK = 12
MOST_ABREAST = 4  # conditions in the set-up table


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
    columns = [
        *_columns(_contents(pen, deck, verdict, across), height),
        *_columns([*_set_up(pen, deck.box.set_up, across), *_rules(pen, deck, across)], height),
    ]
    for first in range(0, len(columns), 2):
        with pen.page(*paper):
            _draw_header(pen, deck.box.title, width)
            for at, column in enumerate(columns[first : first + 2]):
                y: float = MARGIN + HEADER
                for block in column:
                    with pen.at(MARGIN + at * (across + GUTTER), y):
                        block.draw()
                    y += block.height
    if deck.has_matchups and not (deck.ranked or matchups.card_names_all(pen, deck)):
        for rows, others in matchups.blocks(deck):
            with pen.page(*paper):
                _draw_header(pen, "Matchups", width)
                with pen.at(MARGIN + width - 135, MARGIN + 14):
                    matchups.draw_key(pen)
                with pen.at(MARGIN, MARGIN + HEADER):
                    matchups.draw_grid(pen, deck, rows, others, width, height)


def _contents(pen: Pen, deck: PrintedDeck, verdict: Sequence[str], width: float) -> list[_Block]:
    blocks = _prose(pen, CHANGES, deck.box.changes, width)
    sheets = dict.fromkeys(card.sheet for card in deck.cards)
    for sheet in sheets:
        cards = [card for card in deck.cards if card.sheet == sheet]
        total = counted(sum(card.qty for card in cards), "card")
        heading = f"From the sheet {sheet}: {total}" if len(sheets) > 1 else f"In the box: {total}"
        blocks += _section(
            pen, heading, [_box_row(pen, deck, each, width) for each in cards], width
        )
    return blocks + _prose(pen, "Balance", verdict, width)


def _set_up(pen: Pen, table: Sequence[Sequence[str]], width: float) -> list[_Block]:
    if not table:
        return []
    conditions = len(table[0]) - 1
    abreast = ceil(conditions / ceil(conditions / MOST_ABREAST))
    blocks = [
        _grid_row(pen, [row[0], *row[first : first + abreast]], width, bold=not at)
        for first in range(1, conditions + 1, abreast)
        for at, row in enumerate(table)
    ]
    return _section(pen, SET_UP, blocks, width)


def _grid_row(pen: Pen, cells: Sequence[str], width: float, *, bold: bool) -> _Block:
    size, first = SIZE - 1, 0.26 * width
    step = (width - first) / (len(cells) - 1)
    rooms = [first, *[step - 2] * (len(cells) - 1)]
    wrapped = [
        pen.wrap(pen.shortened(text, size, MOST_LINES_A_NAME * room), size, room, bold=bold)
        for text, room in zip(cells, rooms, strict=True)
    ]
    height = max(map(len, wrapped)) * LINE + 5

    def draw() -> None:
        for column, lines in enumerate(wrapped):
            x, align = (first + column * step, RIGHT) if column else (0, LEFT)
            for at, line in enumerate(lines):
                pen.text(line, x, (at + 0.5) * LINE, size, bold=bold, align=align)
        pen.box(0, height - 2.7, width, 0.4, INK if bold else RULE)

    return _Block(height, draw)


def _rules(pen: Pen, deck: PrintedDeck, width: float) -> list[_Block]:
    sections = list(deck.box.rules.items())
    if not deck.box.states_its_rules:
        sections.insert(0, ("Settings", [": ".join(each) for each in deck.box.settings.items()]))
    for card in warn_of_cut_cards(pen, deck, "the pages after the cards"):
        sections += [(card.name, [": ".join(each) for each in entries_of(card.stats)])]
    return [block for section in sections for block in _prose(pen, *section, width)]


def _draw_header(pen: Pen, title: str, width: float) -> None:
    pen.text(pen.shortened(title, 22, width, bold=True), MARGIN, MARGIN + 10, 22, bold=True)
    pen.box(MARGIN, MARGIN + 30, width, 1.5, INK)


def _columns(blocks: Sequence[_Block], height: float) -> Iterator[list[_Block]]:
    column: list[_Block] = []
    for block in blocks:
        if column and sum(each.height for each in column) + block.height > height:
            yield column
            column = []
        column.append(block)
    yield column


def _section(pen: Pen, heading: str, blocks: Sequence[_Block], width: float) -> list[_Block]:
    """A heading stays with what follows it."""
    above = 32

    def draw() -> None:
        pen.text(pen.shortened(heading, 12, width, bold=True), 0, 17, 12, bold=True)
        with pen.at(0, above):
            blocks[0].draw()

    return [_Block(above + blocks[0].height, draw), *blocks[1:]] if blocks else []


def _prose(pen: Pen, heading: str, texts: Sequence[str], width: float) -> list[_Block]:
    blocks = []
    for lines in (pen.paragraphs(text, SIZE, width) for text in texts):
        for start in range(0, len(lines), MOST_LINES_A_BLOCK):
            end = start + MOST_LINES_A_BLOCK
            blocks.append(_lines(pen, lines[start:end], below=0 if lines[end:] else 5))
    return _section(pen, heading, blocks, width)


def _lines(pen: Pen, lines: Sequence[str], below: float = 5) -> _Block:
    def draw() -> None:
        for at, line in enumerate(lines):
            pen.text(line, 0, (at + 0.5) * LINE, SIZE)

    return _Block(len(lines) * LINE + below, draw)


def _box_row(pen: Pen, deck: PrintedDeck, card: Card, width: float) -> _Block:
    points = "" if card.points is None else counted(card.points, "point")
    room = width - 64 - pen.width(points, SIZE)
    name = _lines(
        pen, pen.wrap(pen.shortened(card.name, SIZE, MOST_LINES_A_NAME * room), SIZE, room)
    )

    def draw() -> None:
        deck.emblems[card.key].draw(pen, 7, LINE / 2, 13)
        with pen.at(20, 0):
            name.draw()
        pen.text(points, width - 40, LINE / 2, SIZE, MUTED, align=RIGHT)
        pen.text(f"× {card.qty}", width, LINE / 2, SIZE, bold=True, align=RIGHT)
        pen.box(0, name.height - 2.7, width, 0.4, RULE)

    return _Block(name.height, draw)

"""The front and the back of a poker card, drawn from its top left corner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.emblems import LOSS, WIN, Emblem, polygon
from balance.exports.printed.pen import CENTRE, INK, LEADING, MUTED, RULE, WHITE, Pen
from balance.model.cards import Card

WIDTH, HEIGHT = 180, 252
EDGE = 7  # left white, so that a cut may wander
SPINE = 27  # the strip that shows in a fanned hand
LEFT, RIGHT, TOP, BOTTOM = EDGE + SPINE + 7, WIDTH - EDGE - 6, EDGE + 7, HEIGHT - EDGE - 5
ACROSS, MIDDLE = RIGHT - LEFT, (LEFT + RIGHT) / 2
HEADING = 19
SMALLEST = 6.0

UP = polygon((0, -0.9), (1, 0.8), (-1, 0.8))
DOWN = polygon((0, 0.9), (1, -0.8), (-1, -0.8))


@dataclass(frozen=True)
class _Entry:
    """One item of a list, placed from the list's top left corner."""

    emblem: Emblem | None
    words: str
    x: float
    y: float


@dataclass(frozen=True)
class _Lists:
    """What a card beats and what it loses to, laid out."""

    size: float
    entries: Sequence[Sequence[_Entry]]

    @property
    def heights(self) -> list[float]:
        return [HEADING + entries[-1].y + self.size for entries in self.entries]


def draw_face(pen: Pen, deck: PrintedDeck, card: Card) -> None:
    emblem = deck.emblems[card.name]
    pen.box(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, emblem.colour, 8)
    inside = EDGE + SPINE
    pen.box(inside, EDGE + 1.2, WIDTH - EDGE - 1.2 - inside, HEIGHT - 2 * EDGE - 2.4, WHITE, 7)
    _draw_spine(pen, card, emblem)
    top = TOP if emblem.label == card.name else _draw_name(pen, card.name, emblem.colour)
    bottom: float = BOTTOM
    if deck.has_matchups:
        lists = _fitted(pen, deck, card, bottom - top)
        bottom -= sum(lists.heights)
        _draw_lists(pen, lists, emblem, bottom)
    elif card.points is not None:
        bottom -= 62
        pen.text(f"{card.points:,}", MIDDLE, bottom + 22, 28, bold=True, align=CENTRE)
        pen.text("POINTS", MIDDLE, bottom + 46, 8, MUTED, bold=True, align=CENTRE)
    room = min(bottom - top - 12, 104)
    if room > 28:
        middle = (top + bottom) / 2 - 1
        if not emblem.label:
            pen.box(MIDDLE - room / 2, middle - room / 2, room, room, emblem.tint, room / 2)
        emblem.draw(pen, MIDDLE, middle, room * (0.85 if emblem.label else 0.66))


def draw_back(pen: Pen, deck: PrintedDeck) -> None:
    pen.box(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, INK, 8)
    for row in range(11):
        for column in range(8):
            if row not in (4, 5, 6):
                with pen.at(23.5 + 19 * column, 26 + 20 * row, 6):
                    pen.shape(UP if (row + column) % 2 else DOWN, MUTED)
    title = pen.shortened(deck.box.title, 16, WIDTH - 4 * EDGE, bold=True)
    pen.text(title, WIDTH / 2, HEIGHT / 2, 16, WHITE, bold=True, align=CENTRE)


def _draw_spine(pen: Pen, card: Card, emblem: Emblem) -> None:
    x, start, end = EDGE + SPINE / 2, EDGE + 32, HEIGHT - EDGE - 32
    emblem.draw(pen, x, EDGE + 16, 19, inverse=True)
    emblem.draw(pen, x, HEIGHT - EDGE - 16, 19, inverse=True)
    if emblem.label != card.name:
        size = max(7, min(12, (end - start) / (pen.width(card.name, 1, bold=True) or 1) - 0.01))
        with pen.at(x, start, turn=90):
            name = pen.shortened(card.name, size, end - start, bold=True)
            pen.text(name, 0, 0, size, WHITE, bold=True)


def _draw_name(pen: Pen, name: str, colour: str) -> float:
    """Draw a name as large as fits, in whole words if it can be. Returns the y below it."""
    room = 44
    widest = max(pen.width(word, 1, bold=True) for word in name.split())
    on_one_line = ACROSS / (pen.width(name, 1, bold=True) or 1) - 0.01
    largest = min(20, on_one_line) if on_one_line > 14 else 16
    for size in (largest, 14, 12, 10, 9, 8, 7, SMALLEST):
        lines = pen.wrap(name, size, ACROSS, bold=True)
        if len(lines) * size * LEADING <= room and (widest * size <= ACROSS or size <= 10):
            break
    else:
        most = int(room / (size * LEADING))
        lines = [*lines[: most - 1], pen.shortened(f"{lines[most - 1]} …", size, ACROSS, bold=True)]
    for at, line in enumerate(lines):
        y = TOP + (at + 0.5) * size * LEADING
        pen.text(line, MIDDLE, y, size, colour, bold=True, align=CENTRE)
    return TOP + len(lines) * size * LEADING + 2


def _fitted(pen: Pen, deck: PrintedDeck, card: Card, room: float) -> _Lists:
    """The plainest layout that leaves room for a picture, or else the plainest that fits."""
    for lists in _layouts(pen, deck, card):
        if sum(lists.heights) <= room - (52 if lists.size > 8 else 0):
            break
    return lists


def _layouts(pen: Pen, deck: PrintedDeck, card: Card) -> Iterator[_Lists]:
    """Emblems with names; then names alone; then what the box list gives the key to."""
    sides = (card.beats, card.loses_to)

    def in_words(names: Sequence[str]) -> list[tuple[Emblem | None, str]]:
        return [(None, name if name == names[-1] else f"{name},") for name in names]

    def with_emblems(names: Sequence[str]) -> list[tuple[Emblem | None, str]]:
        if deck.ranked and len(names) > 2:
            return [(None, names[0]), (None, "to"), (None, names[-1])]
        if any(deck.emblems[name].label == name for name in names):
            return in_words(names)
        return [(deck.emblems[name], name) for name in names]

    def by_key(names: Sequence[str]) -> list[tuple[Emblem | None, str]]:
        emblems = [deck.emblems[name] for name in names]
        return [(None, each.label) if each.label else (each, "") for each in emblems]

    for listing, sizes in (
        (with_emblems, (11, 10, 9, 8, 7)),
        (in_words, (7, SMALLEST)),
        (by_key, (11, 9, 8, 7, SMALLEST, 5)),
    ):
        for size in sizes:
            entries = [_flowed(pen, listing(names) or [(None, "nothing")], size) for names in sides]
            yield _Lists(size, entries)


def _flowed(pen: Pen, items: Sequence[tuple[Emblem | None, str]], size: float) -> list[_Entry]:
    """Left to right, then down. Only a name too long for a line is broken."""
    entries: list[_Entry] = []
    x, y = 0.0, size / 2
    for emblem, words in items:
        indent = _indent(emblem, size)
        step = size * (1.5 if emblem else LEADING)
        width = indent + pen.width(words, size)
        if x and x + width > ACROSS:
            x, y = 0, y + step
        first, *rest = pen.wrap(words, size, ACROSS - indent)
        entries.append(_Entry(emblem, first, x, y))
        for line in rest:
            y += size * LEADING
            entries.append(_Entry(None, line, indent, y))
        x += width + size * (0.8 if emblem and words else 0.4)
    return entries


def _indent(emblem: Emblem | None, size: float) -> float:
    return size * 1.5 if emblem else 0


def _draw_lists(pen: Pen, lists: _Lists, emblem: Emblem, y: float) -> None:
    size, sides = lists.size, (("BEATS", WIN, emblem.colour), ("LOSES TO", LOSS, MUTED))
    for (heading, mark, colour), entries, height in zip(
        sides, lists.entries, lists.heights, strict=True
    ):
        with pen.at(LEFT + 3.5, y + 7, 3.5):
            pen.shape(mark, colour)
        pen.text(heading, LEFT + 10, y + 7, 7, colour, bold=True)
        after = LEFT + 14 + pen.width(heading, 7, bold=True)
        pen.box(after, y + 6.75, RIGHT - after, 0.5, RULE)
        for entry in entries:
            x, middle = LEFT + entry.x, y + 15 + entry.y
            if entry.emblem:
                entry.emblem.draw(pen, x + size * 0.6, middle, size * 1.2)
            pen.text(entry.words, x + _indent(entry.emblem, size), middle, size)
        y += height

"""A design as a page for a rule book."""

import re
from collections.abc import Iterable, Sequence

from balance.base.words import printable
from balance.exports.box import CHANGES, SET_UP, Box
from balance.model.cards import CardSet

# Inline markup, table bars, HTML and maths; then what would open a list at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+]|(?:(?<=^\d)|(?<=^\d\d))[.)](?!\d)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_SPACES = str.maketrans("\n\r\t", "   ")


def design_markdown(box: Box, verdict: Sequence[str] = ()) -> str:
    cards = box.cards
    blocks = [f"# {_escaped(box.title)}", _escaped(" ".join(verdict))]
    if box.changes:
        blocks += [f"## {CHANGES}", _bullets(box.changes)]
    if cards:
        blocks += ["## In the box", f"{sum(card.qty for card in cards)} cards."]
    sheets = dict.fromkeys(card.sheet for card in cards)
    for sheet in sheets:
        blocks += [f"### {_escaped(sheet)}"] if sheet and len(sheets) > 1 else []
        blocks += [_contents([card for card in cards if card.sheet == sheet])]
    if any(card.beats for card in cards):
        blocks += ["## Matchups", _matchups(cards), "Any other pair of cards is a tie."]
    if box.set_up:
        blocks += [f"## {SET_UP}", _table(list(map(_escaped, box.set_up[0])), box.set_up[1:])]
    for heading, sentences in box.rules.items():
        blocks += [f"## {_escaped(heading)}", _bullets(sentences)]
    blocks += ["## Settings", _table(["Setting", "Value"], box.settings.items())]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _contents(cards: CardSet) -> str:
    if any(card.points is not None for card in cards):
        rows = ([card.name, str(card.qty), str(card.points or "–")] for card in cards)
        return _table(["Card", "Copies", "Points"], rows)
    rows = ([c.name, str(c.qty), *(stat.text for stat in c.stats)] for c in cards)
    return _table(["Card", "Copies", *(_escaped(stat.heading) for stat in cards[0].stats)], rows)


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_escaped(sentence)}" for sentence in sentences)


def _matchups(cards: CardSet) -> str:
    rows = (
        [card.name, ", ".join(card.beats) or "–", ", ".join(card.loses_to) or "–"] for card in cards
    )
    return _table(["Card", "Beats", "Loses to"], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_escaped(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text.translate(_SPACES))).translate(_ENTITIES)

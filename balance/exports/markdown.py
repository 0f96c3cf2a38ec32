"""A design as a page for a rule book."""

import json
import re
from collections.abc import Iterable, Sequence

from balance.experiment.model import Experiment
from balance.experiment.paths import portable_design
from balance.exports.data import cards_of, rules_of
from balance.model.cards import CardSet

# Inline markup, table bars, HTML and maths; then what would open a list at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": " ", "\r": " "})


def design_markdown(experiment: Experiment) -> str:
    cards = cards_of(experiment)
    blocks = [f"# {_escaped(experiment.game.info.title)}"]
    if cards:
        total = sum(card.qty for card in cards)
        blocks += ["## In the box", f"{total} cards.", _box(cards)]
    if any(card.beats for card in cards):
        blocks += ["## Matchups", _matchups(cards), "Any other pair of cards is a tie."]
    for heading, sentences in rules_of(experiment).items():
        blocks += [f"## {_escaped(heading)}", _bullets(sentences)]
    blocks += ["## Settings", _settings(experiment)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _box(cards: CardSet) -> str:
    if all(card.points is None for card in cards):
        return _table(["Card", "Copies"], ([card.name, str(card.qty)] for card in cards))
    rows = ([card.name, str(card.qty), str(card.points or "–")] for card in cards)
    return _table(["Card", "Copies", "Points"], rows)


def _settings(experiment: Experiment) -> str:
    cards = cards_of(experiment)
    settings = (
        [key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)]
        for key, value in portable_design(experiment.game, experiment.design).items()
        if not (cards and isinstance(value, dict))  # the tables above already show those
    )
    return _table(["Setting", "Value"], settings)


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
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)

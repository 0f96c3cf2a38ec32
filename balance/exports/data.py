"""A design for other programs to read."""

import json
from collections.abc import Sequence

from balance.base.errors import InputError
from balance.base.validation import check_name, shown
from balance.experiment.model import Experiment
from balance.experiment.paths import portable_design
from balance.exports.cards import boxed_cards, required
from balance.model.cards import Card
from balance.runs.spreadsheets import csv_text

JSON_FORMAT = 1


def design_json(experiment: Experiment, verdict: Sequence[str] = ()) -> str:
    document = {
        "format": JSON_FORMAT,
        "game": experiment.game.info.name,
        "design": portable_design(experiment.game, experiment.design),
        "cards": list(map(_entry, boxed_cards(experiment))),
        **({"verdict": " ".join(verdict)} if verdict else {}),
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def deck_csv(experiment: Experiment, qty_column: str, *, guard: bool) -> str:
    cards = required(boxed_cards(experiment), experiment)
    if any(card.points for card in cards):
        columns = ["points"]
        details: list[list[object]] = [[card.points] for card in cards]
    else:
        columns = ["beats", "loses_to"]
        details = [[";".join(card.beats), ";".join(card.loses_to)] for card in cards]
    check_name(qty_column, "column", "--qty-column")
    if qty_column.strip().casefold() in ("name", *columns):
        raise InputError(f"another column is called {shown(qty_column)}.", "--qty-column")
    rows = ([card.name, card.qty, *rest] for card, rest in zip(cards, details, strict=True))
    return csv_text([["name", qty_column, *columns], *rows], guard=guard)


def _entry(card: Card) -> dict[str, object]:
    entry: dict[str, object] = {"name": card.name, "qty": card.qty}
    if card.sheet:
        return entry | {
            "sheet": card.sheet,
            "stats": {each.heading: each.value for each in card.stats},
        }
    points = {} if card.points is None else {"points": card.points}
    return entry | {"beats": card.beats, "loses_to": card.loses_to} | points

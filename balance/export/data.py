"""A design for other programs to read."""

import json
from dataclasses import asdict

from balance.core.cards import CardSet, HasCards
from balance.core.errors import InputError
from balance.experiment.model import Experiment
from balance.runs.spreadsheet import csv_text

JSON_FORMAT = 1


def cards_of(experiment: Experiment) -> CardSet:
    """The cards in the box; none for a game that does not list them."""
    game = experiment.game
    return game.cards(experiment.design) if isinstance(game, HasCards) else ()


def design_json(experiment: Experiment) -> str:
    document = {
        "format": JSON_FORMAT,
        "game": experiment.game.info.name,
        "design": experiment.game.dump(experiment.design),
        "cards": [
            {key: value for key, value in asdict(card).items() if value is not None}
            for card in cards_of(experiment)
        ],
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def deck_csv(experiment: Experiment) -> str:
    cards = cards_of(experiment)
    if not cards:
        title = experiment.game.info.title
        raise InputError(f"{title} has no cards to list. Export it as toml, json or md.")
    if any(card.points for card in cards):
        scored = ([card.name, card.qty, card.points or ""] for card in cards)
        return csv_text([["name", "qty", "points"], *scored])
    rows = ([card.name, card.qty, ";".join(card.beats), ";".join(card.loses_to)] for card in cards)
    return csv_text([["name", "qty", "beats", "loses_to"], *rows])

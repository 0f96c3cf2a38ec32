"""A design for other programs to read."""

import json
from dataclasses import asdict

from balance.base.errors import InputError
from balance.base.validation import check_name, shown
from balance.experiment.model import Experiment
from balance.experiment.paths import portable_design
from balance.model.cards import CardSet, HasCards, HasRuleSheet, RuleSheet
from balance.runs.spreadsheets import csv_text

JSON_FORMAT = 1


def cards_of(experiment: Experiment) -> CardSet:
    """The cards in the box; none for a game that does not list them."""
    game = experiment.game
    return game.cards(experiment.design) if isinstance(game, HasCards) else ()


def required_cards(experiment: Experiment) -> CardSet:
    if cards := cards_of(experiment):
        return cards
    title = experiment.game.info.title
    raise InputError(f"{title} has no cards to list. Export it as toml, json or md.")


def rules_of(experiment: Experiment) -> RuleSheet:
    game, design = experiment.game, experiment.design
    if isinstance(game, HasRuleSheet):
        return game.rule_sheet(design)
    return {"Rules in force": game.assumptions(design)}


def design_json(experiment: Experiment) -> str:
    document = {
        "format": JSON_FORMAT,
        "game": experiment.game.info.name,
        "design": portable_design(experiment.game, experiment.design),
        "cards": [
            {key: value for key, value in asdict(card).items() if value is not None}
            for card in cards_of(experiment)
        ],
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def deck_csv(experiment: Experiment, qty_column: str) -> str:
    cards = required_cards(experiment)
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
    return csv_text([["name", qty_column, *columns], *rows])

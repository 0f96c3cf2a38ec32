"""The cards that a design needs, whether its game lists them or a designer's sheets do."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.base.errors import InputError, unknown
from balance.experiment.model import Experiment
from balance.model.cards import Card, CardSet, CardStat
from balance.model.game import Game
from balance.sheets.cards.sheet import TunedSheet, is_picture


def cards_of(game: Game[Any], design: Any) -> CardSet:
    """Empty for a game that does not list them."""
    if cards := game.cards(design):
        return cards
    return [card for each in game.sheets(design).items() for card in _rows(*each) if card.qty]


def boxed_cards(experiment: Experiment) -> CardSet:
    """Enough of each to play under any condition of `[across]`."""
    decks = [cards_of(experiment.game, design) for design in designs_of(experiment)]
    found: dict[str, Card] = {}
    for card in (card for deck in sorted(decks, key=len, reverse=True) for card in deck):
        first = found.setdefault(card.key, card)
        found[card.key] = replace(first, qty=max(first.qty, card.qty))
    return list(found.values())


def designs_of(experiment: Experiment) -> Sequence[Any]:
    return experiment.across.designs(experiment.game, experiment.design)


def required(cards: CardSet, experiment: Experiment) -> CardSet:
    if cards:
        return cards
    title = experiment.game.info.title
    raise InputError(f"{title} has no cards to list. Export it as toml, json or md.")


def required_sheets(
    experiment: Experiment, named: str | None, option: str
) -> Mapping[str, TunedSheet]:
    """All of them, for an `option` that needs some. One that is `named` must be among them."""
    sheets = experiment.game.sheets(experiment.design)
    if not sheets:
        raise InputError(f"{experiment.game.info.title} has no sheets of cards", option)
    if named is not None and named not in sheets:
        raise unknown("sheet", named, sheets, "--sheet")
    return sheets


def narrowed(experiment: Experiment, sheet: str | None, omitted: Sequence[str]) -> CardSet:
    """The box as `--sheet` and `--omit` leave it, and with no paths of pictures."""
    sheets: Mapping[str, TunedSheet] = {}
    if omitted or sheet is not None:
        sheets = required_sheets(experiment, sheet, "--omit" if omitted else "--sheet")
    headings = {
        spelling.casefold(): heading
        for each in sheets.values()
        for attribute, heading in each.sheet.headings.items()
        for spelling in (attribute, heading)
    }
    for name in omitted:
        if name.casefold() not in headings:
            raise unknown("column", name, dict.fromkeys(headings.values()), "--omit")
    unwanted = {headings[name.casefold()].casefold() for name in omitted}
    cards = [card for card in boxed_cards(experiment) if sheet in (None, card.sheet)]
    filled = [(c.sheet, s.heading, is_picture(s.value)) for c in cards for s in c.stats if s.text]
    pictures = {each[:2] for each in filled if each[2]} - {e[:2] for e in filled if not e[2]}

    def printed(card: Card) -> Iterator[CardStat]:
        for stat in card.stats:
            if (
                stat.heading.casefold() not in unwanted
                and (card.sheet, stat.heading) not in pictures
            ):
                yield replace(stat, value=None, text="") if is_picture(stat.value) else stat

    return [replace(card, stats=tuple(printed(card))) for card in cards]


def _rows(name: str, tuned: TunedSheet) -> Iterator[Card]:
    headings, quantity = tuned.sheet.headings, tuned.sheet.quantity_attribute
    for row in tuned.sheet.rows:
        stats = (
            CardStat(headings[each], stat, tuned.text(row, each))
            for each, stat in tuned.row(row).items()
            if each != quantity
        )
        yield Card(row, max(0, tuned.quantity(row)), sheet=name, stats=tuple(stats))

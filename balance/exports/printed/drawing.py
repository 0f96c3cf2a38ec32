"""Either kind of card, for the formats that draw both."""

import logging

from balance.base.words import some_and_others
from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.faces import draw_face
from balance.exports.printed.pen import Pen
from balance.exports.printed.stat_faces import draw_stat_face, is_cut_short
from balance.model.cards import Card, CardSet

MOST_NAMED = 5


def draw_card(pen: Pen, deck: PrintedDeck, card: Card) -> None:
    (draw_stat_face if card.sheet else draw_face)(pen, deck, card)


def warn_of_cut_cards(pen: Pen, deck: PrintedDeck, place: str) -> CardSet:
    """Returns the cards with more text than fits, whose whole text is to go in `place`."""
    cut = [card for card in deck.box.faces if is_cut_short(pen, deck, card)]
    if cut:
        logging.getLogger("balance").warning(
            "the text of %s is too long for a card, so the whole of it is in %s. "
            "--omit COLUMN leaves a column out.",
            some_and_others([card.name for card in cut], MOST_NAMED),
            place,
        )
    return cut

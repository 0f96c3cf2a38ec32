"""Everything that is printed about a design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from balance.experiment.model import Experiment
from balance.exports.data import required_cards, rules_of
from balance.exports.printed.emblems import MOST_SHAPES, Emblem, shapes, tiles
from balance.exports.printed.lettering import BOLD, Lettering
from balance.model.cards import CardSet, RuleSheet

LONGEST_RANK = 3


@dataclass(frozen=True)
class PrintedDeck:
    title: str
    cards: CardSet
    emblems: Mapping[str, Emblem]
    rules: RuleSheet
    ranked: bool  # each card beats exactly those before it
    lettering: Lettering

    @property
    def has_matchups(self) -> bool:
        return any(card.beats for card in self.cards)


def deck_of(experiment: Experiment, fonts: Sequence[Path]) -> PrintedDeck:
    cards = required_cards(experiment)
    names = [card.name for card in cards]
    lettering = Lettering(fonts)
    for name in names:
        lettering.line(name, BOLD)  # a missing letter is reported with its whole name
    ranked = all(card.beats == tuple(names[:at]) for at, card in enumerate(cards))
    if ranked and all(name.isalnum() and len(name) <= LONGEST_RANK for name in names):
        emblems = tiles(names)
    elif len(names) > MOST_SHAPES:
        emblems = tiles([str(at + 1) for at in range(len(names))])
    else:
        emblems = shapes(names)
    by_name = dict(zip(names, emblems, strict=True))
    return PrintedDeck(
        experiment.game.info.title, cards, by_name, rules_of(experiment), ranked, lettering
    )

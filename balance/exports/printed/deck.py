"""A box made ready to draw: an emblem for each card, and a font for every letter."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from balance.base.errors import InputError
from balance.exports.box import Box
from balance.exports.printed.emblems import MOST_SHAPES, Emblem, shapes, tiles
from balance.exports.printed.lettering import Lettering
from balance.model.cards import Card, CardSet

LONGEST_RANK, LONGEST_STAT = 3, 6
MOST_CARDS = 10_000
KIND_HEADINGS = (
    "type",
    "kind",
    "suit",
    "color",
    "colour",
    "faction",
    "element",
    "class",
    "category",
)


@dataclass(frozen=True)
class PrintedDeck:
    box: Box
    emblems: Mapping[str, Emblem]  # by each card's key
    ranked: bool  # each card beats exactly those before it
    prose: Collection[tuple[str | None, str]]  # the sheet and heading of each column of text
    lettering: Lettering

    @property
    def cards(self) -> CardSet:
        return self.box.cards

    @property
    def has_matchups(self) -> bool:
        return any(card.beats for card in self.cards)


def deck_of(box: Box, fonts: Sequence[Path]) -> PrintedDeck:
    if (total := sum(card.qty for card in box.faces)) > MOST_CARDS:
        raise InputError(f"at most {MOST_CARDS:,} cards can be printed, and this is {total:,}.")
    lettering = Lettering(fonts)
    for card in box.cards:
        lettering.check(card.name)
    for card in box.faces:
        _check_stats(card, lettering)
    prose = {
        (card.sheet, stat.heading)
        for card in box.cards
        for stat in card.stats
        if isinstance(stat.value, str) and (len(stat.text) > LONGEST_STAT or "\n" in stat.text)
    }
    # New cards match those that are owned already.
    every, ranked = {card.key: card for card in (*box.owned, *box.cards)}, _is_ranked(box.cards)
    emblems = dict(zip(every, _emblems(list(every.values()), ranked=ranked), strict=True))
    return PrintedDeck(box, emblems, ranked, prose, lettering)


def _check_stats(card: Card, lettering: Lettering) -> None:
    for stat in card.stats:
        try:
            for text in (stat.heading, stat.text) if stat.text else ():
                lettering.check(text)
        except InputError as error:
            problem = f"{error.problem}. Or leave that column out, with --omit"
            raise InputError(problem, f"{card.name}, {stat.heading}") from None


def _is_ranked(cards: CardSet) -> bool:
    names = [card.name for card in cards]
    return all(not c.sheet and c.beats == tuple(names[:at]) for at, c in enumerate(cards))


def _emblems(cards: CardSet, *, ranked: bool) -> list[Emblem]:
    ranks = [card.rank or (card.name if ranked else "") for card in cards]
    if all(rank.isalnum() and len(rank) <= LONGEST_RANK for rank in ranks):
        return tiles(ranks)
    if len(cards) > MOST_SHAPES and not cards[0].sheet:
        return tiles([str(at + 1) for at in range(len(cards))])
    # Cards of one kind share a shape. On a sheet's card a number would pass for a stat.
    kinds = [_kind(card) or card.name for card in cards]
    distinct = list(dict.fromkeys(kinds))
    by_kind = dict(zip(distinct, cycle(shapes(distinct[:MOST_SHAPES]))))
    return [by_kind[kind] for kind in kinds]


def _kind(card: Card) -> str:
    stats = {
        each.heading.casefold(): each.text for each in card.stats if isinstance(each.value, str)
    }
    return next((stats[each] for each in KIND_HEADINGS if each in stats), "")

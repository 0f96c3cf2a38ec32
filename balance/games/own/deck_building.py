"""Building legal decks from a pool. All of this runs in workers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from balance.base.errors import InputError, UnplayableError
from balance.base.validation import shown
from balance.games.own.file.decks import Constructed
from balance.table.rows import Row

Cards = Sequence[int]  # a deck, as the place in the pool of each copy
GUEST = "guest"  # the name of any deck that the sheet does not list
SWAP_ROUNDS = 2


class DeckRow(Row):
    """A deck as a faction."""

    @classmethod
    def of(cls, name: str, cards: Iterable[Row]) -> "DeckRow":
        return cls(name, {"cards": tuple(cards)})  # type: ignore[dict-item]

    @property
    def cards(self) -> list[Row]:
        """A list of its own for each caller, since rules may well shuffle it."""
        return list(vars(self)["cards"])


class IllegalDeckError(UnplayableError):
    """A listed deck fails `legal`, perhaps only at this design's costs."""

    def as_bad_input(self) -> InputError:
        return InputError(*self.args)

    def __str__(self) -> str:
        return str(self.as_bad_input())


class Builder:
    def __init__(
        self, decks: Constructed, pool: Mapping[str, Row], legal: Callable[[list[Row]], Any] | None
    ) -> None:
        self.decks, self._rows, self._legal = decks, list(pool.values()), legal
        places = {name: at for at, name in enumerate(decks.cards)}
        self.listed = {
            name: [places[card] for card in Counter(deck.copies).elements()]
            for name, deck in decks.lists.decks.items()
        }

    def row(self, cards: Cards, name: str = GUEST) -> DeckRow:
        return DeckRow.of(name, map(self._rows.__getitem__, cards))

    def check_listed(self) -> None:
        for name, cards in self.listed.items():
            if not self._allows(cards):
                problem = f"{shown(name)} is refused by your function legal"
                raise IllegalDeckError(problem, self.decks.lists.decks[name].place, self.decks.file)

    def random(self, rng: Random) -> Cards:
        """A deck of full sets, as far as that is legal."""
        decks = self.decks
        count = len(decks.cards) if self._legal else -(-decks.size // decks.full_set)
        cards = rng.sample(range(len(decks.cards)), count)
        return self.best([card for card in cards for _ in range(decks.full_set)], rng)

    def best(self, wishes: Cards, rng: Random) -> Cards:
        """A legal deck with as many as it can of the copies that are wished for first."""
        size = self.decks.size
        if len(wishes) >= size and self._allows(wishes[:size]):
            return wishes[:size]
        for deck in self._grown(wishes):
            if len(deck) == size and self._allows(deck):
                return deck
        return self._swapped(rng.choice(list(self.listed.values())), wishes)

    def _allows(self, cards: Cards) -> bool:
        return not self._legal or bool(self._legal([self._rows[at] for at in cards]))

    def _grown(self, wishes: Cards) -> Iterator[Cards]:
        """Decks of each wish that leaves the part built so far legal.

        A part is judged as it is, and then as repeated to full size, which suits a budget.
        """
        size = self.decks.size
        for times in 1, size:
            deck: list[int] = []
            with suppress(Exception):  # `legal` need only make sense of a whole deck
                for card in wishes:
                    if len(deck) < size and self._allows(([*deck, card] * times)[:size]):
                        deck.append(card)
            yield deck

    def _swapped(self, start: Cards, wishes: Cards) -> Cards:
        """A legal deck, after each swap of a copy for a better one that keeps it legal."""
        ranks, seen = dict[tuple[int, int], int](), Counter[int]()
        for card in wishes:
            seen[card] += 1
            ranks[card, seen[card]] = len(ranks)
        held = Counter(start)
        for (card, copy), rank in [*ranks.items()][: 3 * len(start)] * SWAP_ROUNDS:
            worse = sorted((ranks.get(each, len(ranks)), each[0]) for each in held.items())
            for other_rank, other in reversed(worse) if held[card] == copy - 1 else ():
                swapped = held - Counter([other]) + Counter([card])
                if other_rank > rank and other != card and self._allows([*swapped.elements()]):
                    held = swapped
                    break
        return [*held.elements()]

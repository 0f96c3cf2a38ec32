"""A deck: cards in a known order on top, shuffled ones in the middle, and known ones under."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from balance.base.errors import RulesError, unknown
from balance.base.validation import shown
from balance.base.words import counted
from balance.table.calls import BURN, DRAW, TURN_UP, Call, is_count, listed_cards, misuse

Seats = tuple[int, ...] | None  # those who see something; None is everyone


class _Dealing(Protocol):
    """What a deck needs of its table."""

    _players: dict[int, Any]

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any: ...

    def _shown(
        self, call: Call, seat: int | None, value: Any, to: Seats, cards: Any = None
    ) -> None: ...

    def _peeked(self, seat: int, cards: list[Any]) -> None: ...

    def _check_seat(self, seat: object) -> None: ...


class Deck:
    # Most decks never have a card placed, and are made often.
    _top: tuple[Any, ...] = ()
    _under: tuple[Any, ...] = ()
    _placed = 0

    def __init__(self, table: _Dealing, cards: Iterable[Any]) -> None:
        if type(cards) is not list:
            _check_cards(cards)
        self._table, self._cards = table, list(cards)

    def __len__(self) -> int:
        return len(self._cards) + self._placed

    def draw(self, seat: int, n: int | None = None) -> Any:
        if type(seat) is not int or seat not in self._table._players:
            self._check_seat(DRAW, seat)
        if n is None and self._cards and not self._placed:
            return self._table._dealt(DRAW, seat, self._cards, (seat,))
        return self._taken(DRAW, seat, n, (seat,))

    def peek(self, seat: int, n: int | None = None) -> Any:
        self._check_seat(Call.PEEK, seat)
        seen = self._taken(Call.PEEK, seat, n, (seat,))
        cards = [seen] if n is None else seen
        self._place((*cards, *self._top), self._under)
        self._table._peeked(seat, cards)
        return seen

    def turn_up(self, n: int | None = None) -> Any:
        if n is None and self._cards and not self._placed:
            return self._table._dealt(TURN_UP, None, self._cards, None)
        return self._taken(TURN_UP, None, n, None)

    def burn(self, n: int | None = None) -> Any:
        return self._taken(BURN, None, n, ())

    def put_on_top(self, cards: Iterable[Any]) -> None:
        self._place((*self._put(Call.PUT_ON_TOP, cards), *self._top), self._under)

    def put_under(self, cards: Iterable[Any]) -> None:
        self._place(self._top, (*self._under, *self._put(Call.PUT_UNDER, cards)))

    def shuffle_in(self, cards: Iterable[Any]) -> None:
        # A new list, by which a replay knows that this is another deal.
        self._cards = [*self._top, *self._cards, *self._under, *self._put(Call.SHUFFLE_IN, cards)]
        self._place((), ())

    def _taken(self, call: Call, seat: int | None, n: int | None, to: Seats) -> Any:
        """The top card, or a list of the top `n`."""
        if n is not None and not is_count(n):
            raise misuse(call, f"the number of cards is a whole number from 0, not {shown(n)}")
        if (1 if n is None else n) > len(self):
            has = f"has only {counted(len(self), 'card')}, not {n:,}" if self else "is empty"
            test = "if deck:" if n is None else f"if len(deck) >= {n}:"
            raise RulesError(
                f"this deck {has}. Test `{test}` first, and end the game or put the discards back "
                "with deck.shuffle_in(…)"
            )
        if n is None:
            return self._next(call, seat, to)
        return [self._next(call, seat, to) for _ in range(n)]

    def _next(self, call: Call, seat: int | None, to: Seats) -> Any:
        if self._cards and not self._top:
            return self._table._dealt(call, seat, self._cards, to)
        card = (self._top or self._under)[0]
        self._place(self._top[1:], self._under if self._top else self._under[1:])
        self._table._shown(call, seat, card, to)
        return card

    def _put(self, call: Call, cards: Iterable[Any]) -> list[Any]:
        listed = listed_cards(call, cards)
        self._table._shown(call, None, len(listed), None, listed)
        return listed

    def _place(self, top: tuple[Any, ...], under: tuple[Any, ...]) -> None:
        self._top, self._under, self._placed = top, under, len(top) + len(under)

    def _check_seat(self, call: Call, seat: object) -> None:
        if isinstance(seat, Iterable) and not isinstance(seat, str):
            raise misuse(call, f"{call} is for one seat at a time, not {seat!r}")
        self._table._check_seat(seat)

    def _instead_of(self, name: str) -> str:
        calls = (each for each in vars(Deck) if not each.startswith("_"))
        return unknown("call of a deck", name, calls).problem


def _check_cards(cards: object) -> None:
    needs = 'a deck needs a list with each card in it, such as ["Ace"] * 4'
    if isinstance(cards, Mapping):
        raise RulesError(f"{needs}, not a dict. For one of each key, or each row, use list(…)")
    if not isinstance(cards, Iterable):
        raise RulesError(f"{needs}, not {shown(cards)}")

"""The `table` that a designer's rules call for every choice and all chance. Seats count from 1."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from random import Random
from typing import Any, NoReturn, Protocol, TypeAlias

from balance.base.errors import RulesError
from balance.base.validation import shown

MOST_CHOICES = 10_000  # in one game, which is then unfinished

Option: TypeAlias = Any  # hashable
View: TypeAlias = Mapping[str, Any]
Audience: TypeAlias = int | Iterable[int] | None  # None is everyone


class TooLong(BaseException):
    """It ends a game from inside the rules, so their own `except Exception` must not catch it."""


class Player(Protocol):
    """One seat, for one game. It is not asked when there is only one option."""

    def choose(self, options: Sequence[Option], view: View) -> Option: ...


class Rules(Protocol):
    """One design's rules, with its settings in place."""

    @property
    def seats(self) -> int: ...

    def winners(self, table: Any) -> Collection[int]:
        """Play a game at anything that has a table's methods. A draw, or `TooLong`, has none."""


def payoff(winners: Collection[int], seat: int, seats: int) -> float:
    """What players strive for. A game that nobody wins is better than a loss."""
    return float(seat in winners) if winners else 1 / max(seats, 2)


class _NoFactions(dict[int, Any]):
    def __missing__(self, seat: int) -> NoReturn:
        raise RulesError('this game has no factions. Name their sheet, as in FACTIONS = "heroes"')


class Table:
    """Chance has a generator of its own, so that what is dealt never depends on who plays."""

    factions: Mapping[int, Any] = _NoFactions()

    def __init__(self, players: Sequence[Player], chance: Random) -> None:
        self._players = dict(enumerate(players, 1))
        self._random = chance.random
        self._choices = 0

    def choose(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._chosen(seat, options, view)

    def choose_secretly(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._chosen(seat, options, view)

    def roll(self, sides: int, to: Audience = None) -> int:
        if type(sides) is not int or sides < 1:
            sides = _sides(sides)
        if to is not None:
            self._audience(to)
        return 1 + int(self._random() * sides)

    def chance(self, p: float, to: Audience = None) -> bool:
        if not isinstance(p, float | int | Real) or not 0 <= p <= 1:
            raise RulesError(f"a chance is a number from 0 to 1, such as 0.25, not {shown(p)}")
        if to is not None:
            self._audience(to)
        return bool(self._random() < p)

    def deck(self, cards: Iterable[Any]) -> "Deck":
        return Deck(self, cards)

    def show(self, value: Any, to: Audience = None) -> Any:
        if to is not None:
            self._audience(to)
        return value

    def _chosen(self, seat: int, options: Any, view: View) -> Option:
        if type(options) is not list:
            options = listed_options(options)
        try:
            player = self._players[seat]
            hash(tuple(options))
        except (KeyError, TypeError):
            self._check_seat(seat)
            raise _unhashable(options) from None
        self._choices += 1
        if self._choices > MOST_CHOICES:
            raise TooLong
        if len(options) > 1:
            return player.choose(options, view)
        if options:
            return options[0]
        raise RulesError(
            f'seat {seat} has no options. Skip its turn, or always offer one such as "pass"'
        )

    def _dealt(self, cards: list[Any], seat: int | None, to: Audience) -> Any:
        """A deck is shuffled as it is dealt, since most games never reach the bottom."""
        if not cards:
            raise RulesError(
                "this deck is empty. Test `if deck:` first, and end the game or shuffle the "
                "discards into a new table.deck(…)"
            )
        at = int(self._random() * len(cards))
        cards[at], cards[-1] = cards[-1], cards[at]
        return cards.pop()

    def _audience(self, to: Audience) -> tuple[int, ...] | None:
        if to is None:
            return None
        seats: tuple[Any, ...] = tuple(to) if isinstance(to, Iterable) else (to,)
        for seat in seats:
            self._check_seat(seat)
        return seats

    def _check_seat(self, seat: object) -> None:
        if not isinstance(seat, Hashable) or seat not in self._players:
            last = len(self._players)
            seats = f"Seats count from 1 to {last}" if last > 1 else "The only seat is 1"
            raise RulesError(f"there is no seat {shown(seat)}. {seats}")


class Deck:
    def __init__(self, table: Table, cards: Iterable[Any]) -> None:
        if isinstance(cards, Mapping) or not isinstance(cards, Iterable):
            raise RulesError(
                f'a deck needs a list with each card in it, such as ["Ace"] * 4, not {shown(cards)}'
            )
        self._table, self._cards = table, list(cards)

    def __len__(self) -> int:
        return len(self._cards)

    def draw(self, seat: int) -> Any:
        if type(seat) is not int or seat not in self._table._players:
            self._table._check_seat(seat)
        return self._table._dealt(self._cards, seat, seat)

    def turn_up(self) -> Any:
        return self._table._dealt(self._cards, None, None)

    def burn(self) -> Any:
        return self._table._dealt(self._cards, None, ())


def choices_made(table: Table) -> int:
    """No method of the table, whose methods are what designers may call."""
    return table._choices


def _sides(sides: object) -> int:
    if not isinstance(sides, Integral) or int(sides) < 1:
        raise RulesError(f"a die needs a whole number of sides, from 1, not {shown(sides)}")
    return int(sides)


def listed_options(options: object) -> list[Option]:
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise RulesError(f'options are a list, such as ["roll", "hold"], not {shown(options)}')
    return list(options)


def _unhashable(options: Sequence[Option]) -> RulesError:
    for option in options:
        try:
            hash(option)
        except TypeError:
            break
    return RulesError(
        f"an option must be hashable, and this {type(option).__name__} is not. Offer text, "
        "numbers or tuples of those"
    )

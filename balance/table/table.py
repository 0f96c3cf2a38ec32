"""The `table` that a designer's rules call for every choice and all chance. Seats count from 1.

Each call is written once, in terms of four steps: a choice, an outcome of chance, a card dealt and
a value shown. A table that logs, replays or looks ahead overrides only those.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from enum import StrEnum
from math import floor  # twice as quick as int()
from numbers import Integral, Real
from random import Random
from typing import Any, NoReturn, Protocol, TypeAlias

from balance.base.errors import RulesError, unknown
from balance.base.validation import shown

MOST_CHOICES = 10_000  # in one game, which is then unfinished

Option: TypeAlias = Any  # hashable
SeatView: TypeAlias = Mapping[str, Any]
Audience: TypeAlias = int | Iterable[int] | None  # None is everyone
Seats: TypeAlias = tuple[int, ...] | None  # an audience, checked
Choice: TypeAlias = tuple[int, tuple[Option, ...], Option]  # a seat, its options and its pick
Draw: TypeAlias = tuple[int, Any]  # a seat and its card


class Call(StrEnum):
    CHOOSE = "choose"
    CHOOSE_SECRETLY = "choose_secretly"
    ROLL = "roll"
    CHANCE = "chance"
    DRAW = "draw"
    TURN_UP = "turn_up"
    BURN = "burn"
    SHOW = "show"


# As plain names, since reading an enum's member is slow.
CHOOSE, CHOOSE_SECRETLY, ROLL, CHANCE, DRAW, TURN_UP, BURN, SHOW = Call
FACE_DOWN = (DRAW, BURN)  # everyone sees the card move, whoever sees its face


class TooLong(BaseException):
    """It ends a game from inside the rules, so their own `except Exception` must not catch it."""


class Player(Protocol):
    """One seat, for one game. It is not asked when there is only one option."""

    def choose(self, options: Sequence[Option], view: SeatView) -> Option: ...


class Rules(Protocol):
    """One design's rules, with its settings in place."""

    @property
    def seats(self) -> int: ...

    def winners(self, table: Any) -> Collection[int]:
        """Play a game at anything that has a table's methods. A draw, or `TooLong`, has none."""


class Payoffs:
    """What players strive for. A draw is better than a loss.

    A win that all seats share is a draw too, once any game has shown them to be rivals.
    """

    def __init__(self, seats: int) -> None:
        self._seats, self._has_rivals = seats, False

    def of(self, winners: Collection[int], seat: int) -> float:
        is_shared = len(winners) == self._seats
        if not winners or (is_shared and self._has_rivals):
            return 1 / max(self._seats, 2)
        self._has_rivals = not is_shared
        return float(seat in winners)


class Factions(dict[int, Any]):
    """By seat."""

    def __missing__(self, seat: int) -> NoReturn:
        if self:
            raise _no_such_seat(seat, len(self))
        raise RulesError('this game has no factions. Name their sheet, as in FACTIONS = "heroes"')


class Table:
    """Chance has a generator of its own, so that what is dealt never depends on who plays."""

    factions: Mapping[int, Any] = Factions()

    def __init__(self, players: Sequence[Player | None], chance: Random) -> None:
        self._players: dict[int, Any] = dict(enumerate(players, 1))
        self._random = chance.random
        self._asked = 0
        self._choices: list[Choice] = []
        self._draws: list[Draw] = []

    def choose(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._choice(
            CHOOSE, seat, options if type(options) is list else _list(options), view
        )

    def choose_secretly(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._choice(CHOOSE_SECRETLY, seat, _list(options), view)

    def roll(self, sides: int, to: Audience = None) -> int:
        if type(sides) is not int or sides < 1:
            sides = _sides(sides)
        return self._outcome(ROLL, sides, to if to is None else self._audience(to))

    def chance(self, p: float, to: Audience = None) -> bool:
        if not (type(p) is float or isinstance(p, Real)) or not 0 <= p <= 1:
            raise RulesError(f"a chance is a number from 0 to 1, such as 0.25, not {shown(p)}")
        return bool(self._outcome(CHANCE, p, to if to is None else self._audience(to)))

    def deck(self, cards: Iterable[Any]) -> "Deck":
        return Deck(self, cards)

    def show(self, value: Any, to: Audience = None) -> Any:
        self._shown(SHOW, None, value, to if to is None else self._audience(to))
        return value

    def _choice(self, call: Call, seat: int, options: list[Option], view: SeatView) -> Option:
        offered = tuple(options)
        try:
            player = self._players[seat]
            hash(offered)
        except (KeyError, TypeError):
            self._check_seat(seat)
            raise _unhashable(options) from None
        self._asked += 1
        if self._asked > MOST_CHOICES:
            raise TooLong
        if len(offered) > 1:
            option = player.choose(offered, view)
        elif offered:
            option = offered[0]
        else:
            raise RulesError(
                f'seat {seat} has no options. Skip its turn, or always offer one such as "pass"'
            )
        self._choices.append((seat, offered, option))
        return option

    def _outcome(self, call: Call, asked: Any, to: Seats) -> int:
        """The number on a die of so many sides, or whether so large a chance comes up."""
        if call is ROLL:
            return 1 + floor(self._random() * asked)  # type: ignore[no-any-return]
        return bool(self._random() < asked)

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any:
        """One of the cards. They are shuffled as they are dealt, since most stay in the deck."""
        at = floor(self._random() * len(cards))
        card, cards[at] = cards[at], cards[-1]
        cards.pop()
        if call is DRAW:
            self._draws.append((seat, card))  # type: ignore[arg-type]
        return card

    def _shown(self, call: Call, seat: int | None, value: Any, to: Seats) -> None:
        """Tell some seats a value that the game so far has settled."""

    def _instead_of(self, name: str) -> str:
        calls = (each for each in vars(Table) if not each.startswith("_"))
        return unknown("call of the table", name, sorted(calls, key="factions".__eq__)).problem

    def _audience(self, to: Audience) -> tuple[int, ...]:
        if type(to) is int and to in self._players:
            return (to,)
        seats: tuple[Any, ...] = tuple(to) if isinstance(to, Iterable) else (to,)
        for seat in seats:
            self._check_seat(seat)
        return seats

    def _check_seat(self, seat: object) -> None:
        if not isinstance(seat, Hashable) or seat not in self._players:
            raise _no_such_seat(seat, len(self._players))


class Deck:
    def __init__(self, table: Table, cards: Iterable[Any]) -> None:
        if type(cards) is not list:
            _check_cards(cards)
        self._table, self._cards = table, list(cards)

    def __len__(self) -> int:
        return len(self._cards)

    def draw(self, seat: int) -> Any:
        if type(seat) is not int or seat not in self._table._players:
            self._table._check_seat(seat)
        return self._table._dealt(DRAW, seat, self._cards or _empty(), (seat,))

    def turn_up(self) -> Any:
        return self._table._dealt(TURN_UP, None, self._cards or _empty(), None)

    def burn(self) -> Any:
        return self._table._dealt(BURN, None, self._cards or _empty(), ())

    def _instead_of(self, name: str) -> str:
        problem = unknown("call of a deck", name, ["draw", "turn_up", "burn"]).problem
        return f"{problem} To shuffle cards in, make a new table.deck(…)"


def choices_made(table: Table) -> int:
    """The table's own methods are what designers may call, so this is a function."""
    return table._asked


def choices_and_draws(table: Table) -> tuple[list[Choice], list[Draw]]:
    return table._choices, table._draws


def _no_such_seat(seat: object, last: int) -> RulesError:
    seats = f"Seats count from 1 to {last}" if last > 1 else "The only seat is 1"
    return RulesError(f"there is no seat {shown(seat)}. {seats}")


def _check_cards(cards: object) -> None:
    needs = 'a deck needs a list with each card in it, such as ["Ace"] * 4'
    if isinstance(cards, Mapping):
        raise RulesError(f"{needs}, not a dict. For one of each key, or each row, use list(…)")
    if not isinstance(cards, Iterable):
        raise RulesError(f"{needs}, not {shown(cards)}")


def _sides(sides: object) -> int:
    if not isinstance(sides, Integral) or int(sides) < 1:
        raise RulesError(f"a die needs a whole number of sides, from 1, not {shown(sides)}")
    return int(sides)


def _empty() -> NoReturn:
    raise RulesError(
        "this deck is empty. Test `if deck:` first, and end the game or shuffle the discards into "
        "a new table.deck(…)"
    )


def _list(options: object) -> list[Option]:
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

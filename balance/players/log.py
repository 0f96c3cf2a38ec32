"""A table that writes down every call, and what one seat saw of that."""

import copy
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum, StrEnum
from random import Random
from typing import Any, NamedTuple

from balance.players.table import Audience, Option, Player, Table, View


class Call(StrEnum):
    CHOOSE = "choose"
    CHOOSE_SECRETLY = "choose_secretly"
    ROLL = "roll"
    CHANCE = "chance"
    DRAW = "draw"
    TURN_UP = "turn_up"
    BURN = "burn"
    SHOW = "show"


class Unseen:
    """In place of a card that a seat saw leave a deck face down."""


class Event(NamedTuple):
    call: Call
    seat: int | None  # that chose or drew
    value: Any  # the option, the number, the card or what was shown
    to: tuple[int, ...] | None  # the seats that saw the value; None is everyone
    asked: Any = None  # a choice's options, a die's sides, or a chance
    view: View | None = None


class LoggedTable(Table):
    """It plays the same game as a plain table. A choice is logged once it is made."""

    def __init__(self, players: Sequence[Player], chance: Random, log: list[Event]) -> None:
        super().__init__(players, chance)
        self._note = log.append

    def choose(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._logged_choice(Call.CHOOSE, seat, options, view, None)

    def choose_secretly(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._logged_choice(Call.CHOOSE_SECRETLY, seat, options, view, (seat,))

    def roll(self, sides: int, to: Audience = None) -> int:
        seats = self._audience(to)
        number = super().roll(sides)
        self._note(Event(Call.ROLL, None, number, seats, sides))
        return number

    def chance(self, p: float, to: Audience = None) -> bool:
        seats = self._audience(to)
        happens = super().chance(p)
        self._note(Event(Call.CHANCE, None, happens, seats, p))
        return happens

    def show(self, value: Any, to: Audience = None) -> Any:
        self._note(Event(Call.SHOW, None, snapshot(value), self._audience(to)))
        return value

    def _logged_choice(
        self, call: Call, seat: int, options: Any, view: View, to: tuple[int, ...] | None
    ) -> Option:
        if isinstance(options, Iterable) and not isinstance(options, str):
            options = list(options)
        option = self._chosen(seat, options, view)
        self._note(Event(call, seat, option, to, options, snapshot(view)))
        return option

    def _dealt(self, cards: list[Any], seat: int | None, to: Audience) -> Any:
        card = super()._dealt(cards, seat, to)
        call = Call.TURN_UP if to is None else Call.BURN if seat is None else Call.DRAW
        self._note(Event(call, seat, card, self._audience(to)))
        return card


def seen_by(seat: int, log: Iterable[Event]) -> list[Event]:
    """Everyone sees a card leave a deck. Any other hidden call leaves no trace at all.

    That a hidden die was rolled, or that a seat chose in secret, can itself be the secret.
    """
    seen = []
    for event in log:
        if event.to is not None and seat not in event.to:
            if event.call in (Call.DRAW, Call.BURN):
                seen.append(event._replace(value=Unseen))
        elif event.call is Call.CHOOSE and event.seat != seat:
            seen.append(event._replace(asked=None, view=None))
        else:
            seen.append(event)
    return seen


def snapshot(value: Any) -> Any:
    """The rules may go on to change a list that they showed."""
    if isinstance(value, int | float | str | None):
        return value
    if type(value) in (list, tuple):
        return type(value)(map(snapshot, value))
    if type(value) is dict:
        return {key: snapshot(each) for key, each in value.items()}
    return copy.copy(value) if isinstance(value, Iterable) else value


def alike(this: Any, that: Any) -> bool:
    """Whether two values, perhaps from two playings of one game, are the same to a seat.

    Each playing may make its cards anew, from a class that has no `==` of its own.
    """
    try:
        if this == that:
            return True
    except ValueError:  # arrays
        pass
    if isinstance(this, str | int):
        return False
    if isinstance(this, float):
        return this != this and that != that
    if isinstance(this, Mapping) and isinstance(that, Mapping):
        return this.keys() == that.keys() and all(alike(this[key], that[key]) for key in this)
    if type(this).__qualname__ != type(that).__qualname__:
        return False
    if isinstance(this, list | tuple):
        return len(this) == len(that) and all(map(alike, this, that))
    if hasattr(this, "tolist"):
        return alike(this.tolist(), that.tolist())
    return _has_no_equality(this) and _plain_attributes(this) == _plain_attributes(that)


def place_of(value: Any, values: Sequence[Any]) -> int | None:
    try:
        return values.index(value)
    except ValueError:
        if isinstance(value, str | int):
            return None
        return next((at for at, each in enumerate(values) if alike(value, each)), None)


def hashable(value: Any) -> Hashable:
    """The value as a key."""
    try:
        hash(value)
    except TypeError:
        return repr(value)
    key: Hashable = value
    return key


def _has_no_equality(value: Any) -> bool:
    """A class made inside the rules is a new class in each playing, so its `==` is of no use."""
    kind: Any = type(value)
    return hasattr(value, "__dict__") and (
        kind.__eq__ is object.__eq__ or "<locals>" in kind.__qualname__
    )


def _plain_attributes(value: Any) -> dict[str, Any]:
    """Others may lead in a circle, as from a card to its owner."""
    plain = (str, int, float, tuple, Enum, type(None))
    return {name: each for name, each in vars(value).items() if isinstance(each, plain)}

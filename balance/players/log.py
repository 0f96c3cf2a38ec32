"""A table that writes down every call, and what one seat saw of that."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from random import Random
from typing import Any, NamedTuple

from balance.players.likeness import snapshot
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
        option = super().choose(seat, options, **view)
        self._note(Event(call, seat, snapshot(option), to, snapshot(options), snapshot(view)))
        return option

    def _dealt(self, cards: list[Any], seat: int | None, to: Audience) -> Any:
        card = super()._dealt(cards, seat, to)
        call = Call.TURN_UP if to is None else Call.BURN if seat is None else Call.DRAW
        self._note(Event(call, seat, snapshot(card), self._audience(to)))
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

"""A table that writes down every call, and what one seat saw of that."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from balance.table.calls import CHOOSE, FACE_DOWN, PUTTING, Call
from balance.table.deck import Seats
from balance.table.likeness import snapshot
from balance.table.table import Option, Player, SeatView, Table


class Unseen:
    """In place of a card that a seat saw leave a deck face down."""


class Event(NamedTuple):
    call: Call
    seat: int | None  # that chose or drew
    value: Any  # the option, the number, the card or what was shown
    to: Seats  # the seats that saw the value; None is everyone
    asked: Any = None  # a choice's options, a die's sides, a chance, or the cards put in a deck
    view: SeatView | None = None


Seen = Callable[[], Sequence[Event]]  # by one seat, so far


class LoggedTable(Table):
    """Plays the same game as a plain table, and logs each call once it is answered."""

    def __init__(self, players: Sequence[Player], chance: Random, log: list[Event]) -> None:
        super().__init__(players, chance)
        self._note = log.append

    def _choice(self, call: Call, seat: int, options: list[Option], view: SeatView) -> Option:
        option, to = super()._choice(call, seat, options, view), None if call is CHOOSE else (seat,)
        self._note(Event(call, seat, snapshot(option), to, *self._asked_with(options, view)))
        return option

    def _asked_with(self, options: list[Option], view: SeatView) -> tuple[Any, ...]:
        return snapshot(options), snapshot(view)

    def _outcome(self, call: Call, asked: Any, to: Seats) -> int:
        outcome = super()._outcome(call, asked, to)
        self._note(Event(call, None, outcome, to, asked))
        return outcome

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any:
        card = super()._dealt(call, seat, cards, to)
        self._note(Event(call, seat, snapshot(card), to))
        return card

    def _shown(
        self, call: Call, seat: int | None, value: Any, to: Seats, cards: Any = None
    ) -> None:
        super()._shown(call, seat, value, to)
        self._note(Event(call, seat, snapshot(value), to, snapshot(cards)))


class BrieflyLoggedTable(LoggedTable):
    """Leaves out each choice's options and view, which are slow to copy and seldom read."""

    def _asked_with(self, options: list[Option], view: SeatView) -> tuple[Any, ...]:
        return ()


def seen_by(seat: int, log: Iterable[Event]) -> list[Event]:
    """The log as one seat saw it: a hidden call leaves no trace, unless it moves a card.

    That a hidden die was rolled, or that a seat chose in secret, can itself be the secret.
    """
    seen = []
    for event in log:
        if event.to is not None and seat not in event.to:
            if event.call in FACE_DOWN:
                seen.append(Event(event.call, event.seat, Unseen, event.to))
        elif event.call in PUTTING or (event.call is CHOOSE and event.seat != seat):
            seen.append(Event(*event[:4]))
        else:
            seen.append(event)
    return seen


class SeenBy:
    """One seat's `Seen` for a log that grows. It reads each event once."""

    __slots__ = ("_log", "_read", "_seat", "_seen")

    def __init__(self, seat: int, log: Sequence[Event]) -> None:
        self._seat, self._log, self._read, self._seen = seat, log, 0, list[Event]()

    def __call__(self) -> Sequence[Event]:
        self._seen += seen_by(self._seat, self._log[self._read :])
        self._read = len(self._log)
        return self._seen

"""The `table` that a designer's rules call for every choice and all chance. Seats count from 1.

Each call is written once, in terms of four steps: a choice, an outcome of chance, a card dealt and
a value shown. A table that logs, replays or looks ahead overrides only those.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from math import floor, fsum  # floor is twice as quick as int()
from numbers import Real
from random import Random
from typing import Any, NamedTuple, NoReturn, Protocol, TypeAlias

from balance.base.errors import RulesError, unknown
from balance.base.validation import shown
from balance.table import calls
from balance.table.calls import CHANCE, CHOOSE, CHOOSE_SECRETLY, DRAW, ROLL, SHOW, Call, misuse
from balance.table.deck import Deck, Seats
from balance.table.names import TEXT, name_of

MOST_CHOICES = 10_000  # in one game, which is then unfinished
DONE = "done"  # the option that ends a choice of several

Option: TypeAlias = Any  # hashable
SeatView: TypeAlias = Mapping[str, Any]
Audience: TypeAlias = int | Iterable[int] | None  # None is everyone
Choice: TypeAlias = tuple[int, tuple[Option, ...], Option]  # a seat, its options and its pick
Draw: TypeAlias = tuple[int, Any]  # a seat and its card


class TooLong(BaseException):
    """It ends a game from inside the rules, so their own `except Exception` must not catch it."""


class Standings(NamedTuple):
    """The scores at one moment. A seat that is out of the game has none."""

    scores: Mapping[int, float]
    sources: Mapping[int, Mapping[str, float]]  # for the seats whose scores were given by source
    choices: int  # made in the game so far


class ViewAfterPeek(dict[str, Any]):
    """The view of a seat that has peeked. It equals the plain view, so only some players notice."""

    peeked: Sequence[Any]  # the cards of its latest peek
    draws_since: int  # by any seat, which everyone sees


class Player(Protocol):
    """One seat, for one game. It is not asked when there is only one option."""

    def choose(self, options: Sequence[Option], view: SeatView) -> Option: ...


class Rules(Protocol):
    """One design's rules, with its settings in place."""

    @property
    def seats(self) -> int: ...

    @property
    def strategies(self) -> Mapping[str, Callable[[Any, Any, Random], Option]]:
        """The designer's own."""

    def winners(self, table: Any) -> Collection[int]:
        """Play a game at anything that has a table's methods. A draw, or `TooLong`, has none."""


class Payoffs:
    """What players strive for. A draw is better than a loss.

    A win that all seats share is a draw too, once any game has shown them to be rivals.
    """

    def __init__(self, seats: int) -> None:
        self._seats, self.has_rivals = seats, False

    def of(self, winners: Collection[int], seat: int) -> float:
        is_shared = len(winners) == self._seats
        if not winners or (is_shared and self.has_rivals):
            return 1 / max(self._seats, 2)
        self.has_rivals = not is_shared
        return float(seat in winners)


class Factions(dict[int, Any]):
    """Each seat's faction."""

    def __missing__(self, seat: int) -> NoReturn:
        if self:
            raise _no_such_seat(seat, len(self))
        raise RulesError('this game has no factions. Name their sheet, as in FACTIONS = "heroes"')


class Table:
    """Chance has a generator of its own, so that what is dealt never depends on who plays."""

    factions: Mapping[int, Any] = Factions()
    # Most games have none, and a table is made for each.
    _peeks: Mapping[int, tuple[list[Any], int]] = {}  # by seat: the cards, and the draws before

    def __init__(self, players: Sequence[Player | None], chance: Random) -> None:
        self._players: dict[int, Any] = dict(enumerate(players, 1))
        self._random = chance.random
        self._asked = 0
        self._choices: list[Choice] = []
        self._draws: list[Draw] = []
        self._standings: list[Standings] = []

    def choose(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        if type(options) is not list:
            options = calls.listed_options(options)
        return self._choice(CHOOSE, seat, options, view)

    def choose_secretly(self, seat: int, options: Iterable[Option], /, **view: Any) -> Option:
        return self._choice(CHOOSE_SECRETLY, seat, calls.listed_options(options), view)

    def choose_several(
        self, seat: int, options: Iterable[Option], /, count: int | tuple[int, int], **view: Any
    ) -> list[Option]:
        return self._several("choose_several", CHOOSE, seat, options, count, view)

    def choose_several_secretly(
        self, seat: int, options: Iterable[Option], /, count: int | tuple[int, int], **view: Any
    ) -> list[Option]:
        return self._several("choose_several_secretly", CHOOSE_SECRETLY, seat, options, count, view)

    def roll(self, sides: int | str, to: Audience = None) -> int:
        if type(sides) is not int or sides < 1:
            if isinstance(sides, str):
                (dice, added), seats = (
                    calls.dice_of(sides),
                    to if to is None else self._audience(to),
                )
                return added + sum(sign * self._outcome(ROLL, die, seats) for sign, die in dice)
            sides = calls.sides_of(sides)
        return self._outcome(ROLL, sides, to if to is None else self._audience(to))

    def chance(self, p: float, to: Audience = None) -> bool:
        if not (type(p) is float or isinstance(p, Real)) or not 0 <= p <= 1:
            raise RulesError(f"a chance is a number from 0 to 1, such as 0.25, not {shown(p)}")
        return bool(self._outcome(CHANCE, p, to if to is None else self._audience(to)))

    def deck(self, cards: Iterable[Any]) -> Deck:
        return Deck(self, cards)

    def show(self, value: Any, to: Audience = None) -> Any:
        self._shown(SHOW, None, value, to if to is None else self._audience(to))
        return value

    def standings(self, scores: Mapping[int, Any]) -> None:
        if not isinstance(scores, Mapping):
            raise misuse("standings", f"standings are a dict by seat, not {shown(scores)}")
        totals, sources = {}, {}
        for seat, score in scores.items():
            self._check_seat(seat)
            if not isinstance(score, Mapping):
                totals[seat] = calls.points_of(score, f"the score of seat {seat}")
                continue
            if not all(isinstance(name, TEXT) for name in score):
                raise misuse("standings", f"the sources of seat {seat}'s score need names in text")
            sources[seat] = {
                name_of(name): calls.points_of(points, f"{name} for seat {seat}")
                for name, points in score.items()
            }
            totals[seat] = round(fsum(sources[seat].values()), 9)  # so that equal totals tie
        self._standings.append(Standings(totals, sources, self._asked))
        self._shown(Call.STANDINGS, None, totals, ())

    def _several(
        self, name: str, call: Call, seat: int, options: Any, count: Any, view: SeatView
    ) -> list[Option]:
        """One pick at a time, with "done" on offer once it is allowed."""
        left, picked = calls.listed_options(options), list[Option]()
        least, most = calls.bounds_of(name, count, len(left))
        self._check_seat(seat)
        if "picked" in view:
            raise RulesError(f"{name} puts `picked` in the view itself. Give yours another name")
        if least < most and DONE in left:
            raise RulesError(f'{name} offers "{DONE}" itself, so leave that out of the options')
        while len(picked) < most:
            may_stop = len(picked) >= least
            asked = {**view, "picked": picked.copy()}
            option = self._choice(call, seat, [*left, DONE] if may_stop else left.copy(), asked)
            if may_stop and option is DONE:
                break
            picked.append(left.pop(left.index(option)))
        return picked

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
            option = player.choose(offered, self._recalling(seat, view) if self._peeks else view)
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

    def _shown(
        self, call: Call, seat: int | None, value: Any, to: Seats, cards: Any = None
    ) -> None:
        """Tell some seats a value that the game so far has settled. `cards` are told to nobody."""
        if call is DRAW:
            self._draws.append((seat, value))  # type: ignore[arg-type]

    def _peeked(self, seat: int, cards: list[Any]) -> None:
        self._peeks = {**self._peeks, seat: (cards.copy(), len(self._draws))}

    def _recalling(self, seat: int, view: SeatView) -> SeatView:
        if seat not in self._peeks:
            return view
        recalled = ViewAfterPeek(view)
        recalled.peeked, before = self._peeks[seat]
        recalled.draws_since = len(self._draws) - before
        return recalled

    def _instead_of(self, name: str) -> str:
        known = (each for each in vars(Table) if not each.startswith("_"))
        return unknown("call of the table", name, sorted(known, key="factions".__eq__)).problem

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


def choices_made(table: Table) -> int:
    """The table's own methods are what designers may call, so this is a function."""
    return table._asked


def choices_and_draws(table: Table) -> tuple[list[Choice], list[Draw]]:
    return table._choices, table._draws


def standings_of(table: Table) -> Sequence[Standings]:
    return table._standings


def _no_such_seat(seat: object, last: int) -> RulesError:
    seats = f"Seats count from 1 to {last}" if last > 1 else "The only seat is 1"
    return RulesError(f"there is no seat {shown(seat)}. {seats}")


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

"""A game with people in some seats. All of this runs in workers.

No worker waits for a person. The game is played from its start with the moves so far, as far as
the next question, so an undo is one move fewer.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from balance.base.errors import RunError
from balance.base.words import printable
from balance.games.own.dealing import Dealer
from balance.games.own.file.design import OwnDesign
from balance.games.own.game import OwnGame
from balance.games.own.lineup import kinds_in
from balance.games.own.mistakes import OWN_CHANCE, only_the_tables_chance
from balance.games.own.results import Result, silenced
from balance.games.own.setup import Setup
from balance.games.own.story import columns_of, last_standings, step_of, told, written
from balance.model.players import LEARNER
from balance.players.learner.policy import NetworkPlayer
from balance.sheets.cards.reading import COPIES_HEADINGS
from balance.sheets.cards.sheet import is_picture
from balance.stats.streams import Stream
from balance.table.log import Event, SeenBy, seen_by
from balance.table.names import name_of
from balance.table.rows import Row
from balance.table.table import Option, Player, SeatView

ANYONE = 0  # in place of a seat: one who sees only what all do


class Move(NamedTuple):
    seat: int
    place: int  # of the option that it took
    options: int


class Offered(NamedTuple):
    text: str
    name: str
    stats: str  # of the cards in it
    liking: float | None  # the learner's, if that was asked for


@dataclass(frozen=True)
class Question:
    seat: int
    options: Sequence[Offered]
    view: Sequence[tuple[str, str]]
    cards: Sequence[tuple[str, str]]  # the name and stats of each other row in the view


@dataclass(frozen=True)
class Request:
    seed: int
    index: int
    people: tuple[int, ...]
    moves: tuple[Move, ...] = ()
    wants_hint: bool = False


@dataclass(frozen=True)
class Position:
    moves: tuple[Move, ...]
    told: dict[int, list[str]]  # what each person, and `ANYONE`, has seen so far
    factions: tuple[str, ...]
    next: Question | Result | RunError
    log: dict[str, list[Any]] = field(default_factory=dict)  # of a finished game, as in a replay
    standings: list[str] = field(default_factory=list)


class _Asked(BaseException):
    """Not an Exception, so that it passes a game's own `except Exception`."""


def position(
    game: OwnGame, request: Request, design: OwnDesign, stream: Stream, _: range
) -> Position:
    log: list[Event] = []
    outcome: Question | Result | RunError | None = None
    with silenced():
        dealer = _Dealer(game.setup(design, stream), request)
        try:
            with suppress(_Asked), only_the_tables_chance(dealer):
                outcome = dealer.play(request.index, log=log).result
        except RunError as error:
            outcome = error
    outcome = dealer.question or outcome
    assert outcome
    seen = {seat: seen_by(seat, log) for seat in (ANYONE, *request.people)}
    lines = {seat: list(map(_briefly, seen[seat])) for seat in seen}
    reached = Position(
        tuple(dealer.moves), lines, (*map(str, dealer.rules.factions.values()),), outcome
    )
    if not isinstance(outcome, Result):
        return reached
    teller = ANYONE if request.people[1:] else request.people[0]
    steps = columns_of(list(map(step_of, seen[teller])))
    return replace(reached, log=steps, standings=last_standings(log))


def _briefly(event: Event) -> str:
    """A choice's options and view were shown when it was asked."""
    return told(event if event.view is None else event._replace(asked=None, view=None))


class _Dealer(Dealer):
    """Every seed is dealt to the same policy, so that a new game needs no new training."""

    def __init__(self, setup: Setup, request: Request) -> None:
        super().__init__(setup, request.index)
        self.request, self._key = request, Stream(request.seed).key
        self.moves: list[Move] = []
        self.question: Question | None = None

    def policy(self, kind: str, index: int) -> Any:
        return super().policy(kind, 0)

    def occasion(self, index: int, lineup: Sequence[str] | None) -> str:
        return f"in your game, with --seed {self.request.seed}"

    def _after_error(self, index: int, lineup: Sequence[str] | None) -> str:
        return self.occasion(index, lineup)

    def _player(
        self, name: str, seat: int, index: int, deal: int, log: list[Event] | None
    ) -> Player:
        if seat not in self.request.people:
            (kind,) = kinds_in([name], self.setup.declaration.players).values()
            player = super()._player(name, seat, index, deal, log)
            return _Recorded(self, seat, player, is_slow=kind.slowdown > 1)
        adviser = None
        if self.request.wants_hint:
            seen = SeenBy(seat, [] if log is None else log)
            adviser = self.policy(LEARNER, index).take_seat(self.rules, seat, Random(0), seen)
        return _Recorded(self, seat, adviser, is_slow=False)


@dataclass
class _Recorded:
    """Makes the moves that were made before. Its player is asked too, to keep its place."""

    dealer: _Dealer
    seat: int
    player: Player | None
    is_slow: bool

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        dealer, request = self.dealer, self.dealer.request
        made = request.moves[len(dealer.moves) :][:1]
        if made and (made[0].seat, made[0].options) != (self.seat, len(options)):
            raise RunError(f"the same game, played again, went differently. {OWN_CHANCE}.")
        if not made and self.seat in request.people:
            dealer.question = dealer.question or _question(self.seat, options, view, self.player)
            raise _Asked
        is_asked = self.player and not (made and self.is_slow)
        taken = self.player.choose(options, view) if self.player and is_asked else None
        dealer.moves.append(
            made[0] if made else Move(self.seat, options.index(taken), len(options))
        )
        return options[dealer.moves[-1].place]


def _question(
    seat: int, options: Sequence[Option], view: SeatView, adviser: Player | None
) -> Question:
    likings: dict[int, float] = {}
    if isinstance(adviser, NetworkPlayer):
        places, odds = adviser.odds(options, view)
        likings = {at: b - a for at, (a, b) in zip(places, pairwise([0, *odds]), strict=True)}
    elif adviser:
        likings = {options.index(adviser.choose(options, view)): 1}
    offered = [
        Offered(
            written(each),
            name_of(each),
            "; ".join(map(_stats, _rows_in(each))),
            likings.get(options.index(each), 0) if adviser else None,
        )
        for each in options
    ]
    rows = dict.fromkeys(
        each for each in _rows_in([*view.values()]) if each not in _rows_in(options)
    )
    cards = [(written(row), _stats(row)) for row in rows]
    return Question(seat, offered, [(name, written(view[name])) for name in view], cards)


def _rows_in(value: Any) -> list[Row]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        return [row for each in value for row in _rows_in(each)]
    return [value] if type(value) is Row else []


def _stats(row: Row) -> str:
    """As a card would print them: what is blank or nought is left out, but for a cost."""
    stats = ((name.replace("_", " ").strip(), stat) for name, stat in vars(row).items())
    shown = (
        str(stat) if isinstance(stat, str) else name if stat is True else f"{name} {stat}"
        for name, stat in stats
        if name not in ("name", *COPIES_HEADINGS) and (stat or (stat == 0 and name == "cost"))
        if not is_picture(stat)
    )
    return printable(" ".join(", ".join(shown).split()))

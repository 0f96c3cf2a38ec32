"""The games in which a network is trained, and its record of them."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from balance.players.duels import LEAST_GAME, UNFINISHED_PAYOFF, Ending, Entrant, Referee
from balance.players.learner.features import Menus, Reader, Rows, Vocabulary
from balance.players.learner.memory import Memory, Recall
from balance.table.calls import Call
from balance.table.deck import Seats
from balance.table.log import BrieflyLoggedTable, Event, SeenBy
from balance.table.names import name_of
from balance.table.table import (
    MOST_CHOICES,
    Option,
    Player,
    Rules,
    SeatView,
    Table,
    TooLong,
    choices_made,
)

# A game is cut off at three times the length that nine in ten stayed within, and never sooner than:
LEAST_PATIENCE = 300
OWN_MOVES = 0.1  # of a pupil's, so that it is also shown how to get back on course

Pick = tuple[int, float, float]  # the option taken, its chance, and the value of the choice
Picker = Callable[[Any, int], Pick]  # from a choice's rows, and its number of options


class Company(NamedTuple):
    """Who else is at the table. With nobody, the network plays every seat by itself."""

    teacher: Entrant | None = None  # whose choices it learns to copy
    rivals: Entrant | None = None  # who take all the seats but one
    banned: str | None = None  # an option that it may not take


@dataclass
class Batch:
    choices: list[Rows] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    idle: list[int] = field(default_factory=list)  # the choices that led back to the same place
    episodes: list[tuple[list[int], Ending]] = field(default_factory=list)  # a seat's game each
    lengths: list[int] = field(default_factory=list)  # of each game


class Practice:
    def __init__(
        self, rules: Rules, vocabulary: Vocabulary, pick: Picker, rng: Random, reads_log: bool
    ) -> None:
        self.rules, self.pick, self.rng, self.reads_log = rules, pick, rng, reads_log
        self._readers = [Reader(vocabulary, at + 1) for at in range(rules.seats)]
        self._recalls = [Recall(each, seat) for seat, each in enumerate(self._readers, 1)]
        self._referee, self.menus = Referee(rules, rng), Menus(vocabulary)
        self.batch, self._patience, self.cut_off_at, self._games = Batch(), MOST_CHOICES, 0, 0
        self.met: set[Rows] = set()  # choices, since chance last moved

    def play(self, choices: int, company: Company) -> Batch:
        """Whole games, up to about that many choices."""
        batch = self.batch = Batch()
        logs = self.reads_log or any(e and e.reads_log for e in (company.teacher, company.rivals))
        while choices > 0:
            log: list[Event] = []
            players = [self._player(at + 1, company, log) for at in range(self.rules.seats)]
            table = (
                _LoggedPractice(players, self.rng, log) if logs else _Practice(players, self.rng)
            )
            table._moved_on = self.met.clear
            self.met.clear()
            self.cut_off_at, self._games = len(batch.picks) + self._patience, self._games + 1
            try:
                winners = self.rules.winners(table)
            except TooLong:
                winners = ()
            batch.lengths.append(max(choices_made(table), LEAST_GAME))
            choices -= batch.lengths[-1]
            is_cut_off = len(batch.picks) >= self.cut_off_at and not winners
            for player, ending in zip(players, self._referee.endings(table, winners), strict=True):
                if isinstance(player, _Trainee) and player.choices:
                    payoff = UNFINISHED_PAYOFF if is_cut_off else ending.payoff
                    batch.episodes.append((player.choices, Ending(payoff, ending.margin)))
        usual = sorted(batch.lengths)[len(batch.lengths) * 9 // 10]
        self._patience = min(max(3 * usual, self._patience // 2, LEAST_PATIENCE), MOST_CHOICES)
        return batch

    def _player(self, seat: int, company: Company, log: list[Event]) -> Player:
        rules, rng, seen, reader = self.rules, self.rng, SeenBy(seat, log), self._readers[seat - 1]
        if company.rivals and (seat - self._games) % rules.seats:
            return company.rivals.take_seat(rules, seat, rng, seen)
        memory = Memory(self._recalls[seat - 1], rules.seats, seen) if self.reads_log else None
        teacher = company.teacher.take_seat(rules, seat, rng, seen) if company.teacher else None
        return _Trainee(self, reader, memory, teacher, company.banned)


class _Practice(Table):
    """Says whenever chance moves, since the game has then gone on."""

    _moved_on: Callable[[], None]

    def _outcome(self, call: Call, asked: Any, to: Seats) -> int:
        self._moved_on()
        return super()._outcome(call, asked, to)

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any:
        self._moved_on()
        return super()._dealt(call, seat, cards, to)


class _LoggedPractice(_Practice, BrieflyLoggedTable):
    pass


@dataclass(slots=True)
class _Trainee:
    """Plays one game as the network does, and writes down what it did."""

    practice: Practice
    reader: Reader
    memory: Memory | None
    teacher: Player | None
    banned: str | None
    choices: list[int] = field(default_factory=list)  # as places in the batch

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        if self.banned:
            options = [each for each in options if name_of(each) != self.banned] or options
        practice, batch = self.practice, self.practice.batch
        situation = self.reader.situation(options, view)
        features, (places, parts) = self.reader.features(situation), practice.menus[situation[0]]
        if len(places) == 1:
            return options[0]
        choice, number, met = features + parts, len(batch.picks), practice.met
        if number >= practice.cut_off_at:
            raise TooLong
        if not self.choices or self.choices[-1] != number - 1:
            met.clear()  # another seat has moved
        elif choice in met:
            batch.idle.append(number - 1)
        met.add(choice)
        if self.memory:
            choice = features + self.memory.features() + parts
        pick = practice.pick(array("i", choice), len(places))
        option = options[places[pick[0]]]
        if self.teacher:
            shown = self.teacher.choose(options, view)
            pick = places.index(options.index(shown)), 1, pick[2]
            option = option if practice.rng.random() < OWN_MOVES else shown
        self.choices.append(number)
        batch.choices.append(choice)
        batch.picks.append(pick)
        return option

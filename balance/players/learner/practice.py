"""The games that the learner plays against itself, and its record of them."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from balance.players.learner.features import (
    Menus,
    Reader,
    Rows,
    Vocabulary,
    hashable_situation,
    situation_of,
)
from balance.table.calls import Call
from balance.table.deck import Seats
from balance.table.table import (
    MOST_CHOICES,
    Option,
    Payoffs,
    Rules,
    SeatView,
    Table,
    TooLong,
    choices_made,
    standings_of,
)

LEAST_GAME = 4  # the choices that a game counts as, however few it has
# A game is cut off at three times the length that nine in ten stayed within, and never sooner than:
LEAST_PATIENCE = 300
CUT_OFF_PAYOFF = -0.25  # below a loss, or a losing seat would stall

Pick = tuple[int, float, float]  # the option taken, its chance, and the value of the choice
Picker = Callable[[Any, int], Pick]  # from a choice's rows, and its number of options


class Episode(NamedTuple):
    """One seat's game."""

    choices: list[int]  # as places in the batch
    payoff: float
    lead: float | None  # in the last standings: over its best rival, or else its team's score


@dataclass
class Batch:
    choices: list[Rows] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    idle: list[int] = field(default_factory=list)  # the choices that led back to the same place
    episodes: list[Episode] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)  # of each game
    widest: int = 0  # the most options in a choice
    feature_bytes: int = 0  # of all the choices


class Practice:
    def __init__(self, rules: Rules, vocabulary: Vocabulary, pick: Picker, rng: Random) -> None:
        self._rules, self.pick, self._rng = rules, pick, rng
        self._trainees = [_Trainee(self, Reader(vocabulary, at + 1)) for at in range(rules.seats)]
        self._payoffs, self.menus = Payoffs(rules.seats), Menus(vocabulary)
        self.batch, self._patience, self.cut_off_at = Batch(), MOST_CHOICES, 0
        self.met: set[Rows] = set()  # choices, since chance last moved

    def play(self, choices: int) -> Batch:
        """Whole games, up to about that many choices."""
        batch = self.batch = Batch()
        while choices > 0:
            table = _PracticeTable(self._trainees, self._rng, self.met)
            self.cut_off_at = len(batch.picks) + self._patience
            try:
                winners = self._rules.winners(table)
            except TooLong:
                winners = ()
            batch.lengths.append(max(choices_made(table), LEAST_GAME))
            choices -= batch.lengths[-1]
            is_cut_off = len(batch.picks) >= self.cut_off_at and not winners
            for seat, trainee in enumerate(self._trainees, 1):
                if trainee.choices:
                    payoff = CUT_OFF_PAYOFF if is_cut_off else self._payoffs.of(winners, seat)
                    batch.episodes.append(Episode(trainee.choices, payoff, self._lead(table, seat)))
                    trainee.choices = []
        usual = sorted(batch.lengths)[len(batch.lengths) * 9 // 10]
        self._patience = min(max(3 * usual, self._patience // 2, LEAST_PATIENCE), MOST_CHOICES)
        return batch

    def _lead(self, table: Table, seat: int) -> float | None:
        scores = each[-1].scores if (each := standings_of(table)) else {}
        if not self._payoffs.has_rivals:
            return sum(scores.values()) if scores else None
        others = [score for other, score in scores.items() if other != seat]
        return scores[seat] - max(others) if others and seat in scores else None


class _PracticeTable(Table):
    """Empties the set of choices met whenever chance moves, since the game has then gone on."""

    def __init__(self, players: Sequence["_Trainee"], chance: Random, met: set[Rows]) -> None:
        super().__init__(players, chance)
        self._moved_on = met.clear
        self._moved_on()

    def _outcome(self, call: Call, asked: Any, to: Seats) -> int:
        self._moved_on()
        return Table._outcome(self, call, asked, to)

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any:
        self._moved_on()
        return Table._dealt(self, call, seat, cards, to)


class _Trainee:
    """Plays as the learner does, and writes down what it did."""

    def __init__(self, practice: Practice, reader: Reader) -> None:
        self._practice, self._reader = practice, reader
        self.choices: list[int] = []  # of this game, as places in the batch

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        practice, batch = self._practice, self._practice.batch
        situation = situation_of(options, view)
        try:
            features = self._reader.features(situation)
        except TypeError:
            features = self._reader.features(hashable_situation(options, view))
        places, parts = practice.menus[situation[0]]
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
        batch.widest = max(batch.widest, len(places))
        batch.feature_bytes += len(features)
        pick = practice.pick(array("i", choice), len(places))
        self.choices.append(number)
        batch.choices.append(choice)
        batch.picks.append(pick)
        return options[places[pick[0]]]

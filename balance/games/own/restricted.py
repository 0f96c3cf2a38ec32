"""Restricted play (Jaffe and others, 2012): one deal, played again with one seat changed."""

from dataclasses import dataclass

from balance.games.own.dealing import Dealer, Played
from balance.model.players import LEARNER, RANDOM, Habit, with_habit
from balance.table.names import name_of

AS_SEATED = ""  # in place of a player: whoever the design's lineup has


@dataclass(frozen=True)
class Probe:
    """An experiment: one player sits among others of one kind, in each seat in turn."""

    player: str
    among: str = LEARNER
    habit: Habit | None = None
    option: str = ""  # of the habit
    whole_team: bool = False  # it plays every seat of a co-operative table

    @property
    def name(self) -> str:
        """The name under which a lineup seats its player."""
        return with_habit(self.player, self.habit, self.option) if self.habit else self.player

    @property
    def is_twin(self) -> bool:
        """Whether it plays as the others do until its habit makes it depart."""
        return self.player == self.among and bool(self.option) and not self.whole_team

    @property
    def in_words(self) -> str:
        if not self.habit:
            return "random play" if self.player == RANDOM else f"the strategy {self.player}"
        if self.habit is Habit.PLAN:
            return "the strongest plan"
        if not self.option:
            return f"always taking the {self.habit} option"
        otherwise = "at random" if self.player == RANDOM else "as the learner does"
        return f"{self.habit} taking {self.option} (and else choosing {otherwise})"


BEST_PLAN = Probe(LEARNER, habit=Habit.PLAN)


class ProbedDeal:
    """The games of one deal. Probes share the one in which nobody departs from the usual."""

    def __init__(self, dealer: Dealer, index: int, as_seated: Played | None = None) -> None:
        self._dealer, self._index = dealer, index
        self.seats = range(1, dealer.rules.seats + 1)
        self.seat = self.seats[index % len(self.seats)]  # the one that is changed
        self._usual = {AS_SEATED: as_seated} if as_seated else {}
        self._altering: dict[str, set[tuple[Habit, str]]] = {}

    def usual(self, among: str) -> Played:
        if among not in self._usual:
            self._usual[among] = self._dealer.play(self._index, [among] * len(self.seats))
        return self._usual[among]

    def game(self, probe: Probe) -> Played:
        """The probe's game. A habit that would change no choice needs no game of its own."""
        if probe.is_twin and (probe.habit, probe.option) not in self._habits_that_alter(
            probe.among
        ):
            return self.usual(probe.among)
        lineup = [probe.among or name for name in self._dealer.lineup]
        for seat in self.seats if probe.whole_team else [self.seat]:
            lineup[seat - 1] = ("" if probe.player else lineup[seat - 1]) + probe.name
        return self._dealer.play(self._index, lineup)

    def _habits_that_alter(self, among: str) -> set[tuple[Habit, str]]:
        if among not in self._altering:
            found = self._altering[among] = set()
            for seat, options, option in self.usual(among).choices:
                if seat == self.seat:
                    taken = name_of(option)
                    found |= {
                        (Habit.ALWAYS, name) for name in map(name_of, options) if name != taken
                    }
                    found.add((Habit.NEVER, taken))
        return self._altering[among]

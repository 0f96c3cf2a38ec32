"""Multiple-observer information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each playout guesses a history that fits what the seat saw, and replays the rules along it to the
present choice. From there every seat picks by UCB1, from a record of its own for all that it has
seen, until one tries something new. The rest of the game is played at random.

Another seat's secret choice of which nothing has been shown is as good as simultaneous with this
one, so it is picked by UCB1 too. Guessed at random, it would make a dupe of the seat asked second.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from math import floor, log, sqrt
from random import Random
from typing import Any

from balance.base.errors import BalanceError, RulesError
from balance.players.ismcts.guessing import UNLIKE, Guesser
from balance.table.calls import CHOOSE, Call
from balance.table.deck import Seats
from balance.table.likeness import likeness, place_of
from balance.table.log import Event
from balance.table.replaying import Guess, History, Proposal, ReplayTable, Slot, replayed
from balance.table.table import Option, Payoffs, Rules, SeatView, Table, TooLong

DEFAULT_PLAYOUTS = 128
EXPLORATION = 0.7  # for payoffs from 0 to 1, as Cowling and others have it
MOST_CALLS = 10_000  # after the present choice, in a playout that then counts as a draw


@dataclass(slots=True)
class _Arm:
    """One option, in one information set."""

    offered: int = 0
    taken: int = 0
    won: float = 0.0
    calls: int = 0  # in its playouts, after the present choice


@dataclass(slots=True)
class _Node:
    """What everyone has seen since the present choice."""

    after: dict[Hashable, "_Node"] = field(default_factory=dict)
    arms: dict[Hashable, dict[Option, _Arm]] = field(default_factory=dict)  # by seat and secrets


class SearchPlayer:
    """Looks ahead from what its seat saw. It is never given the true state of the game."""

    def __init__(
        self,
        rules: Rules,
        seat: int,
        seen: Callable[[], Sequence[Event]],
        playouts: int,
        rng: Random,
    ) -> None:
        self._rules, self._seat, self._seen = rules, seat, seen
        self._playouts, self._rng = playouts, rng
        self._guesser, self._payoffs = Guesser(rules, seat, rng), Payoffs(rules.seats)
        self.choices = 0
        self.misfits = 0  # choices made at random, since no history was found to fit

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        self.choices += 1
        present = Event(Call.CHOOSE, self._seat, None, None, list(options), view)
        seen = [*self._seen(), present]
        try:
            if self._guesser.fit(seen):
                return self._best(options, seen)
        except Exception as error:
            if isinstance(error, BalanceError) or error.args == (UNLIKE,):
                raise
            # Without this, the designer would look in vain for the fault in the game as it went.
            what = error if isinstance(error, RulesError) else f"{type(error).__name__}: {error}"
            told = RulesError(f"{what}. Search met this in another way that the game could go")
            raise told.with_traceback(error.__traceback__) from None
        self.misfits += 1
        return self._rng.choice(options)

    def report(self) -> tuple[int, int]:
        return self.misfits, self.choices

    def _best(self, options: Sequence[Option], seen: Sequence[Event]) -> Option:
        root, table = _Node(), _PlayoutTable(self._rules.seats, self._seat, options, self._rng)
        sealed = _SealedChoices(self._rules, self._seat, seen, self._rng)
        for _ in range(self._playouts):
            self._guesser.step()
            history, picked = sealed.picked_anew(self._guesser.history)
            table._begin(history, root)
            winners = self._rules.winners(table)
            if not table._taken:
                raise RulesError(UNLIKE)
            for seat, arm in picked + table._taken:
                arm.taken += 1
                arm.won += self._payoffs.of(winners, seat)
                arm.calls += table._calls
        arms = table._present
        best = max(arms, key=lambda at: (arms[at].taken, arms[at].won, self._rng.random()))
        if arms[best].won == arms[best].taken:  # of sure wins the quickest, or it might never end
            sure = (at for at, arm in arms.items() if arm.won == arm.taken > 0)
            best = min(best, *sure, key=lambda at: arms[at].calls / arms[at].taken)
        return options[best]


class _SealedChoices:
    """The other seats' secret choices since anything was last chosen openly or shown."""

    def __init__(self, rules: Rules, seat: int, seen: Sequence[Event], rng: Random) -> None:
        self._rules, self._seat, self._seen, self._rng = rules, seat, seen, rng
        told = (at for at, each in enumerate(seen[:-1], 1) if each.call in (CHOOSE, Call.SHOW))
        self._since = max(told, default=0)
        self._arms: dict[Hashable, dict[Option, _Arm]] = {}

    def picked_anew(self, history: History) -> tuple[History, list[tuple[int, _Arm]]]:
        """The history with those choices made by UCB1, and the seat and the arm of each."""
        sealed = (at for at, guess in history.guesses.items() if isinstance(guess.asked, list))
        if all(events < self._since for events, _ in sealed):
            return history, []
        picked: list[tuple[int, _Arm]] = []

        def pick(slot: Slot, seat: int, options: list[Option], so_far: History) -> Guess | None:
            if slot[0] < self._since:
                return None
            known = tuple(key for to, key in so_far.secrets if seat in to)
            arms = self._arms.setdefault((slot, seat, known), {})
            keys = list(map(likeness, options))
            key, _ = _by_ucb1(keys, arms, self._rng.random)
            picked.append((seat, arms[key]))
            return Guess(options[keys.index(key)])

        proposal = Proposal(history.guesses, history.deals, pick=pick)
        new = replayed(ReplayTable(self._rules, self._seat, self._seen, proposal, self._rng))
        if not new.misfit:
            return new, picked
        for _, arm in picked:  # what this seat has seen rules those picks out
            arm.taken += 1
        return history, []


def _by_ucb1(
    options: Sequence[Option], arms: dict[Option, _Arm], random: Callable[[], float]
) -> tuple[Option, bool]:
    """The option to try next, among those of this playout, and whether it is untried."""
    if untried := [option for option in options if option not in arms]:
        best = untried[floor(random() * len(untried))]
        arms[best] = _Arm(offered=len(options))
        return best, True
    top = -1.0
    for option in options:
        arm = arms[option]
        arm.offered += 1
        taken = arm.taken or 1  # a seat may come here twice in one playout
        bound = arm.won / taken + EXPLORATION * sqrt(log(arm.offered) / taken)
        if bound > top or (bound == top and random() < 0.5):
            top, best = bound, option
    return best, False


class _PlayoutTable(Table):
    """Plays one playout: the guessed history, then the tree, then random choices."""

    def __init__(self, seats: int, seat: int, options: Sequence[Option], rng: Random) -> None:
        super().__init__([None] * seats, rng)
        self._seat, self._options = seat, options
        self._present: dict[int, _Arm] = {}  # by the option's place

    def _begin(self, history: History, root: _Node) -> None:
        self._history = history
        self._answers = history.answers[::-1]
        self._node: _Node | None = root  # None once out of the tree
        self._taken: list[tuple[int, _Arm]] = []
        self._secrets: dict[int, Hashable] = {}
        self._calls, self._draws, self._standings = 0, [], []

    def _choice(self, call: Call, seat: int, options: list[Option], view: SeatView) -> Option:
        if self._answers:
            try:
                return options[self._answers.pop()]
            except IndexError:
                raise RulesError(UNLIKE) from None
        self._calls += 1
        if self._calls > MOST_CALLS:
            raise TooLong
        if self._node or not options:
            return self._in_tree(seat, options, None if call is CHOOSE else (seat,))
        return options[floor(self._random() * len(options))]

    def _outcome(self, call: Call, asked: Any, to: Seats) -> int:
        if self._answers:
            return self._answers.pop()
        outcome = super()._outcome(call, asked, to)
        self._happened(outcome, to)
        return outcome

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any:
        if self._answers:
            try:
                return cards.pop(self._answers.pop())
            except IndexError:
                raise RulesError(UNLIKE) from None
        card = super()._dealt(call, seat, cards, to)
        self._happened(card, to)
        return card

    def _shown(
        self, call: Call, seat: int | None, value: Any, to: Seats, cards: Any = None
    ) -> None:
        if self._taken and call is not Call.STANDINGS:
            self._happened(value, to)

    def _in_tree(self, seat: int, options: list[Option], to: Seats) -> Option:
        if not self._node or not options or seat not in self._players:
            return super()._choice(CHOOSE, seat, options, {})  # which says what is wrong
        if not self._taken:
            mine = self._options[self._picked(seat, range(len(self._options)), self._present)]
            at = place_of(mine, options)
            if seat != self._seat or at is None:
                raise RulesError(UNLIKE)
            option = options[at]
        elif len(options) > 1:
            arms = self._node.arms.setdefault((seat, self._known_to(seat)), {})
            try:
                option = self._picked(seat, options, arms)
            except TypeError:
                return super()._choice(CHOOSE, seat, options, {})  # which says what is wrong
        else:
            option = options[0]
        self._happened(option, to)
        return option

    def _picked(self, seat: int, options: Sequence[Option], arms: dict[Option, _Arm]) -> Option:
        """Pick by UCB1. An untried option ends the tree."""
        best, is_untried = _by_ucb1(options, arms, self._random)
        if is_untried:
            self._node = None
        self._taken.append((seat, arms[best]))
        return best

    def _happened(self, value: Any, to: Seats) -> None:
        self._calls += 1
        if self._calls > MOST_CALLS:
            raise TooLong
        if not self._node:
            return
        key = likeness(value)
        if to is None:
            if key not in self._node.after:
                self._node.after[key] = _Node()
            self._node = self._node.after[key]
        else:
            for seat in to:
                self._secrets[seat] = (self._known_to(seat), key)

    def _known_to(self, seat: int) -> Hashable:
        """What the seat has seen, in this playout, that not everyone has."""
        if seat not in self._secrets:
            past = self._history.secrets
            self._secrets[seat] = tuple([key for to, key in past if seat in to])
        return self._secrets[seat]

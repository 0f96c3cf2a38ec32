"""Calling a designer's `rules` with players in the seats. All of this runs in workers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from balance.games.own.bound_rules import BoundRules
from balance.games.own.deck_building import Cards
from balance.games.own.lineup import kinds_in, lineup_of
from balance.games.own.results import Result, silenced
from balance.games.own.setup import Setup
from balance.games.own.training import Training, prepared
from balance.model.players import Habit, habits_of
from balance.players.kinds import Sitting
from balance.players.simple import ByPlace, Restricted
from balance.table.log import Event, LoggedTable, SeenBy
from balance.table.names import name_of
from balance.table.table import (
    Choice,
    Draw,
    Option,
    Player,
    SeatView,
    Standings,
    Table,
    choices_and_draws,
    standings_of,
)
from balance.workers.activity import now_playing
from balance.workers.scripts import AFTER_OTHERS


@dataclass(slots=True)
class Played:
    """One game, and what was chosen and drawn in it."""

    index: int
    result: Result
    is_shared: bool = False  # the rules named every seat as a winner
    factions: tuple[str, ...] = ()  # by seat
    choices: Sequence[Choice] = ()
    draws: Sequence[Draw] = ()
    standings: Sequence[Standings] = ()
    reports: Sequence[tuple[str, int, int]] = ()  # a metric of some player's own, with its x and y

    def reported(self, metric: str) -> tuple[int, int]:
        own = [each for each in self.reports if each[0] == metric]
        return sum(each[1] for each in own), sum(each[2] for each in own)

    def role_of(self, seat: int) -> str | int:
        """What may set a seat's options apart from the others': its faction, or else its place."""
        return str(self.factions[seat - 1]) if self.factions else seat

    def offered_to(self, seat: int) -> set[str]:
        return {
            name_of(each) for who, options, _ in self.choices if who == seat for each in options
        }


class Guest(NamedTuple):
    """A deck that is not listed, in one seat of a deal of its own."""

    cards: Cards
    seat: int
    deal: int


class _Seat:
    """A seat whose player arrives at its first choice, so a game with none needs no training."""

    def __init__(self, arrive: Callable[[], Player]) -> None:
        self._arrive = arrive
        self.player: Player | None = None

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        self.player = self._arrive()
        self.choose = self.player.choose  # type: ignore[method-assign]  # spares later choices a call
        return self.player.choose(options, view)


class Dealer:
    """Plays the games of one setup. A game depends only on its index and on who plays it."""

    def __init__(self, setup: Setup, first: int, module: ModuleType | None = None) -> None:
        self.setup, self.rules = setup, BoundRules(setup, first, module)
        self._is_fresh = module is not None
        self.lineup, self._key = lineup_of(setup.design), setup.stream.key
        self.history: list[tuple[int, Sequence[str] | None]] = []  # each game's index and lineup
        self._kinds = setup.declaration.players
        self._policies: dict[tuple[str, int], Any] = {}
        self._reads_log: dict[str, bool] = {}  # by kind, once it has a policy
        self._logs: dict[tuple[str, ...], bool] = {}  # whether each lineup needs one
        self._adapted: dict[str, dict[str, Any]] = {}  # by kind, and then by the banned option
        self._reporters: list[tuple[str, Any]] = []  # of the game under way, by their metrics
        name_of.cache_clear()  # another game's options may equal these, as enums and numbers do

    def play(
        self,
        index: int,
        lineup: Sequence[str] | None = None,
        log: list[Event] | None = None,
        guest: Guest | None = None,
    ) -> Played:
        names, occasion = lineup or self.lineup, partial(self.occasion, index, lineup)
        if log is None and (not self.history or self._wants_log(names)):
            log = []
        self.history.append((index, lineup))
        deal = guest.deal if guest else index
        self.rules.seat_factions(deal >> 3 if guest else index)  # its last bits chose the seat
        if guest:
            self.rules.seat_deck(guest.seat, guest.cards)
            occasion = partial(_with_a_guest, guest.seat, self.rules.factions[guest.seat])
        self._reporters = []
        players = [
            _Seat(partial(self._player, name, at, index, deal, log))
            for at, name in enumerate(names, 1)
        ]
        chance = Random((deal << 64 | self._key) << 4)
        table = Table(players, chance) if log is None else LoggedTable(players, chance, log)
        now_playing(occasion)
        try:
            result = self.rules.result(table)
        except BaseException:
            when = occasion if guest else partial(self._after_error, index, lineup)
            with self.setup.script.blamed(when):  # which is slow
                raise
        if log is None and self._wants_log(names):  # a player that needs it has only now arrived
            return self.play(index, lineup, None, guest)
        if (is_shared := len(result.winners) == len(names)) and self.setup.has_rivals:
            result = result._replace(winners=())
        factions = tuple(self.rules.factions.values())
        reports = [(metric, x, y) for metric, each in self._reporters for x, y in [each.report()]]
        record = *choices_and_draws(table), standings_of(table)
        return Played(index, result, is_shared, factions, *record, reports)

    def occasion(self, index: int, lineup: Sequence[str] | None) -> str:
        return self.setup.occasion(index, lineup)

    def needs_log(self, lineup: Sequence[str]) -> bool:
        return any(kind.needs_log for kind in kinds_in(lineup, self._kinds).values())

    def policy(self, kind: str, index: int) -> Any:
        """What that kind of player has prepared for that game."""
        if not self._kinds[kind].prepare:
            return None
        if (key := (kind, self.setup.policy_number(index))) not in self._policies:
            self._policies[key] = prepared(Training.of_policy(self.setup, kind, index))
            self._reads_log[kind] = getattr(self._policies[key], "reads_log", False)
            self._logs.clear()
        return self._policies[key]

    def _wants_log(self, lineup: Sequence[str]) -> bool:
        if (key := tuple(lineup)) not in self._logs:
            readers = map(self._reads_log.get, kinds_in(lineup, self._kinds))
            self._logs[key] = self.needs_log(lineup) or any(readers)
        return self._logs[key]

    def _under_a_ban(self, kind: str, option: str, index: int) -> Any:
        """The policy that does better without that option, if there is one."""
        if kind not in self._adapted:
            parts = map(prepared, Training.for_bans(self.setup, kind, index))
            self._adapted[kind] = {name: part[name] for part in parts for name in part}
        return self._adapted[kind].get(option)

    def _after_error(self, index: int, lineup: Sequence[str] | None) -> str:
        def again(module: ModuleType) -> object:
            return Dealer(self.setup, index, module).play(index, lineup)

        with silenced():
            recurs = self._is_fresh or self.setup.script.fails_afresh(again)
        return self.setup.occasion(index, lineup) if recurs else AFTER_OTHERS

    def _player(
        self, name: str, seat: int, index: int, deal: int, log: list[Event] | None
    ) -> Player:
        rng, rules = Random((deal << 64 | self._key) << 4 | seat), self.rules
        name, effort, habits = _parts_of(name)
        seen = SeenBy(seat, () if log is None else log)
        kind, policy = self._kinds[name], self.policy(name, index)
        if (Habit.PLAN, "") in habits:
            policy = policy.by_its_best_plan
        sitting = Sitting(name, effort, seat, rng, rules, seen, policy)
        player = kind.take_seat(sitting)
        if kind.reports:
            self._reporters.append((kind.reports[0], player))
        for habit, option in habits:
            if habit in (Habit.FIRST, Habit.LAST):
                player = ByPlace(0 if habit == Habit.FIRST else -1)
            elif option:
                adapts = habit == Habit.NEVER and len(habits) == 1
                policy = self._under_a_ban(name, option, index) if adapts else None
                adapted = policy and kind.take_seat(replace(sitting, policy=policy))
                player = Restricted(player, option, habit == Habit.ALWAYS, rng, adapted)
        return player


def _with_a_guest(seat: int, deck: Any) -> str:
    cards = ", ".join(f"{copies} {name}" for name, copies in Counter(deck.cards).items())
    return f"seat {seat} had a deck that is legal but not listed: {cards}"


@lru_cache
def _parts_of(name: str) -> tuple[str, int | None, Sequence[tuple[str, str]]]:
    """The kind, the effort and the habits in a name such as "search:64/never:Gold"."""
    player, habits = habits_of(name)
    kind, _, effort = player.partition(":")
    return kind, int(effort) if effort else None, habits

"""Calling a designer's `rules` with players in the seats. All of this runs in workers."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from random import Random
from types import ModuleType
from typing import Any

from balance.base.errors import RulesError, RunError
from balance.games.own.file.declaration import Declaration
from balance.games.own.file.design import OwnDesign
from balance.games.own.file.sheets import rows_of, tuned_sheets
from balance.games.own.lineup import kinds_in, lineup_of, seating
from balance.games.own.results import Result, checked_result, settings_of, silenced
from balance.model.players import Habit, habits_of
from balance.players.kinds import Sitting
from balance.players.simple import ByPlace, Restricted
from balance.stats.streams import Purpose, Stream
from balance.table.calls import with_remedy
from balance.table.log import Event, LoggedTable, seen_by
from balance.table.names import name_of
from balance.table.rows import Row
from balance.table.table import (
    Choice,
    Draw,
    Factions,
    Option,
    Player,
    SeatView,
    Standings,
    Table,
    TooLong,
    choices_and_draws,
    choices_made,
    standings_of,
)
from balance.workers.activity import now_playing
from balance.workers.kept import kept
from balance.workers.scripts import AFTER_OTHERS, Script, replay_command

# Policies take turns in a block of games, and each block of the first few has its own.
POLICIES_A_BLOCK, POLICIES_FOR_TRIALS, BLOCKS = 10, 2, 4
SIMULATIONS_A_BLOCK = 2
RUN_WITH_EVERY_POLICY = 20  # games in a row, anywhere in a block


@dataclass(frozen=True)
class Setup:
    """One design of one file, on one stream."""

    script: Script
    declaration: Declaration = field(compare=False)
    design: OwnDesign
    stream: Stream
    has_rivals: bool = field(default=False, compare=False)  # so a win that all share is a draw

    def policy_number(self, index: int) -> int:
        """By the digits' sum, so that it is in step with no rotation of the seats."""
        turn = sum(map(int, str(index)))
        if self.stream.purpose is Purpose.SEARCH:
            return turn % POLICIES_FOR_TRIALS
        block = index // (SIMULATIONS_A_BLOCK * self.declaration.games) % BLOCKS
        return block * POLICIES_A_BLOCK + turn % POLICIES_A_BLOCK

    def sample_with_every_policy(self, games: range) -> list[int]:
        """A few of the games, which between them meet every policy that the whole range does."""
        block = SIMULATIONS_A_BLOCK * self.declaration.games
        next_block = -(-games.start // block) * block
        starts = [games.start, *range(next_block, games.stop, block)[:BLOCKS]]
        runs = (range(start, min(start + RUN_WITH_EVERY_POLICY, games.stop)) for start in starts)
        return list(itertools.chain(*runs))

    def training(self, kind: str, index: int) -> "Training":
        design = self.design.changed({"lineup": kind})
        setup = Setup(self.script, self.declaration, design, self.stream)
        return Training(setup, self.policy_number(index), index)

    def occasion(self, index: int, lineup: Sequence[str] | None = None) -> str:
        """How to see that game again, for an error's message."""
        design, declared = self.design, self.declaration.settings
        if self.declaration.has_rules:
            names = lineup or lineup_of(design)
            design = design.changed({"lineup": ",".join(names if len({*names}) > 1 else names[:1])})
        changed = {key: value for key, value in design.entries if value != declared[key].current}
        return f"to see it again: {replay_command(self.script.path, changed, self.stream, index)}"


@dataclass(frozen=True)
class Training:
    """A job that makes one policy for the kind of player in its design's lineup."""

    setup: Setup
    number: int
    index: int = field(compare=False)  # of a game that the policy plays

    def __call__(self) -> Any:
        def occasion() -> str:
            return f"while the {kind} practised; {self.setup.occasion(self.index)}"

        def next_game() -> None:
            now_playing(occasion)
            rules.seat_factions(next(indices))

        setup, indices, kind = self.setup, itertools.count(), self.setup.design["lineup"]
        prepare = setup.declaration.players[kind].prepare
        assert prepare
        with silenced(), setup.script.blamed(occasion):
            rules = BoundRules(setup, self.index)
            rules.before_each = next_game
            return prepare(rules, dict(setup.design.entries), self.number << 64 | setup.stream.key)


class BoundRules:
    """The designer's function, with one design's settings."""

    def __init__(self, setup: Setup, first: int, module: ModuleType | None = None) -> None:
        now_playing(partial(setup.occasion, first))  # loading the file can hang too
        self.module = module or setup.script.module()
        self.seats: int = setup.design["players"]
        self.before_each: Callable[[], object] | None = None  # for games that players imagine
        self.is_told = False  # so that what those print must be dropped
        declared = setup.declaration
        tuned = tuned_sheets(declared.sheets, setup.design)
        sheets = {name: rows_of(sheet) for name, sheet in tuned.items()}
        self.settings, self._figures = settings_of(setup.design, sheets), declared.figures
        self._rows = list(sheets[declared.factions].values()) if declared.factions else []
        self.factions: Mapping[int, Row] = {}
        self.seat_factions(first)
        self._rules: Any = getattr(self.module, "rules", None)
        if not callable(self._rules):
            raise RunError(f"{setup.script.path}: a game needs a function rules(settings, table).")

    def seat_factions(self, index: int) -> None:
        """Seat the factions of that game. They stay for every game imagined before the next."""
        if self._rows:
            self.factions = Factions(enumerate(seating(self._rows, self.seats, index), 1))

    def winners(self, table: Any) -> Collection[int]:
        if self.before_each:
            self.before_each()
        if self._rows:
            table.factions = self.factions
        try:
            if self.is_told:
                with silenced():
                    returned = self._rules(self.settings(), table)
            else:
                returned = self._rules(self.settings(), table)
        except TooLong:
            return ()
        except TypeError as error:
            raise with_remedy(error) from None
        if type(returned) is dict and returned.get("winner") in range(1, self.seats + 1):
            return (returned["winner"],)
        return self._checked(returned, 0).winners

    def result(self, table: Table) -> Result:
        if self._rows:
            table.factions = self.factions
        try:
            returned = self._rules(self.settings(), table)
        except TooLong:
            returned = {"unfinished": True}
        except TypeError as error:
            raise with_remedy(error) from None
        return self._checked(returned, choices_made(table))

    def _checked(self, returned: object, choices: int) -> Result:
        try:
            return checked_result(returned, self._figures, self.seats, choices)
        except ValueError as error:
            raise RulesError(f"what rules returned: {error}") from None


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
        self._logs = self.needs_log(self.lineup)
        self._policies: dict[tuple[str, int], Any] = {}
        self._reporters: list[tuple[str, Any]] = []  # of the game under way, by their metrics
        name_of.cache_clear()  # another game's options may equal these, as enums and numbers do

    def play(
        self, index: int, lineup: Sequence[str] | None = None, log: list[Event] | None = None
    ) -> Played:
        names, occasion = lineup or self.lineup, partial(self.setup.occasion, index, lineup)
        if log is None and (self.needs_log(lineup) if lineup else self._logs):
            log = []
        self.history.append((index, lineup))
        self.rules.seat_factions(index)
        self._reporters = []
        players = [
            _Seat(partial(self._player, name, at, index, log)) for at, name in enumerate(names, 1)
        ]
        chance = Random((index << 64 | self._key) << 4)
        table = Table(players, chance) if log is None else LoggedTable(players, chance, log)
        now_playing(occasion)
        try:
            result = self.rules.result(table)
        except BaseException:
            with self.setup.script.blamed(partial(self._after_error, index, lineup)):  # is slow
                raise
        if (is_shared := len(result.winners) == len(names)) and self.setup.has_rivals:
            result = result._replace(winners=())
        factions = tuple(self.rules.factions.values())
        reports = [(metric, x, y) for metric, each in self._reporters for x, y in [each.report()]]
        record = *choices_and_draws(table), standings_of(table)
        return Played(index, result, is_shared, factions, *record, reports)

    def needs_log(self, lineup: Sequence[str]) -> bool:
        return any(kind.needs_log for kind in kinds_in(lineup, self._kinds).values())

    def policy(self, kind: str, index: int) -> Any:
        """What that kind of player has prepared for that game."""
        if not self._kinds[kind].prepare:
            return None
        if (key := (kind, self.setup.policy_number(index))) not in self._policies:
            self._policies[key] = kept(self.setup.training(kind, index))
        return self._policies[key]

    def _after_error(self, index: int, lineup: Sequence[str] | None) -> str:
        def again(module: ModuleType) -> object:
            return Dealer(self.setup, index, module).play(index, lineup)

        with silenced():
            recurs = self._is_fresh or self.setup.script.fails_afresh(again)
        return self.setup.occasion(index, lineup) if recurs else AFTER_OTHERS

    def _player(self, name: str, seat: int, index: int, log: list[Event] | None) -> Player:
        rng, rules = Random((index << 64 | self._key) << 4 | seat), self.rules
        name, effort, habits = _parts_of(name)
        seen = partial(seen_by, seat, () if log is None else log)
        kind, policy = self._kinds[name], self.policy(name, index)
        player = kind.take_seat(Sitting(name, effort, seat, rng, rules, rules.module, seen, policy))
        if kind.reports:
            self._reporters.append((kind.reports[0], player))
        for habit, option in habits:
            if option:
                player = Restricted(player, option, habit == Habit.ALWAYS, rng)
            else:
                player = ByPlace(0 if habit == Habit.FIRST else -1)
        return player


@lru_cache
def _parts_of(name: str) -> tuple[str, int | None, Sequence[tuple[str, str]]]:
    """The kind, the effort and the habits in a name such as "search:64/never:Gold"."""
    player, habits = habits_of(name)
    kind, _, effort = player.partition(":")
    return kind, int(effort) if effort else None, habits

"""Calling a designer's `rules` with players in the seats. All of this runs in workers."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from balance.base.errors import RulesError, RunError
from balance.games.custom.declaration import Declaration
from balance.games.custom.design import CustomDesign
from balance.games.custom.playing import Result, checked_result, settings_of, silenced, to_see_again
from balance.games.custom.sheets import rows_of, tuned_sheets
from balance.games.rules.lineup import has_search, is_search, lineup_of, seating
from balance.model.players import LEARNER, RANDOM
from balance.players.learner import Learner, Policy, train
from balance.players.log import Event, LoggedTable, seen_by
from balance.players.rows import Row
from balance.players.search import DEFAULT_PLAYOUTS, SearchPlayer
from balance.players.simple import RandomPlayer, Strategy
from balance.players.table import (
    Choice,
    Draw,
    Factions,
    Option,
    Player,
    Table,
    TooLong,
    View,
    choices_and_draws,
    choices_made,
)
from balance.stats.streams import Purpose, Stream
from balance.workers.activity import now_playing
from balance.workers.kept import kept
from balance.workers.scripts import Script

# Policies take turns in a block of games, and each block of the first few has its own.
POLICIES_A_BLOCK, POLICIES_FOR_TRIALS, BLOCKS = 10, 2, 4
SIMULATIONS_A_BLOCK = 2
RUN_WITH_EVERY_POLICY = 20  # games in a row, anywhere in a block

Wrap = Callable[[Player], Player]


@dataclass(frozen=True)
class Setup:
    """One design of one file, on one stream."""

    script: Script
    declaration: Declaration = field(compare=False)
    design: CustomDesign
    stream: Stream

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

    def training(self, index: int) -> "Training":
        design = self.design.changed({"lineup": LEARNER})
        setup = Setup(self.script, self.declaration, design, self.stream)
        return Training(setup, self.policy_number(index), index)

    def occasion(self, index: int, lineup: Sequence[str] | None = None) -> str:
        design = self.design.changed({"lineup": ",".join(lineup)}) if lineup else self.design
        return to_see_again(self.script, self.declaration, design, self.stream, index)


@dataclass(frozen=True)
class Training:
    """Call it for one policy, learnt afresh by self-play."""

    setup: Setup
    number: int
    index: int = field(compare=False)  # of a game that the policy plays

    def __call__(self) -> Policy:
        def occasion() -> str:
            return f"while the learner practised; {self.setup.occasion(self.index)}"

        def next_game() -> None:
            now_playing(occasion)
            rules.seat_factions(next(indices))

        setup, indices = self.setup, itertools.count()
        with silenced(), setup.script.blamed(occasion):
            rules = BoundRules(setup, self.index)
            rules.before_each = next_game
            seed = self.number << 64 | setup.stream.key
            return train(rules, setup.design["learner_training"], seed)


class BoundRules:
    """The designer's function, with one design's settings."""

    def __init__(self, setup: Setup, first: int) -> None:
        now_playing(partial(setup.occasion, first))  # loading the file can hang too
        self.module = setup.script.module()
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
        """For that game, and for every game that is imagined until the next is seated."""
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
        return self._checked(returned, choices_made(table))

    def _checked(self, returned: object, choices: int) -> Result:
        try:
            return checked_result(returned, self._figures, self.seats, choices)
        except ValueError as error:
            raise RulesError(f"what rules returned: {error}") from None


@dataclass(slots=True)
class Played:
    """One game, and what was chosen and drawn in it."""

    result: Result
    factions: tuple[str, ...]  # by seat
    choices: list[Choice]
    draws: list[Draw]
    searches: int = 0  # choices made by the search player
    misfits: int = 0  # those for which it found no hidden cards that fit


class _Seat:
    """Its player arrives at its first choice, so that a game with none needs no training."""

    def __init__(self, arrive: Callable[[], Player]) -> None:
        self._arrive = arrive
        self.player: Player | None = None

    def choose(self, options: Sequence[Option], view: View) -> Option:
        self.player = self._arrive()
        self.choose = self.player.choose  # type: ignore[method-assign]  # spares later choices a call
        return self.player.choose(options, view)


class Dealer:
    """Plays the games of one setup. A game depends only on its index and on who plays it."""

    def __init__(self, setup: Setup, first: int) -> None:
        self.setup, self.rules = setup, BoundRules(setup, first)
        self.lineup, self._key = lineup_of(setup.design), setup.stream.key
        self._searches = has_search(self.lineup)
        self._policies: dict[int, Policy] = {}

    def play(
        self,
        index: int,
        lineup: Sequence[str] | None = None,
        wraps: dict[int, Wrap] | None = None,
        log: list[Event] | None = None,
    ) -> Played:
        """`wraps` change how some seats play."""
        names, occasion = lineup or self.lineup, partial(self.setup.occasion, index, lineup)
        searches = has_search(lineup) if lineup else self._searches
        if log is None and searches:
            log = []
        self.rules.seat_factions(index)
        seats = [
            _Seat(partial(self._player, name, at, index, log)) for at, name in enumerate(names, 1)
        ]
        players: list[Player] = list(seats)
        for seat, wrap in wraps.items() if wraps else ():
            players[seat - 1] = wrap(players[seat - 1])
        chance = Random((index << 64 | self._key) << 4)
        table = Table(players, chance) if log is None else LoggedTable(players, chance, log)
        now_playing(occasion)
        try:
            result = self.rules.result(table)
        except BaseException:
            with self.setup.script.blamed(occasion):  # too slow to enter for every game
                raise
        played = Played(result, tuple(self.rules.factions.values()), *choices_and_draws(table))
        for each in seats if searches else ():
            if isinstance(each.player, SearchPlayer):
                played.searches += each.player.choices
                played.misfits += each.player.misfits
        return played

    def _player(self, name: str, seat: int, index: int, log: list[Event] | None) -> Player:
        rng = Random((index << 64 | self._key) << 4 | seat)
        if name == LEARNER:
            number = self.setup.policy_number(index)
            if number not in self._policies:
                self._policies[number] = kept(self.setup.training(index))
            return Learner(self._policies[number], seat, rng)
        if name == RANDOM:
            return RandomPlayer(rng)
        if is_search(name):
            playouts = int(name.partition(":")[2] or DEFAULT_PLAYOUTS)
            return SearchPlayer(self.rules, seat, lambda: seen_by(seat, log or ()), playouts, rng)
        return Strategy(getattr(self.rules.module, name), rng)

"""A designer's `rules` with one design's settings. All of this runs in workers."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from types import ModuleType
from typing import Any

from balance.base.errors import RulesError, RunError
from balance.games.own.deck_building import Builder, Cards
from balance.games.own.file.sheets import rows_of, tuned_sheets
from balance.games.own.lineup import seating
from balance.games.own.results import Result, checked_result, settings_of, silenced
from balance.games.own.setup import Setup
from balance.table.calls import with_remedy
from balance.table.rows import Row
from balance.table.table import (
    Factions,
    Table,
    TooLong,
    choices_made,
)
from balance.workers.activity import now_playing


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
        self.builder: Builder | None = None
        if decks := declared.decks:
            legal = self._is_legal if decks.has_legal else None
            self.builder = builder = Builder(decks, sheets[decks.pool], legal)
            rows = (builder.row(cards, name) for name, cards in builder.listed.items())
            sheets[decks.sheet] = {row: row for row in rows}
            self.settings = settings_of(setup.design, sheets)
            with setup.script.blamed("while checking the listed decks"):
                builder.check_listed()
        self._rows = list(sheets[declared.factions].values()) if declared.factions else []
        self.factions: dict[int, Row] = {}
        self._strategies = declared.strategies
        self.seat_factions(first)
        self._rules: Any = getattr(self.module, "rules", None)
        if not callable(self._rules):
            raise RunError(f"{setup.script.path}: a game needs a function rules(settings, table).")

    @cached_property
    def strategies(self) -> Mapping[str, Any]:
        return {name: getattr(self.module, name) for name in self._strategies}

    def seat_factions(self, index: int) -> None:
        """Seat the factions of that game. They stay for every game imagined before the next."""
        if self._rows:
            self.factions = Factions(enumerate(seating(self._rows, self.seats, index), 1))

    def seat_deck(self, seat: int, cards: Cards) -> None:
        """Give one seat a deck that is not listed, until the factions are next seated."""
        assert self.builder
        self.factions[seat] = self.builder.row(cards)

    def _is_legal(self, cards: list[Row]) -> Any:
        return self.module.legal(cards, self.settings())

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

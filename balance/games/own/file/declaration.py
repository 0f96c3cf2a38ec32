"""What a game's file declares. The declarations are literals, so they are read and never run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, blaming, unknown
from balance.base.tables import TomlTable
from balance.base.validation import Strict, check_name, shown, validated
from balance.games.own.file.decks import Constructed, read_decks
from balance.games.own.file.literals import binds, literals
from balance.games.own.file.settings import read_settings
from balance.games.own.file.sheets import DeclaredSheet, read_sheets
from balance.players.kinds import KINDS, STRATEGY, PlayerKind
from balance.sheets.cards.sheet import CardSheet
from balance.space.settings import Setting
from balance.workers.scripts import Script

RESULT_KEYS = ("winner", "turns", "unfinished")
TAKEN_NAMES = (
    *RESULT_KEYS,
    "index",
    "outcome",
    "minutes",
    "draw_rate",
    "unfinished_rate",
    "seat_win_rate",
)
TAKEN_BY_RULES = ("won_rate", "skill_win_rate", "search_misfit_rate")
MOST_FACTIONS = 30
PAIRINGS = "pairing_win_rate"  # the family of metrics that has two factions in each name
GAMES_A_PAIRING, MOST_USUAL_GAMES = 2_000, 100_000


class _Constants(Strict):
    TITLE: str | None = None
    SETTINGS: dict[str, Any] = Field(default_factory=dict)
    FIGURES: dict[str, str] = Field(default_factory=dict)
    TARGETS: dict[str, Any] = Field(default_factory=lambda: {"seat_gap": {"max": 0.01}})
    GAMES: int = Field(20_000, ge=100, le=10_000_000)


class _RulesConstants(_Constants):
    # Every design of such a game trains its players, and their luck adds to that of the games.
    TARGETS: dict[str, Any] = Field(default_factory=lambda: {"seat_gap": {"max": 0.02}})
    GAMES: int = Field(10_000, ge=100, le=10_000_000)
    STRATEGIES: list[str] | tuple[str, ...] = ()
    SHEETS: dict[str, DeclaredSheet] = Field(default_factory=dict)
    FACTIONS: str | None = None


@dataclass(frozen=True)
class Declaration:
    title: str
    settings: Mapping[str, Setting]  # a member of a group is "counts.Fire"
    figures: Mapping[str, str]  # names and meanings
    targets: TomlTable
    games: int
    has_rules: bool = False  # and no `play`
    has_targets: bool = False  # of its own
    strategies: tuple[str, ...] = ()
    players: Mapping[str, PlayerKind] = field(default_factory=dict)  # that a lineup may name
    sheets: Mapping[str, CardSheet] = field(default_factory=dict)
    factions: str | None = None  # the name of a sheet
    decks: Constructed | None = None

    @property
    def faction_names(self) -> list[str]:
        if self.decks:
            return list(self.decks.lists.decks)
        return list(self.sheets[self.factions].rows) if self.factions else []


def read_declaration(script: Script) -> tuple[Script, Declaration]:
    """The script comes back with the files of its sheets."""
    with blaming(script.path):
        has_rules = _has_rules(script.source)
        model = _RulesConstants if has_rules else _Constants
        given = validated(model, literals(script.source, list(model.model_fields)), "")
        taken = TAKEN_NAMES + TAKEN_BY_RULES if has_rules else TAKEN_NAMES
        title = given.TITLE or Path(script.name).stem
        check_name(title, "game", "TITLE")
        for name, meaning in given.FIGURES.items():
            check_name(meaning or name, "figure", "FIGURES")
            if not name.isidentifier() or name in taken:
                problem = "is taken" if name in taken else "must be one word, like times_bust"
                raise InputError(f"the name {shown(name)} {problem}", "FIGURES")
        settings = read_settings(given.SETTINGS, has_rules)
        found = Declaration(title, settings, given.FIGURES, given.TARGETS, given.GAMES, has_rules)
        found = replace(found, has_targets="TARGETS" in given.model_fields_set)
        if isinstance(given, _RulesConstants):
            return _of_rules(script, given, found)
        return script, found


def _of_rules(
    script: Script, given: _RulesConstants, found: Declaration
) -> tuple[Script, Declaration]:
    taken = {key.partition(".")[0] for key in found.settings}
    for name in given.SHEETS:
        if not name.isidentifier() or name in taken:
            problem = "is a setting's too" if name in taken else "must be one word, like cards"
            raise InputError(f"the name {shown(name)} {problem}", "SHEETS")
    script, sheets, cells = read_sheets(script, given.SHEETS)
    script, decks = read_decks(script, given.SHEETS, sheets)
    strategies, settings = _strategies(given, script.source), {**found.settings, **cells}
    players = KINDS | dict.fromkeys(strategies, STRATEGY)
    found = replace(found, settings=settings, strategies=strategies, players=players, sheets=sheets)
    if decks and given.FACTIONS not in (None, decks.sheet):
        raise InputError(f"the decks are the factions, so write {shown(decks.sheet)}", "FACTIONS")
    found = replace(found, decks=decks, factions=decks.sheet if decks else given.FACTIONS)
    if found.factions is None:
        return script, found
    if found.factions not in given.SHEETS:
        raise unknown("sheet", found.factions, sheets, "FACTIONS")
    if not 2 <= (count := len(found.faction_names)) <= MOST_FACTIONS:
        kind = "decks" if decks else "rows"
        raise InputError(f"needs a sheet of 2 to {MOST_FACTIONS} {kind}, not {count:,}", "FACTIONS")
    if "GAMES" not in given.model_fields_set:
        enough = min(GAMES_A_PAIRING * count * (count - 1) // 2, MOST_USUAL_GAMES)
        found = replace(found, games=max(found.games, enough))
    return script, found


def _has_rules(source: str) -> bool:
    """A file with its own `play` keeps to that. Inside `rules`, play is a name like any other."""
    if binds(source, "rules", at_top=True) and not binds(source, "play", at_top=True):
        return True
    if binds(source, "play"):
        return False
    raise InputError(
        "a game needs a function rules(settings, table), or a function play(settings, rng). "
        "See `balance init custom`."
    )


def _strategies(given: _RulesConstants, source: str) -> tuple[str, ...]:
    for name in given.STRATEGIES:
        if name in KINDS:
            raise InputError(f"the name {shown(name)} is taken", "STRATEGIES")
        if not binds(source, name, at_top=True):
            problem = (
                f"{shown(name)} needs a function of that name, which takes options, view and rng"
            )
            raise InputError(problem, "STRATEGIES")
    return tuple(dict.fromkeys(given.STRATEGIES))

"""What a game's file declares. The declarations are literals, so they are read and never run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, blaming, unknown
from balance.base.tables import TomlTable
from balance.base.validation import Strict, check_name, shown, validated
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
    strategies, settings = _strategies(given, script.source), {**found.settings, **cells}
    players = KINDS | dict.fromkeys(strategies, STRATEGY)
    found = replace(found, settings=settings, strategies=strategies, players=players, sheets=sheets)
    if given.FACTIONS is None:
        return script, found
    if given.FACTIONS not in sheets:
        raise unknown("sheet", given.FACTIONS, sheets, "FACTIONS")
    if not 2 <= (count := len(sheets[given.FACTIONS].rows)) <= MOST_FACTIONS:
        raise InputError(f"needs a sheet of 2 to {MOST_FACTIONS} rows, not {count:,}", "FACTIONS")
    if "GAMES" not in given.model_fields_set:
        enough = min(GAMES_A_PAIRING * count * (count - 1) // 2, MOST_USUAL_GAMES)
        found = replace(found, games=max(found.games, enough))
    return script, replace(found, factions=given.FACTIONS)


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

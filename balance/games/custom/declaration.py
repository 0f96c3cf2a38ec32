"""What a game's file declares. The declarations are literals, so they are read and never run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, blaming
from balance.base.tables import Table
from balance.base.validation import Strict, check_name, shown, validated
from balance.games.custom.literals import binds, literals
from balance.games.custom.settings import read_settings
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
PLAYER_NAMES = ("random", "learner", "search")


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


@dataclass(frozen=True)
class Declaration:
    title: str
    settings: Mapping[str, Setting]  # a member of a group is "counts.Fire"
    figures: Mapping[str, str]  # names and meanings
    targets: Table
    games: int
    has_rules: bool = False  # and no `play`
    strategies: tuple[str, ...] = ()


def read_declaration(script: Script) -> Declaration:
    with blaming(script.path):
        has_rules = _has_rules(script.source)
        model = _RulesConstants if has_rules else _Constants
        given = validated(model, literals(script.source, list(model.model_fields)), "")
        taken = TAKEN_NAMES + TAKEN_BY_RULES * has_rules
        title = given.TITLE or Path(script.name).stem
        check_name(title, "game", "TITLE")
        for name, meaning in given.FIGURES.items():
            check_name(meaning or name, "figure", "FIGURES")
            if not name.isidentifier() or name in taken:
                problem = "is taken" if name in taken else "must be one word, like times_bust"
                raise InputError(f"the name {shown(name)} {problem}", "FIGURES")
        settings = read_settings(given.SETTINGS, has_rules)
        strategies = _strategies(given, script.source) if isinstance(given, _RulesConstants) else ()
        return Declaration(
            title, settings, given.FIGURES, given.TARGETS, given.GAMES, has_rules, strategies
        )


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
        if name in PLAYER_NAMES:
            raise InputError(f"the name {shown(name)} is taken", "STRATEGIES")
        if not binds(source, name, at_top=True):
            problem = (
                f"{shown(name)} needs a function of that name, which takes options, view and rng"
            )
            raise InputError(problem, "STRATEGIES")
    return tuple(dict.fromkeys(given.STRATEGIES))

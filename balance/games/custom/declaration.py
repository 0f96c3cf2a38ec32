"""What a game's file declares. The declarations are literals, so they are read and never run."""

import keyword
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, blaming
from balance.base.tables import Table
from balance.base.validation import Strict, check_name, shown, validated
from balance.games.custom.literals import binds, literals
from balance.games.custom.settings import Declared, declared
from balance.workers.scripts import Script

MOST_PLAYERS = 100

# Every game has these, and may give them other values or a range.
BUILT_IN_SETTINGS = {"players": 2, "seconds_per_turn": 5.0}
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


class _Constants(Strict):
    TITLE: str | None = None
    SETTINGS: dict[str, Any] = Field(default_factory=dict)
    FIGURES: dict[str, str] = Field(default_factory=dict)
    TARGETS: dict[str, Any] = Field(default_factory=lambda: {"seat_gap": {"max": 0.01}})
    GAMES: int = Field(20_000, ge=100, le=10_000_000)


@dataclass(frozen=True)
class Declaration:
    title: str
    settings: Mapping[str, Declared]  # a member of a group is "counts.Fire"
    figures: Mapping[str, str]  # names and meanings
    targets: Table
    games: int


def read_declaration(script: Script) -> Declaration:
    with blaming(script.path):
        if not binds(script.source, "play"):
            raise InputError(
                "a game needs a function play(settings, rng). See `balance init custom`."
            )
        given = validated(_Constants, literals(script.source, list(_Constants.model_fields)), "")
        title = given.TITLE or Path(script.name).stem
        check_name(title, "game", "TITLE")
        for name, meaning in given.FIGURES.items():
            check_name(meaning or name, "figure", "FIGURES")
            if not name.isidentifier() or name in TAKEN_NAMES:
                problem = "is taken" if name in TAKEN_NAMES else "must be one word, like times_bust"
                raise InputError(f"the name {shown(name)} {problem}", "FIGURES")
        return Declaration(
            title, _settings(given.SETTINGS), given.FIGURES, given.TARGETS, given.GAMES
        )


def _settings(table: Table) -> dict[str, Declared]:
    settings = {}
    for name, entry in {**BUILT_IN_SETTINGS, **table}.items():
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise InputError(f"the name {shown(name)} must be one word, like hand_size", "SETTINGS")
        if _is_group(entry, f"SETTINGS.{name}") and name not in BUILT_IN_SETTINGS:
            for member, inner in entry.items():
                check_name(member, "setting", f"SETTINGS.{name}")
                settings[f"{name}.{member}"] = declared(inner, f"SETTINGS.{name}.{member}")
        else:
            settings[name] = declared(entry, f"SETTINGS.{name}")
    settings["players"] = settings["players"].bounded(int, 1, MOST_PLAYERS, "SETTINGS.players")
    pace = settings["seconds_per_turn"]
    settings["seconds_per_turn"] = pace.bounded(float, 0.001, 86_400, "SETTINGS.seconds_per_turn")
    return settings


def _is_group(entry: object, key: str) -> bool:
    if not isinstance(entry, dict) or not entry or "default" in entry:
        return False
    if not all(isinstance(member, str) for member in entry):
        raise InputError('the members of a group need names in quotes, such as "7"', key)
    if get_close_matches("default", entry, cutoff=0.8):
        return False  # a misspelt setting, which is then told so
    if entry.keys() <= {"min", "max", "step", "choices", "price"}:
        raise InputError("needs a default", key)
    return True

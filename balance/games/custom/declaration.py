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


class _Constants(Strict):
    TITLE: str | None = None
    SETTINGS: dict[str, Any] = Field(default_factory=dict)
    FIGURES: dict[str, str] = Field(default_factory=dict)
    TARGETS: dict[str, Any] = Field(default_factory=lambda: {"seat_gap": {"max": 0.01}})
    GAMES: int = Field(20_000, ge=100, le=10_000_000)


@dataclass(frozen=True)
class Declaration:
    title: str
    settings: Mapping[str, Setting]  # a member of a group is "counts.Fire"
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
            title, read_settings(given.SETTINGS), given.FIGURES, given.TARGETS, given.GAMES
        )

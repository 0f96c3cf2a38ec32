"""From `SETTINGS` in a designer's file to settings, whose current value is the default."""

import keyword
from dataclasses import asdict, replace
from difflib import get_close_matches
from typing import Any

from pydantic import Field

from balance.base.errors import InputError
from balance.base.tables import TomlTable
from balance.base.validation import Strict, check_name, shown, validated
from balance.players.learner.schooling import SUITS_THE_GAME
from balance.space.knobs import Value
from balance.space.settings import LARGEST, MOST_PRICE, STEP_PRICE, Setting, Span

# Every game has these, and may give them other values or a range.
BUILT_IN_SETTINGS: dict[str, Any] = {"players": 2, "seconds_per_turn": 5.0}
BOUNDS: dict[str, Any] = {"players": (int, 1, 100), "seconds_per_turn": (float, 0.001, 86_400)}
RULES_SETTINGS = {"lineup": "learner", "learner_training": SUITS_THE_GAME}
RULES_BOUNDS = {"players": (int, 1, 8), "lineup": (str, 0, 0), "learner_training": (int, 0, 10**9)}


class _Declared(Strict):
    default: bool | int | float | str
    min: int | float | None = None
    max: int | float | None = None
    step: int | float | None = Field(None, gt=0)
    choices: list[bool | int | float | str] | None = Field(None, min_length=1)
    price: float = Field(STEP_PRICE, ge=0, le=MOST_PRICE)


def read_settings(table: TomlTable, has_rules: bool) -> dict[str, Setting]:
    """A member of a group is "counts.Fire"."""
    built_in = BUILT_IN_SETTINGS | (RULES_SETTINGS if has_rules else {})
    if has_rules and isinstance(table.get("lineup"), list | tuple):
        table = {**table, "lineup": ",".join(map(str, table["lineup"]))}
    settings = {}
    for name, entry in {**built_in, **table}.items():
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise InputError(f"the name {shown(name)} must be one word, like hand_size", "SETTINGS")
        if _is_group(entry, f"SETTINGS.{name}") and name not in built_in:
            for member, inner in entry.items():
                check_name(member, "setting", f"SETTINGS.{name}")
                setting = _setting(inner, f"SETTINGS.{name}.{member}")
                settings[f"{name}.{member}"] = replace(setting, groups=(name,))
        else:
            settings[name] = _setting(entry, f"SETTINGS.{name}")
    for name, (kind, low, high) in (BOUNDS | (RULES_BOUNDS if has_rules else {})).items():
        settings[name] = _bounded(settings[name], kind, low, high, f"SETTINGS.{name}")
    return settings


def default_limit(setting: Setting) -> TomlTable | list[Value] | None:
    """Its entry in `[search]`, if it is searched by default."""
    if setting.usual is None:
        return list(setting.choices) or None
    return {part: value for part, value in asdict(setting.usual).items() if value is not None}


def _is_group(entry: object, key: str) -> bool:
    if not isinstance(entry, dict) or not entry or "default" in entry:
        return False
    if not all(isinstance(member, str) for member in entry):
        raise InputError('the members of a group need names in quotes, such as "7"', key)
    if get_close_matches("default", entry, cutoff=0.8):
        return False  # a misspelt setting, which is then told so
    if entry.keys() <= _Declared.model_fields.keys():
        raise InputError("needs a default", key)
    return True


def _setting(entry: object, key: str) -> Setting:
    """A bare value is fixed unless an experiment says otherwise."""
    if not isinstance(entry, dict | bool | int | float | str):
        problem = "must be a number, text, True, False or a dict. Keep other data in a constant."
        raise InputError(problem, key)
    table: dict[str, Any] = dict(entry) if isinstance(entry, dict) else {"default": entry}
    if isinstance(table.get("choices"), tuple):
        table["choices"] = list(table["choices"])
    given = validated(_Declared, table, key)
    span = given.model_dump(include={"min", "max", "step"}, exclude_none=True)
    choices = tuple(dict.fromkeys(given.choices or ()))
    kinds = {type(value) for value in (given.default, *span.values(), *choices)}
    kind = float if kinds == {int, float} else type(given.default)
    if span and (choices or kind not in (int, float)):
        raise InputError("min, max and step are for numbers that have no choices", key)
    if span and (given.min is None or given.max is None or given.min > given.max):
        raise InputError("needs a min and a max, in that order", key)
    low, high = max(span.get("min", -LARGEST), -LARGEST), min(span.get("max", LARGEST), LARGEST)
    usual = Span(**span) if span else None
    setting = Setting(given.default, kind, low, high, choices, usual, given.price)
    choices = tuple(setting.checked(choice, f"{key}.choices") for choice in choices)
    default = setting.checked(given.default, f"{key}.default")
    return replace(setting, current=default, choices=choices)


def _bounded(setting: Setting, kind: type[Any], low: float, high: float, key: str) -> Setting:
    """For the settings that `balance` itself reads."""
    narrower = replace(setting, kind=kind, low=max(setting.low, low), high=min(setting.high, high))
    ends = [setting.usual.min, setting.usual.max] if setting.usual else []
    for value in (*ends, *setting.choices):
        narrower.checked(value, key)
    return replace(narrower, current=narrower.checked(setting.current, key))

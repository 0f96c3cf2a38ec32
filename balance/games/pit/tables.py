"""Pit's `[design]` table: reading it, writing it, and changing one entry."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Annotated

from pydantic import Field

from balance.base.errors import InputError, unknown
from balance.base.tables import TomlTable
from balance.base.validation import Strict, check_name, shown, validated
from balance.games.pit.design import (
    BEAR_NAME,
    BUILT_INS,
    BULL_NAME,
    FEWEST_PLAYERS,
    MOST_CYCLES,
    MOST_DURATION,
    MOST_PLAYERS,
    MOST_POINTS,
    Entrant,
    PitDesign,
    ScriptedPlayer,
)
from balance.workers.scripts import Script

MOST_SECONDS = 3_600  # for a cycle, or for a deal
MOST_VALUES = 100
HOUSE_RULES = ("penalty", "seconds_per_round")  # written only if set, as War's are

# Three or four `basic` players deadlock too often to measure a lone player by.
YARDSTICK = ("basic",) * 4
SEATS_OF_EACH_OF_TWO = 3

Duration = Annotated[int, Field(ge=1, le=MOST_DURATION)]
Points = Annotated[int, Field(ge=1, le=MOST_POINTS)]


class PitTable(Strict):
    """The keys, in the order in which they are written."""

    lineup: list[str] = Field(min_length=FEWEST_PLAYERS, max_length=MOST_PLAYERS)
    offer_duration: Duration
    response_duration: Duration
    trade_duration: Duration
    offer_lifetime: Duration
    bull_bear: bool
    penalty: int = Field(ge=0, le=MOST_POINTS)
    winning_score: Points
    max_cycles: int = Field(ge=1, le=MOST_CYCLES)
    seconds_per_cycle: float = Field(gt=0, le=MOST_SECONDS)
    seconds_per_round: float = Field(ge=0, le=MOST_SECONDS)
    values: dict[str, Points] = Field(max_length=MOST_VALUES)


def preset() -> str:
    return (files(__package__) / "presets" / "pit.toml").read_text("utf-8")


def parse(table: TomlTable) -> PitDesign:
    given = _validated(table)
    _check_values(given.values, len(given.lineup))
    lineup = tuple(
        read_entrant(entry, f"design.lineup.{seat}") for seat, entry in enumerate(given.lineup, 1)
    )
    rules = given.model_dump(exclude={"lineup", "values"})
    return PitDesign(lineup, tuple(given.values.items()), **rules)


def dump(design: PitDesign) -> TomlTable:
    def plain(seconds: float) -> float:
        return int(seconds) if float(seconds).is_integer() else seconds

    table = {key: getattr(design, key) for key in PitTable.model_fields} | {
        "lineup": [
            each if isinstance(each, str) else f"{each.script.path}:{each.class_name}"
            for each in design.lineup
        ],
        "seconds_per_cycle": plain(design.seconds_per_cycle),
        "seconds_per_round": plain(design.seconds_per_round),
        "values": dict(design.values),
    }
    unused = [key for key in HOUSE_RULES if table[key] == getattr(PitDesign, key)]
    return {key: value for key, value in table.items() if key not in unused}


def changed_from_preset(design: PitDesign) -> TomlTable:
    usual = dump(parse({}))
    # Compared as text, since the order of `values` matters.
    return {key: value for key, value in dump(design).items() if str(value) != str(usual.get(key))}


def amend(table: TomlTable, key: str, value: object) -> TomlTable:
    """Change one entry. Only the shape is checked, since a later change may complete it."""
    head, dot, name = key.partition(".")
    if not dot:
        if key == "lineup" and isinstance(value, str):
            value = [entry.strip() for entry in value.split(",")]
    elif head == "values":
        if name not in table["values"]:
            raise unknown("commodity", name, table["values"], f"design.{key}")
        value = {**table["values"], name: value}
    elif head == "lineup":
        seats = {str(seat): entry for seat, entry in enumerate(table["lineup"], 1)}
        if name not in seats:
            raise unknown("seat", name, seats, f"design.{key}")
        value = list({**seats, name: value}.values())
    else:
        raise unknown("table", head, ["values", "lineup"], f"design.{key}")
    amended = {**table, head: value}
    _validated(amended)
    return amended


def relocated(table: TomlTable, move: Callable[[str], str]) -> TomlTable:
    def moved(entry: object) -> object:
        path, class_name = _split(entry) if isinstance(entry, str) else ("", "")
        return f"{move(path)}:{class_name}" if path else entry

    lineup = table.get("lineup")
    return {**table, "lineup": list(map(moved, lineup))} if isinstance(lineup, list) else table


def full_lineup(players: Sequence[str]) -> list[str]:
    """A tournament's lineup, with seats filled if too few players were named."""
    for player in players:
        read_entrant(player, "")  # so that a fault names no key of a file
    if len(players) > MOST_PLAYERS:
        raise InputError(f"Pit seats at most {MOST_PLAYERS} players, and {len(players)} were named")
    if len(players) >= FEWEST_PLAYERS:
        return list(players)
    return [*players, *YARDSTICK] if len(players) == 1 else [*players] * SEATS_OF_EACH_OF_TWO


def read_entrant(entry: str, key: str) -> Entrant:
    """A built-in player's name, or `PATH.py:Class`."""
    if entry in BUILT_INS:
        return entry
    path, class_name = _split(entry)
    if path and class_name.isidentifier():
        return ScriptedPlayer(Script.read(path, key), class_name)
    if ":" in entry or entry.endswith(".py"):
        raise InputError(f'name a file and a class, as in "mine.py:Mine", not {shown(entry)}', key)
    problem = unknown("player", entry, BUILT_INS).problem
    raise InputError(f'{problem} Or name your own, as in "mine.py:Mine".', key)


def _validated(table: TomlTable) -> PitTable:
    return validated(PitTable, {**tomllib.loads(preset())["design"], **table}, "design")


def _split(entry: str) -> tuple[str, str]:
    path, _, class_name = entry.rpartition(":")
    return (path, class_name) if path.endswith(".py") else ("", "")


def _check_values(values: Mapping[str, int], players: int) -> None:
    key = "design.values"
    for name in values:
        check_name(name, "commodity", key)
        if name in (BULL_NAME, BEAR_NAME):
            raise InputError(f"the {name} is not a commodity; bull_bear puts it in the deck", key)
    if len(values) < players:
        problem = f"{players} players need a commodity each, but this lists {len(values)}"
        raise InputError(problem, key)

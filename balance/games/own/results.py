"""What a designer's function is handed, and the checks on what it returns. For workers."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from balance.base.errors import unknown
from balance.base.validation import shown
from balance.games.own.file.declaration import RESULT_KEYS
from balance.games.own.file.design import OwnDesign, dump
from balance.space.settings import LARGEST

NUMBERS: tuple[type[Any], ...] = (int, float, Real, np.bool_)
_TEAMS = (list, tuple, set, frozenset, range)


class Result(NamedTuple):
    winners: tuple[int, ...]  # seats, counted from 1
    turns: int
    unfinished: bool
    figures: tuple[float | None, ...]  # in the order declared; None where one does not apply


@dataclass(frozen=True)
class Stopped:
    """A replay that printed more than is kept."""

    why: str


class _Settings:
    """One game's own copy, read as `settings.goal` or `settings["goal"]`."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.__dict__ = values

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def _instead_of(self, name: str) -> str:
        return unknown("setting", name, vars(self)).problem


def settings_of(design: OwnDesign, sheets: Mapping[str, Mapping[str, Any]]) -> Callable[[], object]:
    """A function that makes each game its own copy of the settings."""
    table = {**dump(design), **sheets}
    groups = [name for name, value in table.items() if isinstance(value, dict)]
    if not groups:
        return lambda: _Settings(table.copy())
    return lambda: _Settings(table | {name: dict(table[name]) for name in groups})


@contextmanager
def silenced() -> Iterator[None]:
    with (
        Path(os.devnull).open("w", encoding="utf-8", errors="ignore") as nowhere,
        redirect_stdout(nowhere),
    ):
        yield


def checked_result(
    returned: object, figures: Mapping[str, str], players: int, choices: int | None = None
) -> Result:
    """A game's result. Only `rules` count `choices`, have teams, and may leave a figure out."""
    if not isinstance(returned, dict):
        raise ValueError(
            f'must be a dict such as {{"winner": 1, "turns": 20}}, not {shown(returned)}'
        )
    for name in returned:
        if name not in RESULT_KEYS and name not in figures:
            error = unknown("key", str(name), [*RESULT_KEYS, *figures])
            raise ValueError(f"{error} Declare a figure of your own in FIGURES.")
    unfinished = bool(returned.get("unfinished"))
    if "winner" not in returned and not unfinished:
        raise ValueError("needs a winner, which is None for a draw")
    winner, has_rules = returned.get("winner"), choices is not None
    winners: list[Any] = [] if winner is None else [winner]
    if has_rules and isinstance(winner, _TEAMS):
        winners = list(winner)
    for seat in winners:
        if unfinished or not _is_whole(seat, 1, players):
            team = "a list of seats, " if has_rules else ""
            seats = f"a seat from 1 to {players}, {team}or None"
            seats = "None in an unfinished game" if unfinished else seats
            raise ValueError(f"winner must be {seats}, not {shown(seat)}")
    turns: Any = returned.get("turns", 0 if unfinished else choices)
    if not _is_whole(turns, 0, LARGEST):
        raise ValueError(f"turns must be a whole number from 0, not {shown(turns)}")
    values = []
    for name in figures:
        value = returned.get(name)
        values.append(None if has_rules and value is None else _figure(name, value, unfinished))
    side = (winner,) if type(winner) is int else tuple(sorted(set(map(int, winners))))
    return Result(side, int(turns), unfinished, tuple(values))


def _is_whole(value: Any, low: int, high: int) -> bool:
    whole = type(value) is int or (isinstance(value, int | np.integer) and type(value) is not bool)
    return whole and bool(low <= value <= high)


def _figure(name: str, value: Any, unfinished: bool) -> float:
    if value is None and unfinished:
        return 0.0
    is_number = isinstance(value, NUMBERS) and -LARGEST <= value <= LARGEST
    if not is_number or (is_rate(name) and value not in (0, 1)):
        wanted = "True or False" if is_rate(name) else "a finite number"
        raise ValueError(f"{name} must be {wanted}, not {shown(value)}")
    return float(value)


def is_rate(figure: str) -> bool:
    return figure.endswith("_rate")

"""Calling a designer's `play`, and checking what comes back. All of this runs in workers."""

import os
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

import numpy as np

from balance.base.errors import RunError, UnplayableError, unknown
from balance.base.validation import shown
from balance.games.custom.declaration import RESULT_KEYS, Declaration
from balance.games.custom.design import CustomDesign, dump
from balance.games.custom.printout import PrintedTooMuch, Printout
from balance.space.settings import LARGEST
from balance.stats.streams import Stream
from balance.workers.activity import now_playing
from balance.workers.scripts import AFTER_OTHERS, Script, replay_command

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


def settings_of(
    design: CustomDesign, sheets: Mapping[str, Mapping[str, Any]]
) -> Callable[[], object]:
    """Makes each game its own copy."""
    table = {**dump(design), **sheets}
    groups = [name for name, value in table.items() if isinstance(value, dict)]
    if not groups:
        return lambda: _Settings(table.copy())
    return lambda: _Settings(table | {name: dict(table[name]) for name in groups})


def to_see_again(
    script: Script, declaration: Declaration, design: CustomDesign, stream: Stream, index: int
) -> str:
    settings = declaration.settings
    changed = {key: value for key, value in design.entries if value != settings[key].current}
    return f"to see it again: {replay_command(script.path, changed, stream, index)}"


def play_games(
    script: Script, declaration: Declaration, design: CustomDesign, stream: Stream, games: range
) -> list[Result]:
    """What `play` prints is for `replay`, so here it goes nowhere."""
    with silenced():
        play = _player(script, declaration, design, stream, games.start)
        results = list(map(play, games))
        if len(games) > 1 and play(games[0]) != results[0]:
            raise RunError(
                f"{script.path}: the same game, played twice, came out differently. Take all "
                "chance from rng, and change nothing outside play: shuffle a copy of a shared deck."
            )
    return results


def tell_game(
    script: Script, declaration: Declaration, design: CustomDesign, stream: Stream, index: int
) -> tuple[list[str], Result | Stopped | RunError]:
    """The lines that one game printed, and how it ended."""
    printout = Printout()
    with silenced():
        play = _player(script, declaration, design, stream, index, printout.lines)
    with redirect_stdout(cast("TextIO", printout)), suppress(PrintedTooMuch):
        try:
            result: Result | RunError = play(index)
        except RunError as error:
            result = error
    printout.end_line()
    return printout.lines, Stopped(printout.stopped) if printout.stopped else result


@contextmanager
def silenced() -> Iterator[None]:
    with (
        Path(os.devnull).open("w", encoding="utf-8", errors="ignore") as nowhere,
        redirect_stdout(nowhere),
    ):
        yield


def _player(
    script: Script,
    declaration: Declaration,
    design: CustomDesign,
    stream: Stream,
    first: int,
    log: Sequence[str] = (),
) -> Callable[[int], Result]:
    settings = settings_of(design, {})
    again = partial(to_see_again, script, declaration, design, stream)
    now_playing(partial(again, first))  # loading the file can hang too
    play = getattr(script.module(), "play", None)
    if not callable(play):
        raise RunError(f"{script.path}: a game needs a function play(settings, rng).")
    # The generator behind the `random` module, so that a game which uses that is repeatable too.
    rng, key, players = random.random.__self__, stream.key, design["players"]  # type: ignore[attr-defined]
    uses_numpy = "numpy" in script.source

    def seeded(play: Any, index: int) -> object:
        rng.seed(index << 64 | key)
        if uses_numpy:
            np.random.seed(rng.getrandbits(32))
        return play(settings(), rng)

    def after_error(index: int) -> str:
        with silenced():
            recurs = script.fails_afresh(lambda module: seeded(module.play, index))
        return again(index) if recurs else AFTER_OTHERS

    def play_one(index: int) -> Result:
        occasion = partial(again, index)
        now_playing(occasion, log=log)
        with script.blamed(partial(after_error, index)):
            returned = seeded(play, index)
        try:
            return checked_result(returned, declaration.figures, players)
        except ValueError as error:
            problem = f"{script.path}: what play returned: {error} ({occasion()})"
            raise UnplayableError(problem) from None

    return play_one


def checked_result(
    returned: object, figures: Mapping[str, str], players: int, choices: int | None = None
) -> Result:
    """Only `rules` count their `choices`. They may also have teams, and leave a figure out."""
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

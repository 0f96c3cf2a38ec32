"""A file with `play(settings, rng)`: a designer's simulator, which makes every choice itself."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TextIO, cast

import numpy as np

from balance.base.errors import RunError, UnplayableError
from balance.base.tables import TomlTable
from balance.games.own.dealing import Played
from balance.games.own.file import design as tables
from balance.games.own.file.design import OwnDesign
from balance.games.own.file.space import OwnSpace
from balance.games.own.game import OwnGame, pace_of
from balance.games.own.printout import PrintedTooMuch, Printout
from balance.games.own.results import Result, Stopped, checked_result, settings_of, silenced
from balance.games.own.setup import Setup
from balance.games.own.story import story_of
from balance.games.own.survey import Survey
from balance.model.replay import Story
from balance.space.limits import SearchTables
from balance.stats.streams import Stream
from balance.workers.activity import now_playing
from balance.workers.pool import in_worker
from balance.workers.scripts import AFTER_OTHERS


@dataclass(frozen=True)
class SimulatorGame(OwnGame):
    survey: Survey | None = field(default=Survey(has_losers=True), compare=False)

    def parse(self, table: TomlTable) -> OwnDesign:
        return tables.parse(table, self.declaration.settings)

    def dump(self, design: OwnDesign) -> TomlTable:
        return tables.dump(design)

    def space(self, design: OwnDesign, limits: SearchTables) -> OwnSpace:
        return OwnSpace(design, self.declaration.settings, limits)

    def players(self) -> None:
        return None

    def assumptions(self, design: OwnDesign) -> Sequence[str]:
        own = f"The rules, and every choice that a player makes, are those of {self.script.name}."
        return [own, pace_of(design)]

    def play_once(self, design: OwnDesign) -> None:
        self.rows(design, Stream(0), range(1))

    @contextmanager
    def batch(self, setup: Setup, games: Sequence[int]) -> Iterator[tuple[list[Played], Any]]:
        with silenced():
            play = _player(setup, games[0])
            played = [Played(index, play(index)) for index in games]
            if len(games) > 1 and play(games[0]) != played[0].result:
                raise RunError(
                    f"{self.script.path}: the same game, played twice, came out differently. Take "
                    "all chance from rng, and change nothing outside play: shuffle a copy of a "
                    "shared deck."
                )
        yield played, None

    def replay_for(self, design: OwnDesign, stream: Stream, index: int, seat: int | None) -> Story:
        setup = self.setup(design, stream)
        lines, result = in_worker(_printed_by, setup, index)
        opening = [] if lines else ["Whatever `play` prints is shown here, and nowhere else."]
        log = {"line": range(1, len(lines) + 1), "text": lines}
        return story_of(setup, opening, "line", log, result)


def _printed_by(setup: Setup, index: int) -> tuple[list[str], Result | Stopped | RunError]:
    """The lines that one game printed, and how it ended."""
    printout = Printout()
    with silenced():
        play = _player(setup, index, printout.lines)
    with redirect_stdout(cast("TextIO", printout)), suppress(PrintedTooMuch):
        try:
            result: Result | RunError = play(index)
        except RunError as error:
            result = error
    printout.end_line()
    return printout.lines, Stopped(printout.stopped) if printout.stopped else result


def _player(setup: Setup, first: int, log: Sequence[str] = ()) -> Callable[[int], Result]:
    """A function that plays the game of any index."""
    script, design, again = setup.script, setup.design, setup.occasion
    settings = settings_of(design, {})
    now_playing(partial(again, first))  # loading the file can hang too
    play = getattr(script.module(), "play", None)
    if not callable(play):
        raise RunError(f"{script.path}: a game needs a function play(settings, rng).")
    # The generator behind the `random` module, so that a game which uses that is repeatable too.
    rng, key, players = random.random.__self__, setup.stream.key, design["players"]  # type: ignore[attr-defined]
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
            return checked_result(returned, setup.declaration.figures, players)
        except ValueError as error:
            problem = f"{script.path}: what play returned: {error} ({occasion()})"
            raise UnplayableError(problem) from None

    return play_one

"""Playing your own rules at the terminal."""

import logging
import secrets
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console

from balance.api.arguments import Source, checked, loaded, note_as_written, several
from balance.api.replaying import Replay
from balance.base.errors import InputError, RunError
from balance.base.progress import Progress, silent
from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.games.own.file.design import OwnDesign
from balance.games.own.game import OwnGame
from balance.games.own.lineup import lineup_of
from balance.games.own.results import Result
from balance.games.own.seated import ANYONE, Move, Position, Question, Request, position
from balance.model.players import LEARNER, RANDOM
from balance.report.seat import HELP, Screen, Wish
from balance.sheets.notes import NoteBook
from balance.simulation.batches import TRAINING, Simulator
from balance.stats.streams import Stream

SEEDS = 1_000_000  # from which a new one is drawn
PERSON = "a person"


def play(
    source: Experiment | Source,
    seats: int | Iterable[int] = 1,
    *,
    seed: int | None = None,
    log: Source | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Replay:
    """Play one game of your rules, with answers from standard input and the lineup in other seats.

    A finished game is added to the CSV file `log`. Leaving before the end raises RunError.
    """
    given = checked(seed=secrets.randbelow(SEEDS) if seed is None else seed, jobs=jobs)
    experiment = loaded(source)
    game, design = experiment.game, experiment.alone().design
    if not (isinstance(game, OwnGame) and game.info.has_rules):
        problem = "only a game written as rules(settings, table) has seats for people."
        raise InputError(
            f"{problem} `balance replay` shows a game of this one.", source=experiment.source
        )
    people = tuple(sorted({checked(seat=each).seat or 1 for each in several(seats)} or {1}))  # type: ignore[arg-type]
    if people[-1] > design["players"]:
        problem = f"this design has {counted(design['players'], 'seat')}, so no seat {people[-1]}"
        raise InputError(problem, source="--seat")
    note_as_written("play", experiment)
    book = None if log is None else NoteBook.at(Path(log))
    index = given.seed if game.declaration.factions else 0  # which settles who has which
    table = _Table(
        Simulator(game, given.jobs, progress), design, Request(given.seed, index, people)
    )
    end, minutes = table.played(f"{game.info.title}, seed {given.seed}")
    assert isinstance(end.next, Result)
    teller = ANYONE if people[1:] else people[0]
    story = game.story(
        design, Stream(given.seed), table.names, teller, end.log, end.next, end.standings
    )
    if book and not end.next.unfinished:
        # The minutes of a game against the computer say nothing of the pace at a table.
        pace = minutes if len(people) == design["players"] else None
        book.add(design["players"], story.facts, pace, end.factions, given.seed)
    return Replay(experiment, given.seed, index, story, f"{game.info.title}: your game")


class _Table:
    def __init__(self, simulator: Simulator, design: OwnDesign, request: Request) -> None:
        self._simulator, self._request = simulator, request
        others = enumerate(lineup_of(design), 1)
        self.names = [PERSON if seat in request.people else name for seat, name in others]
        self._design = design
        console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._screen = Screen(console, sys.stdin, is_shared=len(request.people) > 1)

    def played(self, heading: str) -> tuple[Position, float]:
        """The end of the game, and the minutes that it took."""
        screen, people, now = self._screen, self._request.people, self._opening()
        screen.say(heading, "bold")
        factions = [f" as {each}" for each in now.factions] or [""] * len(self.names)
        seats = enumerate(zip(self.names, factions, strict=True), 1)
        screen.say(" ".join(f"Seat {at}: {name}{faction}." for at, (name, faction) in seats))
        screen.say(f"{HELP}\n", "dim")
        started = time.monotonic()
        while isinstance(question := now.next, Question):
            screen.tell(question.seat, now.told[question.seat])
            answer, moves = screen.answer(question), now.moves
            if answer is Wish.LEAVE:
                raise RunError(
                    f"you left before the end. --seed {self._request.seed} deals it again."
                )
            if answer is Wish.HINT:
                now = self._hinted(now)
            elif answer is Wish.UNDO:
                own = [at for at, move in enumerate(moves) if move.seat in people]
                screen.say("Your last choice is undone." if own else "There is nothing to undo.")
                now = self._after(moves[: own[-1]]) if own else now
            else:
                now = self._after((*moves, Move(question.seat, int(answer), len(question.options))))
        teller = ANYONE if people[1:] else people[0]
        screen.tell(teller, now.told[teller])
        if isinstance(now.next, RunError):
            raise now.next
        return now, (time.monotonic() - started) / 60

    def _opening(self) -> Position:
        """Rules too faulty to practise on can still be played, which may show the fault."""
        try:
            return self._after(())
        except RunError as error:
            if LEARNER not in "".join(self.names):
                raise
            self._simulator.progress(TRAINING, 1, 1)
            self.names = [name if name == PERSON else RANDOM for name in self.names]
            opening = self._after(())
            logging.getLogger("balance").warning(
                "random players take the other seats, since the learner met this: %s", error
            )
            return opening

    def _hinted(self, now: Position) -> Position:
        try:
            return self._after(now.moves, wants_hint=True)
        except RunError as error:
            self._simulator.progress(TRAINING, 1, 1)
            self._screen.say(f"The learner has no advice: {error}")
            return now

    def _after(self, moves: tuple[Move, ...], *, wants_hint: bool = False) -> Position:
        # A person's seat is named for the player that it may need.
        names = [(LEARNER if wants_hint else RANDOM) if e == PERSON else e for e in self.names]
        design, game = self._design.changed({"lineup": ",".join(names)}), self._simulator.game
        assert isinstance(game, OwnGame)
        work = partial(position, game, replace(self._request, moves=moves, wants_hint=wants_hint))
        self._simulator.prepare(design, Stream(0), range(1))
        (found,) = self._simulator.each_batch(work, design, Stream(0), range(1), None)
        return found

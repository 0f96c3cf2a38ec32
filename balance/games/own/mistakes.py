"""Finding the line at which rules take chance from elsewhere, or fail to replay alike."""

import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from types import FrameType
from typing import Any

import numpy as np

from balance.base.errors import RunError
from balance.games.own.dealing import Dealer
from balance.table.likeness import likeness
from balance.table.log import Event
from balance.workers.scripts import own_line

Game = tuple[int, Sequence[str] | None]  # its index and its lineup

OWN_CHANCE = (
    "Take all chance from the table: table.roll(…), table.chance(…) or table.deck(…). "
    "A strategy takes it from its rng"
)


class _Lines(list[Event]):
    """A log that knows the designer's line behind each event."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str | None] = []

    def append(self, event: Event) -> None:
        super().append(event)
        self.lines.append(own_line(traceback.walk_stack(None)))


def check_repeatable(dealer: Dealer, games: Sequence[int]) -> None:
    """Raise RunError unless each game, played again after the others, goes exactly as before."""
    with only_the_tables_chance(dealer):
        logs = [(_Lines(), _Lines()) for _ in games]
        first, second = (
            [
                dealer.play(index, log=log[turn]).result
                for index, log in zip(games, logs, strict=True)
            ]
            for turn in (0, 1)
        )
    for index, (before, after), *results in zip(games, logs, first, second, strict=True):
        pairs = enumerate(zip_longest(before, after))
        at = next((at for at, (old, new) in pairs if _gist(old) != _gist(new)), None)
        if at is not None or results[0] != results[1]:
            lines = [] if at is None else (before if at < len(before) else after).lines[at : at + 1]
            raise replayed_differently(dealer, index, *lines)


def replayed_differently(dealer: Dealer, index: int, line: str | None = None) -> RunError:
    when = "by this call" if line else "by its end"
    return RunError(
        f"{line or dealer.setup.script.path}: the same game, played twice, went differently "
        f"{when}. {OWN_CHANCE}. Change nothing outside rules: work on a copy of a shared "
        f"list ({dealer.setup.occasion(index)})"
    )


@contextmanager
def only_the_tables_chance(dealer: Dealer) -> Iterator[None]:
    """The block may not draw from the generators of `random` and `numpy.random`."""
    before, earlier = _shared_states(), len(dealer.history)
    yield
    if _shared_states() != before:
        game, line = _first_draw(dealer, dealer.history[earlier:])
        occasion = f" ({dealer.setup.occasion(*game)})" if game else ""
        raise RunError(
            f"{line or dealer.setup.script.path}: this takes chance from the random module, which "
            f"no player can look ahead through. {OWN_CHANCE}{occasion}"
        )


def _first_draw(dealer: Dealer, games: Sequence[Game]) -> tuple[Game | None, str | None]:
    """Step through the designer's lines until a shared generator moves."""
    state, last, found = _shared_states(), None, list[str | None]()

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last
        if not found and _shared_states() != state:
            found.append(last)
        line = None if found else own_line([(frame, frame.f_lineno)])
        last = line or last
        return trace if line else None

    usual = sys.gettrace()
    for game in games:
        sys.settrace(trace)
        try:
            dealer.play(*game)
        finally:
            sys.settrace(usual)
        if found:
            return game, found[0]
    return None, None


def _shared_states() -> object:
    numpy_state: Any = np.random.get_state()
    return random.getstate(), numpy_state[1][0], numpy_state[2]


def _gist(event: Event | None) -> object:
    """Objects that are made anew in each game are alike if they are of one class."""

    def plain(value: Any) -> object:
        if isinstance(value, list | tuple):
            return [plain(each) for each in value]
        is_plain = isinstance(value, str | int | float | None)
        return likeness(value) if is_plain else type(value).__name__

    return event and plain((*event[:-1], list((event.view or {}).values())))

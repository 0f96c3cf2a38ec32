"""Find a `view`, or options, that tell a seat something that it has not seen.

Games are played, and each is then replayed from one seat's side with some hidden things
changed. While all that the seat saw stays the same, an honest view and honest options do too.
"""

import traceback
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from balance.table.calls import FACE_DOWN, Call
from balance.table.deck import Seats
from balance.table.likeness import alike
from balance.table.log import Event, seen_by
from balance.table.replaying import (
    CARD,
    Guess,
    Misfit,
    Proposal,
    ReplayTable,
    Slot,
    replayed,
    same_options,
    thinned,
)
from balance.table.table import Option, Rules, SeatView
from balance.workers.scripts import own_line

REPLAYS = 24  # of each game
MOST_EVENTS = 300_000  # in all games and replays, so that long games take no longer than short

_REMEDY = "or if the seat may know it, tell it first with table.show(…)."


def find_leaks(
    rules: Rules, play: Callable[[int, list[Event]], object], games: range, seed: int
) -> list[str]:
    """A sentence for each line and key that leaks. Finding none does not prove that none does.

    `play` plays the game of that number into a log.
    """
    rng, events = Random(seed), 0
    leaks: dict[str, None] = {}
    for game in games:
        log: list[Event] = []
        play(game, log)
        events += len(log)
        choosers = sorted({event.seat for event in log if event.seat and event.view is not None})
        if choosers:
            events += _vary(rules, rng.choice(choosers), log, leaks, rng)
        if events > MOST_EVENTS:
            break
    return sorted(leaks)


def _vary(rules: Rules, seat: int, log: list[Event], leaks: dict[str, None], rng: Random) -> int:
    """Note the leaks to one seat in one game, and say how many events were replayed."""
    seen = seen_by(seat, log)
    while seen[-1].view is None:
        seen.pop()
    guesses = _hidden_from(seat, log)
    if not guesses:
        return 0
    truth = replayed(ReplayTable(rules, seat, seen, Proposal(guesses, {}), rng))
    if truth.misfit:  # such rules are at fault, but their differences are no leaks
        return truth.reached
    slots, events = list(truth.guesses), truth.reached
    for _ in range(REPLAYS if slots else 0):
        proposal = Proposal(thinned(truth.guesses, slots, rng), truth.deals)
        table = _WatchingTable(rules, seat, seen, proposal, rng)
        table._leaks = leaks
        events += replayed(table).reached
    return events


def _hidden_from(seat: int, log: Iterable[Event]) -> dict[Slot, Guess]:
    """The guesses that are right."""
    guesses, seen, hidden_calls = {}, 0, 0
    for event in log:
        hidden = event.to is not None and seat not in event.to
        if not hidden or event.call in FACE_DOWN:
            if hidden:
                guesses[seen, CARD] = Guess(event.value)
            seen, hidden_calls = seen + 1, 0
        elif event.call not in (Call.SHOW, Call.STANDINGS):
            guesses[seen, hidden_calls] = Guess(event.value, event.asked)
            hidden_calls += 1
    return guesses


class _WatchingTable(ReplayTable):
    """Where the seat is asked something else, it notes a leak instead of a misfit."""

    _leaks: dict[str, None]

    def _compare(self, own: Event, options: list[Option], view: SeatView, present: bool) -> None:
        if not same_options(own.asked, options):
            self._note(
                "the options depend on something that the choosing seat has not seen. Offer the "
                f"same options whatever is hidden, {_REMEDY}"
            )
            self._stop(Misfit())
        true_view = own.view or {}
        for key in {**true_view, **view}:
            if key not in view or key not in true_view or not alike(true_view[key], view[key]):
                self._note(
                    f"`{key}` in the view depends on something that the choosing seat has not "
                    f"seen. Take it out of the view, {_REMEDY}"
                )

    def _next_event(
        self, call: Call, seat: int | None, to: Seats = None, asked: Any = None
    ) -> Event:
        """A view may also rest on which die was rolled, and on who else was told."""
        event = super()._next_event(call, seat)
        if call in (Call.ROLL, Call.CHANCE, Call.SHOW) and (event.to, event.asked) != (to, asked):
            self._stop(Misfit())
        return event

    def _note(self, leak: str) -> None:
        line = own_line(traceback.walk_stack(None))
        self._leaks[f"{line}: {leak}" if line else leak] = None

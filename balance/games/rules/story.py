"""One game, told from its calls to the table."""

from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from typing import Any, TextIO, cast

from balance.base.errors import RunError
from balance.base.words import listed, plural, printable
from balance.games.custom.playing import Result, Stopped, silenced
from balance.games.custom.printout import MOST_LINES, PrintedTooMuch, Printout
from balance.games.rules.lineup import kinds_in
from balance.games.rules.mistakes import check_repeatable, only_the_tables_chance
from balance.games.rules.playing import Dealer, Setup
from balance.model.players import LEARNER, SEARCH
from balance.players.log import Call, Event, Unseen, seen_by
from balance.workers.kept import kept

COLUMNS = ("step", "call", "seat", "value", "text")
MOST_OPTIONS_TOLD, LONGEST_VALUE = 12, 200

Step = dict[str, Any]


class _Log(list[Event]):
    """It notes how much had been printed at each event, and stops a game that never ends."""

    def __init__(self, printout: Printout) -> None:
        super().__init__()
        self._printout, self.printed_before = printout, list[int]()

    def append(self, event: Event) -> None:
        if len(self) >= MOST_LINES:
            self._printout.stop(f"{MOST_LINES:,} calls to the table")
            raise PrintedTooMuch
        super().append(event)
        self.printed_before.append(len(self._printout.lines))


def tell_game(
    setup: Setup, index: int, seat: int | None
) -> tuple[dict[str, list[Any]], Result | Stopped | RunError]:
    """The log's columns, and how the game ended. Only a worker may call this."""
    printout = Printout()
    log = _Log(printout)
    with silenced():
        dealer = Dealer(setup, index)
        if LEARNER in kinds_in(dealer.lineup):
            kept(setup.training(index))
    dealer.rules.is_told = True
    with redirect_stdout(cast("TextIO", printout)), suppress(PrintedTooMuch):
        try:
            with only_the_tables_chance(dealer):
                result: Result | RunError = dealer.play(index, log=log).result
            if SEARCH not in kinds_in(dealer.lineup):  # which would take three times as long
                with silenced():
                    check_repeatable(dealer, range(index, index + 1))
        except RunError as error:
            result = error
    printout.end_line()
    steps = list(map(_step, seen_by(seat, log)) if seat else _with_prints(log, printout.lines))
    columns = {name: [step.get(name) for step in steps] for name in COLUMNS}
    columns["step"] = list(range(1, len(steps) + 1))
    return columns, Stopped(printout.stopped) if printout.stopped else result


def _with_prints(log: _Log, lines: Sequence[str]) -> Iterator[Step]:
    done = 0
    for event, printed in zip([*log, None], [*log.printed_before, len(lines)], strict=True):
        yield from ({"call": "print", "text": line} for line in lines[done:printed])
        done = printed
        if event:
            yield _step(event)


def _step(event: Event) -> Step:
    value = None if event.value is Unseen else _plain(event.value)
    return {"call": str(event.call), "seat": event.seat, "value": value, "text": _told(event)}


def _told(event: Event) -> str:
    value = "a card" if event.value is Unseen else _written(event.value)
    match event.call:
        case Call.CHOOSE | Call.CHOOSE_SECRETLY:
            secretly = " secretly" if event.call is Call.CHOOSE_SECRETLY else ""
            return f"Seat {event.seat}{secretly} chooses {value}{_grounds(event)}"
        case Call.DRAW:
            return f"Seat {event.seat} draws {value}"
        case Call.TURN_UP:
            return f"{value} is turned up"
        case Call.BURN:
            return f"{'A card' if event.value is Unseen else value} is set aside, face down"
        case Call.ROLL:
            return f"A d{event.asked} shows {value}{_witnesses(event)}"
        case Call.CHANCE:
            outcome = "comes up" if event.value else "does not come up"
            return f"A chance of {float(100 * event.asked):.4g}% {outcome}{_witnesses(event)}"
    return f"Shown: {value}{_witnesses(event)}"


def _grounds(event: Event) -> str:
    """The other options and the view, where the teller knows them."""
    if event.asked is None:
        return ""
    others = [_written(each) for each in dict.fromkeys(event.asked) if each != event.value]
    if len(others) > MOST_OPTIONS_TOLD:
        others[MOST_OPTIONS_TOLD:] = [f"{len(others) - MOST_OPTIONS_TOLD} more"]
    view = ", ".join(f"{name} {_written(value)}" for name, value in (event.view or {}).items())
    rivals = f", over {listed(others)}" if others else ", its only option"
    return f"{rivals} ({view})" if view else rivals


def _witnesses(event: Event) -> str:
    if event.to is None:
        return ""
    seats = f"{plural('seat', len(event.to))} {listed([str(seat) for seat in event.to])}"
    return f", seen by {seats if event.to else 'nobody'}"


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))})"
    if isinstance(value, list | set | frozenset):
        return f"[{', '.join(map(_written, value))}]"
    text = printable(str(value))
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"


def _plain(value: object) -> Any:
    """As JSON can hold it."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value if type(value) in (int, bool, str, type(None)) else _written(value)

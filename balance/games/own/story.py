"""One game, told from its calls to the table."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from typing import Any, TextIO, cast

from balance.base.errors import RunError
from balance.base.tables import TomlTable, toml_value
from balance.base.words import counted, listed, plural, printable
from balance.games.own.dealing import Dealer
from balance.games.own.lineup import kinds_in
from balance.games.own.measures.outcomes import outcome_of
from balance.games.own.mistakes import check_repeatable, only_the_tables_chance
from balance.games.own.printout import MOST_LINES, PrintedTooMuch, Printout
from balance.games.own.results import Result, Stopped, is_rate, silenced
from balance.games.own.setup import Setup
from balance.model.players import RANDOM
from balance.model.replay import STOPPED, Story
from balance.table.calls import PUTTING, Call
from balance.table.log import Event, Unseen, seen_by

COLUMNS = ("step", "call", "seat", "value", "text")
MOST_OPTIONS_TOLD, LONGEST_VALUE = 12, 200
LAST_LINES = 5  # of the log, that an error quotes

PLACES = {
    Call.PUT_ON_TOP: "The deck gets {} on top",
    Call.PUT_UNDER: "The deck gets {} underneath",
    Call.SHUFFLE_IN: "The deck gets {}, and is shuffled",
}

Step = dict[str, Any]


class _Log(list[Event]):
    """A log that notes how much had been printed at each event, and stops an endless game."""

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
) -> tuple[dict[str, list[Any]], Result | Stopped | RunError, list[str]]:
    """The log's columns, how the game ended, and its standings. Only a worker may call this."""
    printout = Printout()
    log = _Log(printout)
    with silenced():
        dealer = Dealer(setup, index)
        _train(dealer, index)
    dealer.rules.is_told = True
    with redirect_stdout(cast("TextIO", printout)), suppress(PrintedTooMuch):
        try:
            with only_the_tables_chance(dealer):
                result: Result | RunError = dealer.play(index, log=log).result
            if not dealer.needs_log(dealer.lineup):  # such players are too slow to play it again
                with silenced():
                    check_repeatable(dealer, range(index, index + 1))
        except RunError as error:
            result = error
    printout.end_line()
    steps = list(map(step_of, seen_by(seat, log)) if seat else _with_prints(log, printout.lines))
    ending = Stopped(printout.stopped) if printout.stopped else result
    return columns_of(steps), ending, last_standings(log)


def columns_of(steps: Sequence[Step]) -> dict[str, list[Any]]:
    columns = {name: [step.get(name) for step in steps] for name in COLUMNS}
    return columns | {"step": list(range(1, len(steps) + 1))}


def last_standings(log: Sequence[Event]) -> list[str]:
    """In a line, if there are any."""
    return [f"{told(each)}." for each in log if each.call is Call.STANDINGS][-1:]


def _train(dealer: Dealer, index: int) -> None:
    """An error in training is no part of a game that asks nobody to choose."""
    try:
        for kind in kinds_in(dealer.lineup, dealer.setup.declaration.players):
            dealer.policy(kind, index)
    except RunError:
        log: list[Event] = []
        with suppress(RunError):
            dealer.play(index, [RANDOM] * len(dealer.lineup), log)
        if any(each.view is not None and len(each.asked) > 1 for each in log):
            raise


def story_of(
    setup: Setup,
    opening: Sequence[str],
    step: str,
    log: Mapping[str, Sequence[Any]],
    result: Result | Stopped | RunError,
    cooperative: bool = False,
) -> Story:
    if isinstance(result, RunError):
        last = " | ".join(log["text"][-LAST_LINES:])
        lead = "It last printed" if step == "line" else "The last steps"
        raise RunError(f"{result} {lead}: {last}" if log["text"] else str(result))
    if isinstance(result, Stopped):
        unknown: TomlTable = {"winner": None, "turns": None, "figures": {}}
        stopped = {"outcome": STOPPED, **unknown, STOPPED: result.why}
        return Story(setup.design, stopped, [], step, log, ["The game was stopped before its end."])
    pairs = zip(setup.declaration.figures, result.figures, strict=True)
    figures = {n: bool(value) if is_rate(n) else value for n, value in pairs if value is not None}
    winner = list(result.winners) if len(result.winners) > 1 else min(result.winners, default=None)
    outcome = outcome_of(result, cooperative)
    facts = {"outcome": outcome, "winner": winner, "turns": result.turns}
    lines = (f"{name}: {toml_value(value)}" for name, value in figures.items())
    ending = [_ending(result, cooperative), *lines]
    return Story(setup.design, {**facts, "figures": figures}, opening, step, log, ending)


def _ending(result: Result, cooperative: bool) -> str:
    turns, seats = counted(result.turns, "turn"), listed([str(seat) for seat in result.winners])
    if result.unfinished:
        return "The game is unfinished."
    if not result.winners:
        return f"{'Lost' if cooperative else 'A draw'} after {turns}."
    if len(result.winners) > 1:
        return f"Seats {seats} win after {turns}."
    return f"Seat {seats} wins after {turns}."


def _with_prints(log: _Log, lines: Sequence[str]) -> Iterator[Step]:
    done = 0
    for event, printed in zip([*log, None], [*log.printed_before, len(lines)], strict=True):
        yield from ({"call": "print", "text": line} for line in lines[done:printed])
        done = printed
        if event:
            yield step_of(event)


def step_of(event: Event) -> Step:
    value = event.asked if event.call in PUTTING else event.value
    value = None if value is Unseen else _plain(value)
    if event.call is Call.STANDINGS:
        value = {str(seat): score for seat, score in event.value.items()}
    return {"call": str(event.call), "seat": event.seat, "value": value, "text": told(event)}


def told(event: Event) -> str:
    value = "a card" if event.value is Unseen else written(event.value)
    match event.call:
        case Call.CHOOSE | Call.CHOOSE_SECRETLY:
            secretly = " secretly" if event.call is Call.CHOOSE_SECRETLY else ""
            return f"Seat {event.seat}{secretly} chooses {value}{_grounds(event)}"
        case Call.DRAW:
            return f"Seat {event.seat} draws {value}"
        case Call.PEEK:
            return f"Seat {event.seat} peeks at {value}"
        case Call.PUT_ON_TOP | Call.PUT_UNDER | Call.SHUFFLE_IN:
            cards = "" if event.asked is None else f": {written(event.asked)}"
            return f"{PLACES[event.call].format(counted(event.value, 'card'))}{cards}"
        case Call.STANDINGS:
            scores = (f"seat {seat} has {score:,.10g}" for seat, score in event.value.items())
            return f"Standings: {', '.join(scores) or 'every seat is out'}"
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
    others = [written(each) for each in dict.fromkeys(event.asked) if each != event.value]
    if len(others) > MOST_OPTIONS_TOLD:
        others[MOST_OPTIONS_TOLD:] = [f"{len(others) - MOST_OPTIONS_TOLD} more"]
    view = ", ".join(f"{name} {written(value)}" for name, value in (event.view or {}).items())
    rivals = f", over {listed(others)}" if others else ", its only option"
    return f"{rivals} ({view})" if view else rivals


def _witnesses(event: Event) -> str:
    if event.to is None:
        return ""
    seats = f"{plural('seat', len(event.to))} {listed([str(seat) for seat in event.to])}"
    return f", seen by {seats if event.to else 'nobody'}"


def written(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(written, value))})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{written(key)}: {written(value[key])}" for key in value) + "}"
    if isinstance(value, list | set | frozenset):
        return f"[{', '.join(map(written, value))}]"
    text = printable(str(value))
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"


def _plain(value: object) -> Any:
    """As JSON can hold it."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value if type(value) in (int, bool, str, type(None)) else written(value)

"""One game of Pit, in a designer's words: a log of its trades, and a timeline of its scores."""

from collections.abc import Iterator
from typing import Any

from balance.base.words import counted, listed
from balance.games.pit.design import BEAR_NAME, BULL_NAME, PitDesign
from balance.games.pit.trace import NamedCards, PitTrace, Round
from balance.games.pit.views import points_over_time, seat_name
from balance.model.replay import Story

COLUMNS = ("round", "cycle", "event", "seat", "caller", "number", "gave", "got", "text")


def pit_story(design: PitDesign, trace: PitTrace) -> Story:
    rounds, first = trace.rounds, trace.rounds[0]
    winner = rounds[-1].winner if trace.outcome == "win" else None
    steps = [step for at in range(len(rounds)) for step in _steps(trace, at)]
    result = _result(design, trace, winner)
    trades = sum(len(each.trades) for each in rounds)
    return Story(
        design,
        facts={
            "outcome": trace.outcome,
            "winner": None if winner is None else winner + 1,
            "rounds": len(rounds),
            "cycles": sum(each.cycles for each in rounds),
            "trades": trades,
            "points": rounds[-1].points,
            "deals": [each.dealt for each in rounds],
        },
        opening=[
            f"{seat_name(design, seat)} is dealt {_in_words(hand)}"
            for seat, hand in enumerate(first.dealt)
        ],
        step="event",
        log={name: [step.get(name) for step in steps] for name in COLUMNS},
        ending=[
            result,
            f"It has {counted(sum(each.offers for each in rounds), 'offer')}, "
            f"{counted(trades, 'trade')} and "
            f"{counted(sum(each.refusals for each in rounds), 'failed response')}.",
            *(
                f"{seat_name(design, seat)} makes {counted(count, 'illegal move')}. "
                f"The first: {trace.bout.faults[seat]}."
                for seat, count in trace.bout.illegal_moves.items()
            ),
            *_standings(design, trace),
        ],
        views=[points_over_time(design, trace, result)],
    )


def _steps(trace: PitTrace, at: int) -> Iterator[dict[str, Any]]:
    def step(cycle: int, event: str, text: str, **rest: object) -> dict[str, Any]:
        told = f"Round {at + 1}, cycle {cycle}: {text}"
        return {"round": at + 1, "cycle": cycle, "event": event, "text": told, **rest}

    this = trace.rounds[at]
    yield step(0, "deal", f"seat {this.dealer + 1} deals", seat=this.dealer + 1)
    for trade in this.trades:
        seat, caller = trade.responder + 1, trade.caller + 1
        gave, got = _in_words(trade.given), _in_words(trade.taken)
        text = f"seat {seat} gives seat {caller} {gave} for {got}"
        number = sum(trade.given.values())
        yield step(
            trade.cycle, "trade", text, seat=seat, caller=caller, number=number, gave=gave, got=got
        )
    if this.winner is None:
        yield step(this.cycles - 1, "deadlock", "time is up, and nobody has rung")
    else:
        yield step(this.cycles - 1, "ring", _bell(this, this.winner), seat=this.winner + 1)


def _bell(won: Round, winner: int) -> str:
    points = ", ".join(map(str, won.points))
    return f"seat {winner + 1} rings with {_in_words(won.hands[winner])}. Points: {points}"


def _in_words(cards: NamedCards) -> str:
    odd_cards = [f"the {name}" for name in (BULL_NAME, BEAR_NAME) if name in cards]
    names = sorted(cards, key=lambda name: -cards[name])
    groups = [f"{cards[name]} {name}" for name in names if name not in (BULL_NAME, BEAR_NAME)]
    return listed([*groups, *odd_cards])


def _result(design: PitDesign, trace: PitTrace, winner: int | None) -> str:
    rounds = counted(len(trace.rounds), "round")
    if winner is not None:
        trading = sum(each.cycles for each in trace.rounds) * design.seconds_per_cycle / 60
        dealing = len(trace.rounds) * design.seconds_per_round / 60
        time = f"{trading + dealing:,.1f} minutes"
        time += f", {dealing:,.1f} of them dealing and sorting" if dealing else ""
        return f"{seat_name(design, winner)} wins after {rounds} ({time})."
    if trace.outcome == "deadlock":
        limit = counted(design.max_cycles, "cycle")
        return f"Unfinished: round {len(trace.rounds):,} has no winner after {limit}."
    return f"Unfinished: nobody has reached the winning score after {rounds}."


def _standings(design: PitDesign, trace: PitTrace) -> Iterator[str]:
    last = trace.rounds[-1]
    for seat in sorted(range(design.players), key=lambda seat: -last.points[seat]):
        won = counted(sum(each.winner == seat for each in trace.rounds), "round")
        stuck = f", left with {_in_words(last.hands[seat])}" if last.winner is None else ""
        yield f"{seat_name(design, seat)}: {counted(last.points[seat], 'point')}, {won} won{stuck}"

"""A game that runs on in compiled code, and pauses only where Python is needed.

It is a generator, since resuming one costs a fiftieth of what passing the state to a kernel does.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.pit.design import MOST_TRADED
from balance.games.pit.kernel import actions, players, rounds
from balance.games.pit.kernel.bits import lowest_bit
from balance.games.pit.kernel.state import AWAITING, CYCLE_OVER, GOING, NOBODY, RANG, PitState
from balance.kernels.compiling import lean_kernel, step

# Why it pauses. The first two are questions for a seat, and ILLEGAL follows a bad answer.
TO_ACT, TO_CONFIRM, ILLEGAL, DEALT, HAPPENED, SCORED = range(6)

# The reason, the count of events heard and the cycle; the seat, its hand and the numbers that it
# has open, as bits; and for TO_CONFIRM the responder and its number.
Pause = tuple[int, int, int, int, int, int, int, int]


@lean_kernel
def pauses(
    table: NDArray[Any],
    key: np.uint64,
    index: int,
    answer: NDArray[np.int64],
    heard: NDArray[Any],
    watched: bool,
) -> Iterator[Pause]:
    """One game. If it is `watched`, it also pauses after each event.

    After a question, `answer` must hold an action's kind, number, caller and cards.

    `heard` gets the events that SCRIPTED seats have heard since the last pause, but for the bell.
    They are all of that pause's cycle, as a seat hears nothing else in a cycle in which it is
    asked nothing. So there are no more of them than seats.

    The state is `table[0]`. Under a name of its own, numba would copy it at each pause.
    """
    rounds.start_game(table[0], key, index)
    while table[0].score.outcome == GOING:
        players.start_round(table[0])
        yield _pause(table[0], DEALT, NOBODY)
        while table[0].round_open:
            waiting = players.ask_built_ins(table[0])
            while waiting:
                seat = lowest_bit(waiting)
                waiting &= waiting - 1
                yield _pause(table[0], TO_ACT, seat)
                if not actions.submit(table[0], seat, answer[0], answer[1], answer[2], answer[3]):
                    yield _pause(table[0], ILLEGAL, seat)
            actions.shuffle_actions(table[0])
            while True:
                status = players.carry_out(table[0])
                if status == CYCLE_OVER:
                    break
                if status == AWAITING:
                    yield _pause(table[0], TO_CONFIRM, table[0].event.other)
                    if not players.confirm(table[0], answer[3]):
                        yield _pause(table[0], ILLEGAL, table[0].event.other)
                _keep_event(table[0], heard)
                if watched:
                    yield _pause(table[0], HAPPENED, NOBODY)
            rounds.end_cycle(table[0])
        rounds.end_round(table[0])
        yield _pause(table[0], SCORED, NOBODY)


@step
def _keep_event(state: PitState, heard: NDArray[Any]) -> None:
    if state.event.hearers & state.rules.scripted and state.event.kind != RANG:
        heard[state.untold] = state.event
        state.untold += 1


@step
def _pause(state: PitState, reason: int, seat: int) -> Pause:
    untold, state.untold = state.untold, 0
    hand = numbers = 0
    if seat != NOBODY:
        hand = state.hands[seat]
        for number in range(1, MOST_TRADED + 1):
            numbers |= actions.is_open(state, seat, number) << number
    return reason, untold, state.cycle, seat, hand, numbers, state.event.seat, state.event.number

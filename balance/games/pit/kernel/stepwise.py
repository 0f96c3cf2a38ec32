"""The steps of a game, for a loop in Python to call one at a time. The package shows the loop."""

import numpy as np

from balance.games.compiling import lean_kernel
from balance.games.pit.kernel import actions, cards, players, rounds
from balance.games.pit.kernel.state import PASS, PitState


@lean_kernel
def start_game(state: PitState, key: np.uint64, index: int) -> None:
    rounds.start_game(state, key, index)


@lean_kernel
def deal(state: PitState) -> None:
    players.start_round(state)


@lean_kernel
def ask_built_ins(state: PitState) -> int:
    return players.ask_built_ins(state)


@lean_kernel
def submit(state: PitState, seat: int, kind: int, number: int, caller: int, given: int) -> bool:
    """At most once a cycle, for a seat that is asked. An illegal action is a pass, and counted."""
    if not actions.is_legal(state, seat, kind, number, caller, given):
        state.score.illegal_moves[seat] += 1
        return False
    if kind != PASS:
        actions.enter(state, seat, kind, number, caller, given)
    return True


@lean_kernel
def shuffle_actions(state: PitState) -> None:
    actions.shuffle_actions(state)


@lean_kernel
def carry_out(state: PitState) -> int:
    return players.carry_out(state)


@lean_kernel
def confirm(state: PitState, given: int) -> bool:
    """The awaited caller's cards, or 0 to decline. Illegal cards decline, and are counted."""
    caller = state.event.other
    legal = not given or actions.can_give(state, caller, state.event.number, given)
    state.score.illegal_moves[caller] += not legal
    actions.settle(state, given if legal else 0)
    players.tell_sharks(state)
    return legal


@lean_kernel
def end_cycle(state: PitState) -> None:
    rounds.end_cycle(state)


@lean_kernel
def end_round(state: PitState) -> None:
    rounds.end_round(state)


@lean_kernel
def can_win(hand: int) -> bool:
    return cards.can_win(hand)

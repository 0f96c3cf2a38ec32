"""The steps of a game, for Python to call one at a time, as the real-time engine does."""

import numpy as np

from balance.games.pit.kernel import actions, cards, players, rounds
from balance.games.pit.kernel.state import PitState
from balance.kernels.compiling import lean_kernel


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
    return actions.submit(state, seat, kind, number, caller, given)


@lean_kernel
def shuffle_actions(state: PitState) -> None:
    actions.shuffle_actions(state)


@lean_kernel
def carry_out(state: PitState) -> int:
    return players.carry_out(state)


@lean_kernel
def confirm(state: PitState, given: int) -> bool:
    return players.confirm(state, given)


@lean_kernel
def end_cycle(state: PitState) -> None:
    rounds.end_cycle(state)


@lean_kernel
def end_round(state: PitState) -> None:
    rounds.end_round(state)


@lean_kernel
def can_win(hand: int) -> bool:
    return cards.can_win(hand)

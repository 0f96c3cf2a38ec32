"""Whole games among built-in players."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.actions import shuffle_actions
from balance.games.pit.kernel.players import ask_built_ins, carry_out, start_round
from balance.games.pit.kernel.rounds import end_cycle, end_round, start_game
from balance.games.pit.kernel.state import CYCLE_OVER, GOING, SCORE, PitState, new_state
from balance.kernels.compiling import lean_kernel
from balance.stats.streams import Stream

Scores = NDArray[Any]  # a record of SCORE for each game


def play_batch(design: PitDesign, stream: Stream, games: range) -> Scores:
    if design.scripts:
        raise ValueError("only built-in players are compiled")
    scores = np.zeros(len(games), SCORE)
    _play_games(new_state(design), np.uint64(stream.key), games.start, games.step, scores)
    return scores


@lean_kernel
def _play_games(state: PitState, key: np.uint64, first: int, stride: int, scores: Scores) -> None:
    for row in range(len(scores)):
        start_game(state, key, first + row * stride)
        while state.score.outcome == GOING:
            start_round(state)
            while state.round_open:
                ask_built_ins(state)
                shuffle_actions(state)
                while carry_out(state) != CYCLE_OVER:
                    pass
                end_cycle(state)
            end_round(state)
        scores[row] = state.score

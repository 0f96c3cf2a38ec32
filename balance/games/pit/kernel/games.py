"""Whole games among built-in players."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.compiling import lean_kernel
from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.actions import shuffle_actions
from balance.games.pit.kernel.players import ask_built_ins, carry_out, start_round
from balance.games.pit.kernel.rounds import end_cycle, end_round, start_game
from balance.games.pit.kernel.table import CYCLE_OVER, GOING, SCORE, Table, new_table
from balance.stats.streams import Stream

Scores = NDArray[Any]  # a record of SCORE for each game


def play_batch(design: PitDesign, stream: Stream, games: range) -> Scores:
    if design.scripts:
        raise ValueError("only built-in players are compiled")
    scores = np.zeros(len(games), SCORE)
    _play_games(new_table(design), np.uint64(stream.key), games.start, games.step, scores)
    return scores


@lean_kernel
def _play_games(table: Table, key: np.uint64, first: int, stride: int, scores: Scores) -> None:
    for row in range(len(scores)):
        start_game(table, key, first + row * stride)
        while table.score.outcome == GOING:
            start_round(table)
            while table.round_open:
                ask_built_ins(table)
                shuffle_actions(table)
                while carry_out(table) != CYCLE_OVER:
                    pass
                end_cycle(table)
            end_round(table)
        scores[row] = table.score

"""Games with Python players: the compiled rules, driven a step at a time."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any

import numpy as np

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.games import Scores, play_batch
from balance.games.pit.kernel.state import (
    AWAITING,
    CYCLE_OVER,
    GOING,
    SCORE,
    WIN,
    PitState,
    new_state,
)
from balance.games.pit.python.scripted import ScriptedSeats
from balance.games.pit.tables import changed_from_preset
from balance.model.players import Bout
from balance.stats.streams import Stream
from balance.workers.activity import now_playing
from balance.workers.scripts import replay_command


class Moment(Enum):
    DEALT = auto()
    EVENT = auto()
    SCORED = auto()


def moments(state: PitState, scripted: ScriptedSeats) -> Iterator[Moment]:
    """Play a game that has been started, pausing wherever there is something to see."""
    while state["score"]["outcome"] == GOING:
        stepwise.deal(state)
        scripted.show_hands()
        yield Moment.DEALT
        while state["round_open"]:
            scripted.ask(stepwise.ask_built_ins(state))
            stepwise.shuffle_actions(state)
            while (status := stepwise.carry_out(state)) != CYCLE_OVER:
                if status == AWAITING:
                    scripted.confirm()
                scripted.hear()
                yield Moment.EVENT
            stepwise.end_cycle(state)
        stepwise.end_round(state)
        yield Moment.SCORED


def started(design: PitDesign, stream: Stream, index: int) -> tuple[PitState, ScriptedSeats]:
    now_playing(lambda: _where(design, stream, index).removeprefix("; "))
    state = new_state(design)
    stepwise.start_game(state, np.uint64(stream.key), index)
    return state, ScriptedSeats(design, state, stream, index, lambda: _where(design, stream, index))


def play_scripted(
    design: PitDesign, stream: Stream, games: range
) -> tuple[Scores, list[Mapping[int, str]]]:
    """Each game's score, and each seat's first illegal move in it."""
    scores, faults = np.zeros(len(games), SCORE), list[Mapping[int, str]]()
    for row, index in enumerate(games):
        state, scripted = started(design, stream, index)
        for _ in moments(state, scripted):
            pass
        scores[row] = state["score"]
        faults.append(scripted.faults)
    return scores, faults


def play_bouts(design: PitDesign, stream: Stream, games: range) -> list[Bout]:
    if design.scripts:
        return list(map(bout_of, *play_scripted(design, stream, games)))
    return [bout_of(score, {}) for score in play_batch(design, stream, games)]


def bout_of(score: Any, faults: Mapping[int, str]) -> Bout:
    winner = int(score["winner"]) if score["outcome"] == WIN else None
    return Bout(winner, {seat: int(score["illegal_moves"][seat]) for seat in faults}, faults)


def _where(design: PitDesign, stream: Stream, index: int) -> str:
    command = replay_command("pit", changed_from_preset(design), stream, index)
    return f"; to see it again: {command}"

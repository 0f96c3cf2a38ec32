"""Games with Python players: the compiled rules, driven a step at a time."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any

import numpy as np

from balance.games.pit.design import PitDesign
from balance.games.pit.game import PIT
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.games import Scores, play_batch
from balance.games.pit.kernel.table import AWAITING, CYCLE_OVER, GOING, SCORE, WIN, Table, new_table
from balance.games.pit.python.scripted import ScriptedSeats
from balance.model.players import Bout
from balance.stats.streams import Stream
from balance.workers.scripts import replay_command


class Moment(Enum):
    DEALT = auto()
    EVENT = auto()
    SCORED = auto()


def moments(table: Table, scripted: ScriptedSeats) -> Iterator[Moment]:
    """Play a game that has been started, pausing wherever there is something to see."""
    while table["score"]["outcome"] == GOING:
        stepwise.deal(table)
        scripted.show_hands()
        yield Moment.DEALT
        while table["round_open"]:
            scripted.ask(stepwise.ask_built_ins(table))
            stepwise.shuffle_actions(table)
            while (status := stepwise.carry_out(table)) != CYCLE_OVER:
                if status == AWAITING:
                    scripted.confirm()
                scripted.hear()
                yield Moment.EVENT
            stepwise.end_cycle(table)
        stepwise.end_round(table)
        yield Moment.SCORED


def started(design: PitDesign, stream: Stream, index: int) -> tuple[Table, ScriptedSeats]:
    table = new_table(design)
    stepwise.start_game(table, np.uint64(stream.key), index)
    return table, ScriptedSeats(design, table, stream, index, lambda: _where(design, stream, index))


def play_scripted(
    design: PitDesign, stream: Stream, games: range
) -> tuple[Scores, list[Mapping[int, str]]]:
    """Each game's score, and each seat's first illegal move in it."""
    scores, faults = np.zeros(len(games), SCORE), list[Mapping[int, str]]()
    for row, index in enumerate(games):
        table, scripted = started(design, stream, index)
        for _ in moments(table, scripted):
            pass
        scores[row] = table["score"]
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
    preset = PIT.dump(PIT.parse({}))
    # Compared as text, since the order of `values` matters.
    changed = {
        key: value for key, value in PIT.dump(design).items() if str(value) != str(preset[key])
    }
    return f"; to see it again: {replay_command('pit', changed, stream, index)}"

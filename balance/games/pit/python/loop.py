"""Games with Python players: the compiled rules, driven a step at a time."""

import json
import shlex
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any

import numpy as np

from balance.core.contest import Bout
from balance.core.errors import RunError
from balance.core.streams import Purpose, Stream
from balance.games.pit.design import PitDesign
from balance.games.pit.game import PIT
from balance.games.pit.kernel import stepwise
from balance.games.pit.kernel.games import Scores, play_batch
from balance.games.pit.kernel.table import AWAITING, CYCLE_OVER, GOING, SCORE, WIN, Table, new_table
from balance.games.pit.python.scripted import ScriptedSeats

GAMES_TO_FAIL_IN = 50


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
    try:
        for row, index in enumerate(games):
            table, scripted = started(design, stream, index)
            for _ in moments(table, scripted):
                pass
            scores[row] = table["score"]
            faults.append(scripted.faults)
    except RunError:
        if stream.purpose is not Purpose.SIMULATION:
            # `replay` cannot show a search's games, so fail in one that it can, if possible.
            play_scripted(design, Stream(stream.seed), range(GAMES_TO_FAIL_IN))
        raise
    return scores, faults


def play_bouts(design: PitDesign, stream: Stream, games: range) -> list[Bout]:
    if design.scripts:
        return list(map(bout_of, *play_scripted(design, stream, games)))
    return [bout_of(score, {}) for score in play_batch(design, stream, games)]


def bout_of(score: Any, faults: Mapping[int, str]) -> Bout:
    winner = int(score["winner"]) if score["outcome"] == WIN else None
    return Bout(winner, {seat: int(score["illegal_moves"][seat]) for seat in faults}, faults)


def _where(design: PitDesign, stream: Stream, index: int) -> str:
    if stream.purpose is not Purpose.SIMULATION:
        return f", in {stream.purpose} game {index} of seed {stream.seed}"
    command = ["balance", "replay", "pit", "--seed", str(stream.seed), "--index", str(index)]
    preset = PIT.dump(PIT.parse({}))
    for key, value in PIT.dump(design).items():
        # As text, since the order of `values` matters.
        if _as_toml(value) != _as_toml(preset[key]):
            command += ["--set", f"{key}={_as_toml(value)}"]
    return f"; to see it again: {shlex.join(command)}"


def _as_toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", "="))

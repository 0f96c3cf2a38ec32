"""Batches of games with Python players, as scores or as bouts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.games import Scores, play_batch
from balance.games.pit.kernel.state import SCORE, WIN
from balance.games.pit.python.scripted import ScriptedGame
from balance.games.pit.tables import changed_from_preset
from balance.model.players import Bout
from balance.stats.streams import Stream
from balance.workers.activity import now_playing
from balance.workers.scripts import replay_command


def started(design: PitDesign, stream: Stream, index: int) -> ScriptedGame:
    now_playing(lambda: _where(design, stream, index).removeprefix("; "))
    return ScriptedGame(design, stream, index, lambda: _where(design, stream, index))


def play_scripted(
    design: PitDesign, stream: Stream, games: range
) -> tuple[Scores, list[Mapping[int, str]]]:
    """Each game's score, and each seat's first illegal move in it."""
    scores, faults = np.zeros(len(games), SCORE), list[Mapping[int, str]]()
    for row, index in enumerate(games):
        game = started(design, stream, index)
        for _ in game.moments(watched=False):
            pass
        scores[row] = game.state["score"]
        faults.append(game.faults)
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

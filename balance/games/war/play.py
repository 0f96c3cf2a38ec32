"""Batches of War, as a tally or as one row a game."""

from typing import Any

import numpy as np

from balance.games.war.design import WarDesign
from balance.games.war.kernel.games import (
    BATTLES,
    LEAD_CHANGES,
    ONE,
    TIES,
    TURNS,
    WARS,
    Batch,
    play_batch,
)
from balance.games.war.kernel.state import DRAW, LOOP, OUTCOMES, WIN
from balance.games.war.metrics import CopiesDealt
from balance.model.game import Columns
from balance.stats.streams import Stream
from balance.stats.tally import Count, Histogram, Ratio, Record, Tally

Parts = dict[str, Any]

LENGTHS = ("turns", "battles", "wars", "ties", "lead_changes")


def tally_games(design: WarDesign, stream: Stream, games: range) -> Tally:
    """A part for each metric, and these for charts:

    - `turns`, a Histogram with the unfinished games beyond it.
    - `wars_by_battles`, a Ratio over finished games of x wars and y battles.
    - `copies_dealt.TYPE`, a CopiesDealt for each type in the deck.
    """
    batch = play_batch(design, stream, games)
    parts = _results(design, batch) | _means(batch) | _lengths(design, batch)
    return Tally(len(games), parts | _by_type(design, batch))


def game_rows(design: WarDesign, stream: Stream, games: range) -> Columns:
    """What a game does not have, such as a winner or the length of a loop, is masked."""
    batch = play_batch(design, stream, games)
    scores = batch.scores
    no_winner, loops = scores["outcome"] != WIN, scores["outcome"] == LOOP

    def column(name: str, blank: Any) -> Any:
        return np.ma.masked_array(scores[name].astype(np.int64), blank.copy())

    return {
        "index": batch.indices,
        "outcome": np.array(OUTCOMES)[scores["outcome"]],
        "winner": column("winner", no_winner) + 1,
        **{name: column(name, loops) for name in LENGTHS},
        "comeback": column("comeback", no_winner).astype(np.bool_),
        "period": column("period", ~loops),
        "first_out_turn": column("first_out_turn", scores["first_out_turn"] == 0),
    }


def _results(design: WarDesign, batch: Batch) -> Parts:
    games, outcomes = len(batch.indices), batch.sums["outcomes"].tolist()
    seat_wins = batch.sums["seat_wins"][: design.players].tolist()
    return {
        "unfinished_rate": Count(games - outcomes[WIN] - outcomes[DRAW], games),
        "draw_rate": Count(outcomes[DRAW], games),
        "loop_rate": Count(outcomes[LOOP], games),
        "comeback_rate": Count(int(batch.sums["comebacks"]), outcomes[WIN]),
        **{
            f"seat_win_rate.{seat}": Count(wins, outcomes[WIN])
            for seat, wins in enumerate(seat_wins, 1)
        },
    }


def _means(batch: Batch) -> Parts:
    sums = batch.sums["products"].tolist()

    def ratio(x: int, y: int) -> Ratio:
        games = int(sums[ONE][ONE])
        return Ratio(games, sums[x][ONE], sums[y][ONE], sums[x][x], sums[x][y], sums[y][y])

    return {
        "mean_turns": ratio(TURNS, ONE),
        "mean_battles": ratio(BATTLES, ONE),
        "mean_wars": ratio(WARS, ONE),
        "mean_lead_changes": ratio(LEAD_CHANGES, ONE),
        "tie_rate": ratio(TIES, TURNS),
        "wars_by_battles": ratio(WARS, BATTLES),
    }


def _lengths(design: WarDesign, batch: Batch) -> Parts:
    games, outcomes = len(batch.indices), batch.scores["outcome"]
    finished = (outcomes == WIN) | (outcomes == DRAW)
    turns = batch.scores["turns"][finished]
    longest = Record()
    if len(turns):
        longest = Record(int(turns.max()), int(batch.indices[finished][turns.argmax()]))
    parts = {"turns": Histogram.of(turns, games - len(turns)), "longest_turns": longest}
    if design.players > 2:
        first_out = batch.scores["first_out_turn"]
        first_out = first_out[first_out > 0]
        parts["first_out_turn"] = Histogram.of(first_out, games - len(first_out))
    return parts


def _by_type(design: WarDesign, batch: Batch) -> Parts:
    sums, types = batch.sums, len(design.types)
    won_games = int(sums["outcomes"][WIN])
    holder, zeros = sums["holder"][:types].tolist(), sums["zero_copies"][:types].tolist()
    used = design.cards + types
    seats, wins = (tuple(sums[of][:used].tolist()) for of in ("seats_by_copies", "wins_by_copies"))
    parts: Parts = {}
    for name, count, held, zero in zip(design.types, design.counts, holder, zeros, strict=True):
        if count:
            copies = slice(zero, zero + count + 1)
            parts[f"holder_win_rate.{name}"] = Ratio(won_games, *held)
            parts[f"copies_dealt.{name}"] = CopiesDealt(seats[copies], wins[copies])
    return parts

"""Batches of Pit, as a tally or as one row a game."""

from typing import Any

import numpy as np

from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.games import Scores, play_batch
from balance.games.pit.kernel.state import DEADLOCK, OUTCOMES, WIN
from balance.games.pit.python.loop import play_scripted
from balance.model.game import Columns
from balance.stats.streams import Stream
from balance.stats.tally import Count, Histogram, Ratio, Tally

TEN_CARD_SEATS = 2


def play_scores(design: PitDesign, stream: Stream, games: range) -> Scores:
    """Play games for their scores. With a scripted player, only a worker may call this."""
    if design.scripts:
        return play_scripted(design, stream, games)[0]
    return play_batch(design, stream, games)


def tally_scores(design: PitDesign, scores: Scores) -> Tally:
    """A part for each metric, and `ticks`, a Histogram with the unfinished games beyond it."""
    games, finished = len(scores), scores[scores["outcome"] == WIN]
    # A game in which no round was won must not narrow the intervals of figures by round.
    telling = scores[scores["round_wins"].any(axis=1)]
    won_rounds = telling["round_wins"].sum(axis=1)
    ticks = _ticks(design, finished)
    parts: dict[str, Any] = {
        "ticks": Histogram.of(ticks, games - len(finished)),
        "mean_minutes": Ratio.of(ticks),
        "mean_rounds": Ratio.of(finished["rounds"]),
        "unfinished_rate": Count(games - len(finished), games),
        "deadlock_rate": Ratio.of(scores["outcome"] == DEADLOCK, scores["rounds"]),
        "mean_round_cycles": Ratio.of(telling["cycles"], won_rounds),
        "mean_round_trades": Ratio.of(telling["trades"], won_rounds),
        "ten_card_edge": _ten_card_edge(design, telling["ten_card_wins"], won_rounds),
    }
    for seat in range(design.players):
        wins = int((finished["winner"] == seat).sum())
        parts[f"seat_win_rate.{seat + 1}"] = Count(wins, len(finished))
    for style in dict.fromkeys(design.styles):
        seats = design.seats_of(style)
        round_wins = telling["round_wins"][:, seats].sum(axis=1)
        parts[f"style_win_rate.{style}"] = Ratio.of(round_wins, won_rounds * len(seats))
    for style in design.scripted_styles:
        illegal = scores["illegal_moves"][:, design.seats_of(style)].sum(axis=1)
        parts[f"mean_illegal_moves.{style}"] = Ratio.of(illegal)
    return Tally(games, parts)


def score_rows(design: PitDesign, scores: Scores, games: range) -> Columns:
    """A game with no winner has it masked. Cycles and trades are those of won rounds."""
    by_seat = ("points", "round_wins", *(["illegal_moves"] if design.scripts else []))
    return {
        "index": np.array(games),
        "outcome": np.array(OUTCOMES)[scores["outcome"]],
        "winner": np.ma.masked_array(scores["winner"] + 1, scores["outcome"] != WIN),
        **{name: scores[name] for name in ("rounds", "cycles", "trades")},
        **{
            f"{name}.{seat + 1}": scores[name][:, seat]
            for name in by_seat
            for seat in range(design.players)
        },
    }


def _ticks(design: PitDesign, scores: Scores) -> Any:
    seconds = (
        design.seconds_per_cycle * scores["cycles"] + design.seconds_per_round * scores["rounds"]
    )
    return np.rint(seconds / design.seconds_per_tick).astype(np.int64)


def _ten_card_edge(design: PitDesign, ten_card_wins: Any, won_rounds: Any) -> Ratio:
    """Over a common denominator, so that the sums stay whole and add up alike in any batches."""
    nine_card_seats = design.players - TEN_CARD_SEATS
    lead = ten_card_wins * nine_card_seats - (won_rounds - ten_card_wins) * TEN_CARD_SEATS
    return Ratio.of(lead, won_rounds * nine_card_seats * TEN_CARD_SEATS)

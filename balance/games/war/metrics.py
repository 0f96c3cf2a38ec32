"""The metrics of War. This module loads no kernel, so exact figures cost no compiling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from operator import add
from typing import Self

from balance.games.war.design import WarDesign
from balance.stats import metrics
from balance.stats.metrics import MEDIAN, Metric

EVEN = Fraction(1, 2)


@dataclass(frozen=True)
class CopiesDealt:
    """The seats dealt k copies of one type in games with a winner, and their wins, at index k."""

    seats: tuple[int, ...]
    wins: tuple[int, ...]

    def __add__(self, other: Self) -> "CopiesDealt":
        return CopiesDealt(
            tuple(map(add, self.seats, other.seats)), tuple(map(add, self.wins, other.wins))
        )


def war_metrics(design: WarDesign) -> Sequence[Metric]:
    """War's metrics in reading order: length, endings, the course of a game, then fairness."""
    present = tuple(name for name, count in zip(design.types, design.counts, strict=True) if count)
    return (
        *_of_any_deck(design.players, design.seconds_per_turn),
        *_matchups(design),
        *_holders(present, design.players),
    )


@lru_cache(maxsize=64)
def _of_any_deck(players: int, seconds_per_turn: float) -> Sequence[Metric]:
    return (
        *metrics.turn_lengths(seconds_per_turn),
        *_first_out(players, seconds_per_turn),
        metrics.rate("unfinished_rate", "Games that loop, stall or pass the turn limit"),
        metrics.rate("loop_rate", "Games proved endless"),
        metrics.rate("draw_rate", "Games in which the last players go out together"),
        metrics.mean("mean_battles", "Battles in a finished game", floor=1),
        metrics.mean("mean_wars", "Battles that open with a tie, in a finished game"),
        metrics.share("tie_rate", "Turns that tie"),
        metrics.mean("mean_lead_changes", "Times the lead in cards passes, in a finished game"),
        metrics.rate("comeback_rate", "Wins by a player who was once nearly out of cards"),
        *metrics.seats(players),
    )


def matchup_win_rates(design: WarDesign) -> dict[str, Fraction]:
    """The share of its untied turns that each type in the deck wins."""
    wins, losses = [0] * len(design.types), [0] * len(design.types)
    for winner, loser in design.beats:
        wins[winner] += design.counts[loser]
        losses[loser] += design.counts[winner]
    return {
        name: Fraction(won, won + lost) if won + lost else EVEN
        for name, count, won, lost in zip(design.types, design.counts, wins, losses, strict=True)
        if count
    }


def _first_out(players: int, seconds_per_turn: float) -> list[Metric]:
    name, meaning = "median_first_out_minutes", "Time by which half of games have a player out"
    turns = metrics.percentile(name, meaning, "first_out_turn", MEDIAN)
    minutes = metrics.in_minutes(name, meaning, turns, seconds_per_turn)
    return [replace(minutes, telling=True)] if players > 2 else []


def _matchups(design: WarDesign) -> list[Metric]:
    rates = matchup_win_rates(design)
    gap = max(max(rates.values()) - EVEN, EVEN - min(rates.values()))
    return [
        metrics.exact_gap("matchup_gap", "Furthest that a matchup win rate is from even", gap, 0.5),
        *(
            metrics.exact_rate(f"matchup_win_rate.{name}", f"Decided matchups won by {name}", rate)
            for name, rate in rates.items()
        ),
    ]


@lru_cache(maxsize=64)
def _holders(types: tuple[str, ...], players: int) -> Sequence[Metric]:
    rates = [
        metrics.share(f"holder_win_rate.{name}", f"Cards of type {name} dealt to the winner")
        for name in types
    ]
    meaning = "Furthest that a holder win rate is from an equal share"
    return metrics.gap("holder_gap", meaning, rates, 1 / players), *rates

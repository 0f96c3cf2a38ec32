"""Whole games, and the sums over a batch of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.war.design import MOST_CARDS, MOST_PLAYERS, MOST_TYPES, WarDesign
from balance.games.war.kernel.dealing import deal
from balance.games.war.kernel.loops import (
    clear_mark,
    mark_for_second_pass,
    needs_second_pass,
    watch_for_loop,
)
from balance.games.war.kernel.melee import melee_for
from balance.games.war.kernel.sprint import sprint_for
from balance.games.war.kernel.state import (
    CAPPED,
    DRAW,
    GOING,
    MELEE_TYPES,
    OUTCOMES,
    SCORE,
    WIN,
    Hands,
    WarState,
    new_state,
    order_of_pot,
)
from balance.games.war.kernel.turns import play_turn
from balance.kernels.compiling import lean_kernel, step
from balance.stats.streams import Stream

Sums = Any  # a record of SUMS
PlayGames = Callable[..., int]

# The figures of a finished game whose products are summed, pair by pair.
ONE, TURNS, BATTLES, WARS, TIES, LEAD_CHANGES = range(6)
FIGURES = 6

# Python sees Ctrl-C only between calls of a kernel, so a call stops after about this many turns.
TURNS_PER_CALL = 4_000_000

SUMS = np.dtype(
    [
        ("outcomes", np.int64, len(OUTCOMES)),
        ("products", np.float64, (FIGURES, FIGURES)),
        # The rest is over games with a winner.
        ("seat_wins", np.int64, MOST_PLAYERS),
        ("comebacks", np.int64),
        # For each type, of x copies dealt to the winner and y dealt in all: Σx, Σy, Σxx, Σxy, Σyy.
        ("holder", np.int64, (MOST_TYPES, 5)),
        # Seats dealt k copies of a type, and those of them that won, are at zero_copies[type] + k.
        ("zero_copies", np.int64, MOST_TYPES),
        ("seats_by_copies", np.int64, MOST_CARDS + MOST_TYPES),
        ("wins_by_copies", np.int64, MOST_CARDS + MOST_TYPES),
    ]
)


@dataclass(frozen=True)
class Batch:
    indices: NDArray[np.int64]
    scores: NDArray[Any]  # a SCORE for each index
    sums: Sums


def play_batch(design: WarDesign, stream: Stream, games: range) -> Batch:
    indices = np.arange(games.start, games.stop, games.step, dtype=np.int64)
    return _play(design, stream, indices)


def play_one(design: WarDesign, stream: Stream, index: int, hands: Hands | None = None) -> Any:
    """The SCORE of one game. With `hands`, the stream serves only the shuffles after the deal."""
    return _play(design, stream, np.array([index], np.int64), hands).scores[0]


def _play(
    design: WarDesign, stream: Stream, indices: NDArray[np.int64], hands: Hands | None = None
) -> Batch:
    state, counts = new_state(design, hands), design.counts
    if hands is not None:
        counts = tuple(sum(hand.count(card) for hand in hands) for card in range(len(counts)))
    scores, sums = np.empty(len(indices), SCORE), np.zeros(1, SUMS)[0]
    sums["zero_copies"][1 : len(counts)] = np.cumsum(np.add(counts[:-1], 1))
    play_games, key, played = _kernel_for(design), np.uint64(stream.key), 0
    while played < len(indices):
        played += play_games(state, key, indices[played:], scores[played:], sums)
    return Batch(indices, scores, sums)


def _kernel_for(design: WarDesign) -> PlayGames:
    """A kernel with only the fast ways that the design can take, so that it compiles soon."""
    has_melees = design.players > 2 and len(design.types) <= MELEE_TYPES
    return _kernel_with(order_of_pot(design), has_melees)


@cache
def _kernel_with(order: int, has_melees: bool) -> PlayGames:
    sprint, melee = sprint_for(order), melee_for(order)

    @lean_kernel
    def play_games(
        state: WarState,
        key: np.uint64,
        indices: NDArray[np.int64],
        scores: NDArray[Any],
        sums: Sums,
    ) -> int:
        """Play the first of these games, one at least, and say how many."""
        score, game, turns = state.score, 0, 0
        clear_mark(state)
        while game < len(indices) and turns < TURNS_PER_CALL:
            deal(state, key, np.uint64(indices[game]))
            while score.outcome == GOING:
                if not state.at_war and not state.waiting:
                    if has_melees:
                        melee(state)
                    if state.remaining == 2:
                        sprint(state)
                    if score.outcome == GOING:
                        watch_for_loop(state)
                    if score.outcome != GOING:
                        break
                if score.turns < state.rules.max_turns:
                    play_turn(state)
                else:
                    score.outcome = CAPPED
            if needs_second_pass(state):
                mark_for_second_pass(state)
                continue
            scores[game] = score
            _add_game(sums, state)
            clear_mark(state)
            turns += score.turns
            game += 1
        return game

    return play_games


@step
def _add_game(sums: Sums, state: WarState) -> None:
    sums.outcomes[state.score.outcome] += 1
    if state.score.outcome in (WIN, DRAW):
        _add_lengths(sums, state.score)
    if state.score.outcome == WIN:
        _add_win(sums, state)


@step
def _add_lengths(sums: Sums, score: Any) -> None:
    figures = (np.int32(1), score.turns, score.battles, score.wars, score.ties, score.lead_changes)
    for row in range(FIGURES):
        for column in range(FIGURES):
            sums.products[row, column] += float(figures[row]) * float(figures[column])


@step
def _add_win(sums: Sums, state: WarState) -> None:
    winner = np.uint64(state.score.winner)
    sums.seat_wins[winner] += 1
    sums.comebacks += state.score.comeback
    for card in range(state.rules.types):
        zero = sums.zero_copies[card]
        won, dealt = np.int64(state.copies[winner, card]), 0
        for seat in range(state.rules.players):
            dealt += state.copies[seat, card]
            sums.seats_by_copies[np.uint64(zero + state.copies[seat, card])] += 1
        sums.wins_by_copies[np.uint64(zero + won)] += 1
        for at, term in enumerate((won, dealt, won * won, won * dealt, dealt * dealt)):
            sums.holder[card, at] += term

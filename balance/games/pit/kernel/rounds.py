"""The course of a game: deals, cycles and scoring."""

import numpy as np

from balance.games.pit.design import MOST_PLAYERS, MOST_ROUNDS, MOST_TRADED, SET_SIZE
from balance.games.pit.kernel.bits import below, count_bits, roll
from balance.games.pit.kernel.cards import (
    BEAR,
    BEAR_KIND,
    BULL,
    BULL_KIND,
    KIND_BITS,
    cornered,
    count_cards,
)
from balance.games.pit.kernel.state import (
    CAPPED,
    DEADLOCK,
    GOING,
    NEVER,
    NOBODY,
    RECENT,
    WIN,
    PitState,
)
from balance.kernels.compiling import step
from balance.kernels.splitmix import draw, game_state, shuffle


@step
def start_game(state: PitState, key: np.uint64, index: int) -> None:
    state.random = game_state(key, np.uint64(index))
    state.random, state.dealing = draw(state.random)
    state.dealer = below(roll(state), state.rules.players)
    score = state.score
    score.outcome, score.winner = GOING, NOBODY
    score.rounds = score.cycles = score.trades = score.ten_card_wins = 0
    for seat in range(MOST_PLAYERS):
        score.round_wins[seat] = score.points[seat] = score.illegal_moves[seat] = 0


@step
def deal(state: PitState) -> None:
    players = state.rules.players
    cards = players * SET_SIZE
    for card in range(cards):
        state.deck[card] = card // SET_SIZE
    state.deck[cards], state.deck[cards + 1] = BULL_KIND, BEAR_KIND
    odd_cards = 2 if state.rules.bull_bear else 0
    state.dealing = shuffle(state.dealing, state.deck[: cards + odd_cards])
    for seat in range(players):
        hand = 0
        for card in range(SET_SIZE):
            hand += 1 << KIND_BITS * np.int64(state.deck[seat * SET_SIZE + card])  # type: ignore[assignment]
        state.hands[seat] = hand
    for odd in range(odd_cards):
        seat = (state.dealer + 1 + odd) % players
        state.hands[seat] += 1 << KIND_BITS * np.int64(state.deck[cards + odd])
    _open_round(state)


@step
def _open_round(state: PitState) -> None:
    state.round_open, state.round_winner = True, NOBODY
    state.cycle = state.round_trades = state.submitted = state.carried_out = 0
    state.listening = (1 << state.rules.players) - 1
    for seat in range(MOST_PLAYERS):
        state.free_at[seat] = state.traded_at[seat] = 0
        for number in range(MOST_TRADED + 1):
            state.open_until[seat, number] = NEVER
    for slot in range(RECENT):
        state.calls[slot] = state.unanswered[slot] = 0


@step
def end_cycle(state: PitState) -> None:
    """Afterwards `cycle` is also how many cycles the round has lasted."""
    cycle = state.cycle + 1
    state.cycle = cycle
    state.round_open = state.round_winner == NOBODY and cycle < state.rules.max_cycles
    state.submitted = state.carried_out = 0
    state.calls[cycle & RECENT - 1] = state.unanswered[cycle & RECENT - 1] = 0
    free = 0
    for seat in range(MOST_PLAYERS):
        free |= (state.free_at[seat] <= cycle) << seat
    state.listening = free & (1 << state.rules.players) - 1


@step
def end_round(state: PitState) -> None:
    score, winner = state.score, state.round_winner
    score.rounds += 1
    if winner == NOBODY:
        score.outcome = DEADLOCK
        return
    score.cycles += state.cycle
    score.trades += state.round_trades
    score.round_wins[winner] += 1
    score.ten_card_wins += count_cards(state.hands[winner]) > SET_SIZE
    commodity, doubled = cornered(state.hands[winner])
    score.points[winner] += state.rules.worth[commodity] << doubled
    for seat in range(state.rules.players):
        if seat != winner:
            score.points[seat] -= state.rules.penalty * count_bits(
                state.hands[seat] & (BULL | BEAR)
            )
    state.dealer = (state.dealer + 1) % state.rules.players
    if score.points[winner] >= state.rules.winning_score:
        score.outcome, score.winner = WIN, winner
    elif score.rounds == MOST_ROUNDS:
        score.outcome = CAPPED

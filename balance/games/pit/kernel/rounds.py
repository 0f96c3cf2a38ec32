"""The course of a game: deals, cycles and scoring."""

import numpy as np

from balance.games.compiling import step
from balance.games.pit.design import MOST_PLAYERS, MOST_ROUNDS, MOST_TRADED, PENALTY, SET_SIZE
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
from balance.games.pit.kernel.table import (
    CAPPED,
    DEADLOCK,
    GOING,
    NEVER,
    NOBODY,
    RECENT,
    WIN,
    Table,
)
from balance.games.splitmix import draw, game_state, shuffle


@step
def start_game(table: Table, key: np.uint64, index: int) -> None:
    table.random = game_state(key, np.uint64(index))
    table.random, table.dealing = draw(table.random)
    table.dealer = below(roll(table), table.rules.players)
    score = table.score
    score.outcome, score.winner = GOING, NOBODY
    score.rounds = score.cycles = score.trades = score.ten_card_wins = 0
    for seat in range(MOST_PLAYERS):
        score.round_wins[seat] = score.points[seat] = score.illegal_moves[seat] = 0


@step
def deal(table: Table) -> None:
    players = table.rules.players
    cards = players * SET_SIZE
    for card in range(cards):
        table.deck[card] = card // SET_SIZE
    table.deck[cards], table.deck[cards + 1] = BULL_KIND, BEAR_KIND
    odd_cards = 2 if table.rules.bull_bear else 0
    table.dealing = shuffle(table.dealing, table.deck[: cards + odd_cards])
    for seat in range(players):
        hand = 0
        for card in range(SET_SIZE):
            hand += 1 << KIND_BITS * np.int64(table.deck[seat * SET_SIZE + card])  # type: ignore[assignment]
        table.hands[seat] = hand
    for odd in range(odd_cards):
        seat = (table.dealer + 1 + odd) % players
        table.hands[seat] += 1 << KIND_BITS * np.int64(table.deck[cards + odd])
    _open_round(table)


@step
def _open_round(table: Table) -> None:
    table.round_open, table.round_winner = True, NOBODY
    table.cycle = table.round_trades = table.submitted = table.carried_out = 0
    table.listening = (1 << table.rules.players) - 1
    for seat in range(MOST_PLAYERS):
        table.free_at[seat] = table.traded_at[seat] = 0
        for number in range(MOST_TRADED + 1):
            table.open_until[seat, number] = NEVER
    for slot in range(RECENT):
        table.calls[slot] = table.unanswered[slot] = 0


@step
def end_cycle(table: Table) -> None:
    """Afterwards `cycle` is also how many cycles the round has lasted."""
    cycle = table.cycle + 1
    table.cycle = cycle
    table.round_open = table.round_winner == NOBODY and cycle < table.rules.max_cycles
    table.submitted = table.carried_out = 0
    table.calls[cycle & RECENT - 1] = table.unanswered[cycle & RECENT - 1] = 0
    free = 0
    for seat in range(MOST_PLAYERS):
        free |= (table.free_at[seat] <= cycle) << seat
    table.listening = free & (1 << table.rules.players) - 1


@step
def end_round(table: Table) -> None:
    score, winner = table.score, table.round_winner
    score.rounds += 1
    if winner == NOBODY:
        score.outcome = DEADLOCK
        return
    score.cycles += table.cycle
    score.trades += table.round_trades
    score.round_wins[winner] += 1
    score.ten_card_wins += count_cards(table.hands[winner]) > SET_SIZE
    commodity, doubled = cornered(table.hands[winner])
    score.points[winner] += table.rules.worth[commodity] << doubled
    for seat in range(table.rules.players):
        if seat != winner:
            score.points[seat] -= PENALTY * count_bits(table.hands[seat] & (BULL | BEAR))
    table.dealer = (table.dealer + 1) % table.rules.players
    if score.points[winner] >= table.rules.winning_score:
        score.outcome, score.winner = WIN, winner
    elif score.rounds == MOST_ROUNDS:
        score.outcome = CAPPED

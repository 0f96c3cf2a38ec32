"""The start of a game."""

import numpy as np

from balance.games.war.kernel.hands import copy, shuffle_cards
from balance.games.war.kernel.state import GOING, NOBODY, STRETCH, WarState
from balance.games.war.kernel.turns import take_stock
from balance.kernels.compiling import lean_kernel, step
from balance.kernels.splitmix import game_state, shuffle


@lean_kernel
def deal(state: WarState, key: np.uint64, index: np.uint64) -> None:
    """Begin game `index` of the stream `key`. Cards left in the deck sit the game out."""
    rules = state.rules
    for at in range(rules.free_count):
        state.deck[at] = rules.free[at]
    state.random = shuffle(game_state(key, index), state.deck[: rules.free_count])
    dealt = 0
    for seat in range(rules.players):
        front, share, sure = seat * STRETCH, rules.shares[seat], rules.sure_count[seat]
        for at in range(sure):
            state.cards[front + at] = rules.sure[seat, at]
        copy(state.deck, dealt, state.cards, front + sure, share - sure)
        dealt += share - sure
        if sure and not rules.stacked:
            shuffle_cards(state, front, front + share)
        state.head[seat] = front
        state.hand_end[seat] = state.tail[seat] = front + share
        state.fewest[seat] = share
        _count_copies(state, seat)
    _clear_score(state)
    take_stock(state)


@step
def _count_copies(state: WarState, seat: int) -> None:
    copies = state.copies[seat]
    for card in range(state.rules.types):
        copies[card] = 0
    for at in range(state.head[seat], state.tail[seat]):
        copies[state.cards[np.uint64(at)]] += 1


@step
def _clear_score(state: WarState) -> None:
    score = state.score
    score.outcome = GOING
    score.winner = state.leader = NOBODY
    score.turns = score.battles = score.wars = score.ties = 0
    score.lead_changes = score.comeback = score.period = score.first_out_turn = 0
    state.waiting = 0

"""The start of a game."""

import numpy as np

from balance.games.compiling import lean_kernel, step
from balance.games.splitmix import game_state, shuffle
from balance.games.war.kernel.hands import copy, shuffle_cards
from balance.games.war.kernel.table import GOING, NOBODY, STRETCH, Table
from balance.games.war.kernel.turns import take_stock


@lean_kernel
def deal(table: Table, key: np.uint64, index: np.uint64) -> None:
    """Begin game `index` of the stream `key`. Cards left in the deck sit the game out."""
    rules = table.rules
    for at in range(rules.free_count):
        table.deck[at] = rules.free[at]
    table.random = shuffle(game_state(key, index), table.deck[: rules.free_count])
    dealt = 0
    for seat in range(rules.players):
        front, share, sure = seat * STRETCH, rules.shares[seat], rules.sure_count[seat]
        for at in range(sure):
            table.cards[front + at] = rules.sure[seat, at]
        copy(table.deck, dealt, table.cards, front + sure, share - sure)
        dealt += share - sure
        if sure and not rules.stacked:
            shuffle_cards(table, front, front + share)
        table.head[seat] = front
        table.hand_end[seat] = table.tail[seat] = front + share
        table.fewest[seat] = share
        _count_copies(table, seat)
    _clear_score(table)
    take_stock(table)


@step
def _count_copies(table: Table, seat: int) -> None:
    copies = table.copies[seat]
    for card in range(table.rules.types):
        copies[card] = 0
    for at in range(table.head[seat], table.tail[seat]):
        copies[table.cards[np.uint64(at)]] += 1


@step
def _clear_score(table: Table) -> None:
    score = table.score
    score.outcome = GOING
    score.winner = table.leader = NOBODY
    score.turns = score.battles = score.wars = score.ties = 0
    score.lead_changes = score.comeback = score.period = score.first_out_turn = 0
    table.waiting = 0

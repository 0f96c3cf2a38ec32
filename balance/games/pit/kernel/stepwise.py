"""The steps of a game, for a loop in Python to call one at a time. The package shows the loop."""

import numpy as np

from balance.games.compiling import lean_kernel
from balance.games.pit.kernel import actions, cards, players, rounds
from balance.games.pit.kernel.table import PASS, Table


@lean_kernel
def start_game(table: Table, key: np.uint64, index: int) -> None:
    rounds.start_game(table, key, index)


@lean_kernel
def deal(table: Table) -> None:
    players.start_round(table)


@lean_kernel
def ask_built_ins(table: Table) -> int:
    return players.ask_built_ins(table)


@lean_kernel
def submit(table: Table, seat: int, kind: int, number: int, caller: int, given: int) -> bool:
    """At most once a cycle, for a seat that is asked. An illegal action is a pass, and counted."""
    if not actions.is_legal(table, seat, kind, number, caller, given):
        table.score.illegal_moves[seat] += 1
        return False
    if kind != PASS:
        actions.enter(table, seat, kind, number, caller, given)
    return True


@lean_kernel
def shuffle_actions(table: Table) -> None:
    actions.shuffle_actions(table)


@lean_kernel
def carry_out(table: Table) -> int:
    return players.carry_out(table)


@lean_kernel
def confirm(table: Table, given: int) -> bool:
    """The awaited caller's cards, or 0 to decline. Illegal cards decline, and are counted."""
    caller = table.event.other
    legal = not given or actions.can_give(table, caller, table.event.number, given)
    table.score.illegal_moves[caller] += not legal
    actions.settle(table, given if legal else 0)
    players.tell_sharks(table)
    return legal


@lean_kernel
def end_cycle(table: Table) -> None:
    rounds.end_cycle(table)


@lean_kernel
def end_round(table: Table) -> None:
    rounds.end_round(table)


@lean_kernel
def can_win(hand: int) -> bool:
    return cards.can_win(hand)

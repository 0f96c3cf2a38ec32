"""Asking the built-in players. Each reads only what its seat could know."""

import numpy as np

from balance.games.compiling import step
from balance.games.pit.kernel.actions import begin_next, settle
from balance.games.pit.kernel.basic import basic_acts, basic_match
from balance.games.pit.kernel.bits import lowest_bit, roll
from balance.games.pit.kernel.cards import can_win
from balance.games.pit.kernel.collector import collector_acts, collector_match
from balance.games.pit.kernel.memory import shark_hears, shark_sits_down
from balance.games.pit.kernel.rounds import deal
from balance.games.pit.kernel.shark import shark_acts, shark_match
from balance.games.pit.kernel.table import AWAITING, BASIC, CARRIED_OUT, SCRIPTED, SHARK, Table


@step
def start_round(table: Table) -> None:
    deal(table)
    for seat in range(table.rules.players):
        if table.rules.styles[seat] == SHARK:
            shark_sits_down(table, seat)


@step
def ask_built_ins(table: Table) -> int:
    """Take the actions of those who are not busy. The SCRIPTED seats among them are returned."""
    scripted, waiting = 0, table.listening
    while waiting:
        seat = lowest_bit(waiting)
        waiting &= waiting - 1
        style = table.rules.styles[seat]
        if style == BASIC:
            basic_acts(table, seat)
        elif style == SHARK:
            shark_acts(table, seat)
        elif style == SCRIPTED:
            scripted |= 1 << seat
        else:
            collector_acts(table, seat, style)
    return scripted


@step
def carry_out(table: Table) -> int:
    """The next action, which is left AWAITING only if it responds to a SCRIPTED caller."""
    status = begin_next(table)
    if status == AWAITING and table.rules.styles[np.uint64(table.event.other)] != SCRIPTED:
        settle(table, _confirmation(table, table.event.other, table.event.number))
        status = CARRIED_OUT
    if status == CARRIED_OUT:
        tell_sharks(table)
    return status


@step
def tell_sharks(table: Table) -> None:
    sharks = table.rules.sharks & table.event.hearers
    while sharks:
        shark_hears(table, lowest_bit(sharks))
        sharks &= sharks - 1


@step
def _confirmation(table: Table, caller: int, number: int) -> int:
    hand = table.hands[caller]
    if table.rules.styles[caller] == BASIC:
        return basic_match(hand, number, roll(table))
    if can_win(hand):
        return 0
    if table.rules.styles[caller] == SHARK:
        return shark_match(table, caller, table.event.seat, number)
    return collector_match(table, caller, number)

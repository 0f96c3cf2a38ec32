"""Asking the built-in players. Each reads only what its seat could know."""

import numpy as np

from balance.core.compiled import step
from balance.games.pit.kernel.actions import begin_next, settle
from balance.games.pit.kernel.basic import basic_acts, basic_match
from balance.games.pit.kernel.bits import lowest_bit, roll
from balance.games.pit.kernel.cards import can_win
from balance.games.pit.kernel.collector import collector_acts, collector_match
from balance.games.pit.kernel.table import AWAITING, BASIC, CARRIED_OUT, SCRIPTED, Table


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
        conclude(table, _confirmation(table, table.event.other, table.event.number))
        return CARRIED_OUT
    return status


@step
def conclude(table: Table, cards: int) -> None:
    settle(table, cards)


@step
def _confirmation(table: Table, caller: int, number: int) -> int:
    hand = table.hands[caller]
    if table.rules.styles[caller] == BASIC:
        return basic_match(hand, number, roll(table))
    return 0 if can_win(hand) else collector_match(table, caller, number)

"""Proving a game endless: one position is marked, and later ones are compared with it.

The mark moves on each time the game has doubled in length (Brent, 1980), so it ends up inside any
loop, and the first return to it gives the period.
"""

from balance.games.compiling import lean_kernel, step
from balance.games.war.kernel.table import LOOP, Table

# In place of the battle at which the marked position stood.
NO_MARK = -2
NOT_YET_SEEN = -1

FIRST_MARK_TURN = 1_024  # most games are over by then, and never pay for a mark
NEVER = 2**62


@step
def clear_mark(table: Table) -> None:
    table.mark.battle = NO_MARK
    table.mark.renew_at_turn = FIRST_MARK_TURN if table.rules.can_loop else NEVER


@step
def mark_for_second_pass(table: Table) -> None:
    """Mark the last position of a capped game for good, to look for it when playing again.

    If any position came back in time then so did every later one, the last included.
    """
    _mark_position(table)
    table.mark.battle = NOT_YET_SEEN
    table.mark.renew_at_turn = NEVER


@step
def watch_for_loop(table: Table) -> None:
    """To be called between battles, with no pot waiting."""
    mark, score = table.mark, table.score
    if mark.battle != NO_MARK and _is_at_mark(table):
        if mark.battle != NOT_YET_SEEN:
            score.outcome = LOOP
            score.period = score.battles - mark.battle
        mark.battle = score.battles
    elif score.turns >= mark.renew_at_turn:
        _mark_position(table)
        mark.battle = score.battles
        mark.renew_at_turn = 2 * score.turns


@lean_kernel
def _mark_position(table: Table) -> None:
    """Keep the hands as they were when this battle began."""
    for seat in range(table.rules.players):
        top = table.piles[0, seat]
        table.mark.held[seat] = table.tail[seat] - top
        for at in range(table.mark.held[seat]):
            table.mark.hands[seat, at] = table.cards[top + at]


@step
def _is_at_mark(table: Table) -> bool:
    for seat in range(table.rules.players):
        top = table.head[seat]
        if table.tail[seat] - top != table.mark.held[seat]:
            return False
        for at in range(table.mark.held[seat]):
            if table.mark.hands[seat, at] != table.cards[top + at]:
                return False
    return True

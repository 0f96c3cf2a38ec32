"""Proving a game endless: one position is marked, and later ones are compared with it.

The mark moves on each time the game has doubled in length (Brent, 1980), so it ends up inside any
loop, and the first return to it gives the period.
"""

from balance.games.war.kernel.state import CAPPED, LOOP, WarState
from balance.kernels.compiling import lean_kernel, step

# In place of the battle at which the marked position stood.
NO_MARK = -2
NOT_YET_SEEN = -1
UNMARKED = -(2**31)  # in place of anything else that is known of it

FIRST_MARK_TURN = 1_024  # most games are over by then, and never pay for a mark
NEVER = 2**62


@step
def clear_mark(state: WarState) -> None:
    state.mark.battle = NO_MARK
    state.mark.renew_at_turn = FIRST_MARK_TURN if state.rules.can_loop else NEVER


@step
def needs_second_pass(state: WarState) -> bool:
    """A moving mark can be late to notice a loop, so a capped game gets a second look."""
    return state.score.outcome == CAPPED and state.mark.renew_at_turn != NEVER and not state.waiting


@step
def mark_for_second_pass(state: WarState) -> None:
    """Mark the last position of a capped game for good, to look for it when playing again.

    If any position came back in time then so did every later one, the last included.
    """
    _mark_position(state)
    state.mark.battle = NOT_YET_SEEN
    state.mark.renew_at_turn = NEVER


@step
def watch_for_loop(state: WarState) -> None:
    """Check whether the position has come round again. Call it with no pot waiting."""
    mark, score = state.mark, state.score
    if mark.battle != NO_MARK and _is_at_mark(state):
        if mark.battle != NOT_YET_SEEN:
            score.outcome = LOOP
            score.period = score.battles - mark.battle
        mark.battle = score.battles
    elif score.turns >= mark.renew_at_turn:
        _mark_position(state)
        mark.battle = score.battles
        mark.renew_at_turn = 2 * score.turns


@step
def turns_in_the_clear(state: WarState) -> int:
    """How many may be played before the mark must move or the game must stop."""
    turns: int = min(state.rules.max_turns, state.mark.renew_at_turn) - state.score.turns
    return turns


@lean_kernel
def _mark_position(state: WarState) -> None:
    """Keep the hands as they were when this battle began."""
    for seat in range(state.rules.players):
        top = state.piles[0, seat]
        state.mark.held[seat] = state.tail[seat] - top
        for at in range(state.mark.held[seat]):
            state.mark.hands[seat, at] = state.cards[top + at]


@step
def _is_at_mark(state: WarState) -> bool:
    for seat in range(state.rules.players):
        top = state.head[seat]
        if state.tail[seat] - top != state.mark.held[seat]:
            return False
        for at in range(state.mark.held[seat]):
            if state.mark.hands[seat, at] != state.cards[top + at]:
                return False
    return True

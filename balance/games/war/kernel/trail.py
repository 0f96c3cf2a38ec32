"""The score of a sprint, worked out afterwards from the trail that it left.

The trail is left's margin in cards after each battle. Keeping only that frees the registers that
counting would take, and here the processor goes through many battles at once. For that the sums
stay in 16 bits, and have no branch.
"""

import numpy as np

from balance.games.war.kernel.hands import held
from balance.games.war.kernel.state import TRAIL_BLOCK, WarState
from balance.games.war.kernel.turns import count_battles
from balance.kernels.compiling import step

Seats = tuple[int, int]  # the two who remain, called left and right, in seat order

FIRST_BATTLE = 2  # before it stand a margin that shows who led last, and the one at the start
PLAIN_SWING = 2  # of the margin, in a battle with no war


@step
def start_trail(state: WarState, seats: Seats) -> None:
    state.trail[0] = int(state.leader == seats[0]) - int(state.leader == seats[1])
    state.trail[1] = held(state, seats[0]) - held(state, seats[1])
    state.trail_end = FIRST_BATTLE


@step
def score_trail(state: WarState, seats: Seats, played: int) -> None:
    """Add a sprint's trail to the score. `played` is how many cards each player laid."""
    trail, end = state.trail, state.trail_end
    battles, cards = end - FIRST_BATTLE, held(state, seats[0]) + held(state, seats[1])
    least = most = last = trail[end - 1]
    for at in range(TRAIL_BLOCK):  # whole blocks are quickest, and a repeat counts for nothing
        trail[np.uint64(end + at)] = last
    wars = changes = np.int16(0)
    for at in range((battles + TRAIL_BLOCK - 1) // TRAIL_BLOCK * TRAIL_BLOCK):
        earlier, before = trail[np.uint64(at)], trail[np.uint64(at + 1)]
        after = trail[np.uint64(at + 2)]
        least, most = min(least, after), max(most, after)
        wars = np.int16(wars + (np.uint16(after - before + PLAIN_SWING) > 2 * PLAIN_SWING))
        led = before if before else earlier  # drawing level changes no lead
        changes = np.int16(changes + ((led > 0) & (after < 0) | (led < 0) & (after > 0)))

    lead = last if last else trail[end - 2]
    if lead:
        state.leader = seats[0] if lead > 0 else seats[1]
    state.fewest[seats[0]] = min(state.fewest[seats[0]], (cards + least) // 2)
    state.fewest[seats[1]] = min(state.fewest[seats[1]], (cards - most) // 2)
    state.score.lead_changes += changes
    count_battles(state, battles, int(wars), played)

"""The score of a sprint, worked out afterwards from the trail that it left.

The trail is left's margin in cards after each battle. Keeping only that frees the registers that
counting would take, and here the processor goes through many battles at once. For that the sums
stay in 16 bits, and have no branch.
"""

import numpy as np

from balance.games.compiling import step
from balance.games.war.kernel.hands import held
from balance.games.war.kernel.table import TRAIL_BLOCK, Table

Seats = tuple[int, int]  # the two who remain, called left and right, in seat order

FIRST_BATTLE = 2  # before it stand a margin that shows who led last, and the one at the start
PLAIN_SWING = 2  # of the margin, in a battle with no war


@step
def start_trail(table: Table, seats: Seats) -> None:
    table.trail[0] = int(table.leader == seats[0]) - int(table.leader == seats[1])
    table.trail[1] = held(table, seats[0]) - held(table, seats[1])
    table.trail_end = FIRST_BATTLE


@step
def score_trail(table: Table, seats: Seats, played: int) -> None:
    """`played` is the number of cards that each player laid."""
    trail, end = table.trail, table.trail_end
    battles, cards = end - FIRST_BATTLE, held(table, seats[0]) + held(table, seats[1])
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
        table.leader = seats[0] if lead > 0 else seats[1]
    table.fewest[seats[0]] = min(table.fewest[seats[0]], (cards + least) // 2)
    table.fewest[seats[1]] = min(table.fewest[seats[1]], (cards - most) // 2)
    ties = (played - battles) // (table.rules.war_size + 1)
    score = table.score
    score.turns += battles + ties
    score.battles += battles
    score.wars += wars
    score.ties += ties
    score.lead_changes += changes

"""The yardstick: two-player War with no face-down cards, as a tight loop over deques.

It counts turns and nothing else, and looks for no loops, so it does less than the kernel.
"""

from collections import deque
from random import Random

from balance.games.war.design import Pickup, WarDesign


def mean_turns(design: WarDesign, games: int) -> float:
    """For the pickups `newest-first` and `shuffled`."""
    rng = Random(0)
    types = range(len(design.types))
    beats = [[(mine, theirs) in design.beats for theirs in types] for mine in types]
    deck = [card for card in types for _ in range(design.counts[card])]
    half, shuffles = (len(deck) + 1) // 2, design.pickup is Pickup.SHUFFLED
    total = 0
    for _ in range(games):
        rng.shuffle(deck)
        left, right = deque(deck[:half]), deque(deck[half:])
        pot: list[int] = []
        turns = 0
        while left and right and turns < design.max_turns:
            turns += 1
            mine, theirs = left.popleft(), right.popleft()
            if beats[mine][theirs]:
                winner = left
                pot += (theirs, mine)
            elif beats[theirs][mine]:
                winner = right
                pot += (mine, theirs)
            else:
                pot += (mine, theirs)
                continue
            if shuffles:
                rng.shuffle(pot)
            else:
                pot.reverse()
            winner.extend(pot)
            pot.clear()
        total += turns
    return total / games

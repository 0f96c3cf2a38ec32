"""The table of a tournament."""

from collections.abc import Sequence

from balance.base.errors import InputError
from balance.games.pit.design import FEWEST_PLAYERS, MOST_PLAYERS

# Three or four `basic` players deadlock too often to measure anything by.
YARDSTICK = ("basic",) * 4
SEATS_OF_EACH_OF_TWO = 3


def full_table(players: Sequence[str]) -> list[str]:
    if len(players) > MOST_PLAYERS:
        raise InputError(f"Pit seats at most {MOST_PLAYERS} players, and {len(players)} were named")
    if len(players) >= FEWEST_PLAYERS:
        return list(players)
    return [*players, *YARDSTICK] if len(players) == 1 else [*players] * SEATS_OF_EACH_OF_TWO

"""Everything about one game, in one record that the compiled steps share.

Seats count from 0, and a set of seats is a number with a bit for each. A hand, or the cards of a
trade, is one number too: see `cards`.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games.pit.design import (
    BUILT_INS,
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    MOST_TRADED,
    SET_SIZE,
    PitDesign,
)

PitState = Any  # a record of STATE, whose fields are read as attributes

NOBODY = -1
NEVER = -1  # as a cycle

BASIC, COLLECTOR, CALLER, ANSWERER, SHARK, SCRIPTED = range(len(BUILT_INS) + 1)

WIN, DEADLOCK, CAPPED, GOING = range(4)
OUTCOMES = ("win", "deadlock", "capped")

PASS, OFFER, RESPOND, RING = range(4)  # actions
OFFERED, TRADED, REFUSED, RANG, RANG_IN_VAIN = range(5)  # events
CARRIED_OUT, AWAITING, CYCLE_OVER = range(3)  # how far `carry_out` got

RECENT = 4  # cycles of offers that are kept: this one, two before it, and one to make a power of 2


def _record(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


RULES = _record(
    ("players", np.int64),
    ("offer_duration", np.int64),
    ("response_duration", np.int64),
    ("trade_duration", np.int64),
    ("offer_lifetime", np.int64),
    ("penalty", np.int64),
    ("winning_score", np.int64),
    ("max_cycles", np.int64),
    ("bull_bear", np.bool_),
    ("sharks", np.int64),  # their seats
    ("scripted", np.int64),  # likewise
    ("styles", np.int64, MOST_PLAYERS),
    ("worth", np.int64, MOST_PLAYERS),  # of each commodity
)

SCORE = _record(
    ("outcome", np.int64),
    ("winner", np.int64),
    ("rounds", np.int64),  # a deadlocked one included
    ("cycles", np.int64),  # of won rounds
    ("trades", np.int64),  # of won rounds
    ("ten_card_wins", np.int64),
    ("round_wins", np.int64, MOST_PLAYERS),
    ("points", np.int64, MOST_PLAYERS),
    ("illegal_moves", np.int64, MOST_PLAYERS),
)

ACTION = _record(
    ("kind", np.int64),
    ("seat", np.int64),
    ("number", np.int64),
    ("caller", np.int64),
    ("cards", np.int64),
)

EVENT = _record(
    ("kind", np.int64),
    ("seat", np.int64),  # whose action it was
    ("other", np.int64),  # the caller that it responded to, or NOBODY
    ("number", np.int64),
    ("given", np.int64),  # the cards that `seat` gave, or would have
    ("taken", np.int64),  # the cards that `other` gave
    ("hearers", np.int64),  # those who took part included
)

# What one shark remembers of the round.
MEMORY = _record(
    ("called", np.int64, (MOST_PLAYERS, MOST_TRADED + 1)),  # when, by caller and number, or NEVER
    (
        "tried",
        np.float64,
        (MOST_PLAYERS, MOST_TRADED + 1),
    ),  # how much it has tried that trade lately
    ("guess", np.float64, (MOST_PLAYERS, MOST_PLAYERS)),  # cards held, by seat and commodity
    ("spurned", np.float64, (MOST_PLAYERS, MOST_PLAYERS)),  # 1 once that seat has given some away
    ("drought", np.float64, MOST_PLAYERS),  # how long it has waited in vain for each commodity
    ("target", np.int64),
    ("thought_at", np.int64),
)

STATE = _record(
    ("random", np.uint64),  # for the players' choices and the order of actions
    ("dealing", np.uint64),  # for deals alone, so they are the same whoever plays
    ("dealer", np.int64),
    ("round_open", np.bool_),
    ("round_winner", np.int64),
    ("round_trades", np.int64),
    ("cycle", np.int64),
    ("listening", np.int64),  # the seats that are not busy
    ("hands", np.int64, MOST_PLAYERS),
    ("free_at", np.int64, MOST_PLAYERS),  # the cycle in which each is next asked
    ("traded_at", np.int64, MOST_PLAYERS),
    ("open_until", np.int64, (MOST_PLAYERS, MOST_TRADED + 1)),  # by caller and number, or NEVER
    # Each recent cycle's offers. `calls` has a byte for each number and `unanswered` a byte for
    # each hearer. In both, a byte is a set of callers.
    ("calls", np.int64, RECENT),
    ("unanswered", np.int64, RECENT),
    ("submitted", np.int64),
    ("carried_out", np.int64),
    ("order", np.uint8, MOST_PLAYERS),
    ("actions", ACTION, MOST_PLAYERS),
    ("event", EVENT),  # the latest
    ("untold", np.int64),  # how many events wait to be handed to Python
    ("score", SCORE),
    ("rules", RULES),
    ("memories", MEMORY, MOST_PLAYERS),
    ("deck", np.uint8, MOST_PLAYERS * SET_SIZE + 2),
)


def new_state(design: PitDesign) -> PitState:
    """A state for one thread."""
    return new_table(design)[0]


def new_table(design: PitDesign) -> NDArray[Any]:
    """An array of one new state."""
    return np.frombuffer(bytearray(_blank_state(design)), STATE)


@lru_cache(maxsize=64)
def _blank_state(design: PitDesign) -> bytes:
    # Kernels check no bounds, so nothing too large may reach them.
    players = design.players
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS or len(design.commodities) != players:
        raise ValueError("the table needs three to eight players, and a commodity for each")
    states = np.zeros(1, STATE)
    rules = states[0]["rules"]
    for name in RULES.names or ():
        if name not in ("sharks", "scripted", "styles", "worth"):
            rules[name] = getattr(design, name)
    styles = [BUILT_INS.index(each) if each in BUILT_INS else SCRIPTED for each in design.lineup]
    rules["styles"][:players] = styles
    for name, wanted in (("sharks", SHARK), ("scripted", SCRIPTED)):
        rules[name] = sum(1 << seat for seat, style in enumerate(styles) if style == wanted)
    rules["worth"][:players] = [value for _, value in design.commodities]
    return states.tobytes()

"""Everything about one game, in one record that the compiled steps share.

A card is its type's number, and seats count from 0. Each seat has a stretch of `cards`, along
which its cards creep forward: they are played at `head` and won at `tail`.

    piles[0]      piles[waiting]      head      hand_end         tail
       | waiting pots   |  this battle  |   hand   |   reserve    |

So laying a card only moves `head`. Now and then the cards slide back to the front of the stretch.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from balance.games.war.design import (
    BY_RANK,
    MOST_CARDS,
    MOST_PLAYERS,
    MOST_TYPES,
    MOST_WAR_SIZE,
    LastCardTie,
    Pickup,
    ShortWar,
    WarDesign,
)

WarState = Any  # a record of STATE, whose fields are read as attributes
Hands = Sequence[Sequence[int]]  # for each seat its cards, top first

NOBODY = -1

WIN, DRAW, LOOP, STALEMATE, CAPPED, GOING = range(6)
OUTCOMES = ("win", "draw", "loop", "stalemate", "capped")

TABLE_ORDER, SHUFFLED, RESERVE, NEWEST_FIRST, SEAT_ORDER, WINNER_FIRST, LOSER_FIRST = range(7)
PICKUPS = {
    Pickup.TABLE_ORDER: TABLE_ORDER,
    Pickup.SHUFFLED: SHUFFLED,
    Pickup.RESERVE: RESERVE,
    Pickup.NEWEST_FIRST: NEWEST_FIRST,
    Pickup.SEAT_ORDER: SEAT_ORDER,
    Pickup.WINNER_FIRST: WINNER_FIRST,
    Pickup.LOSER_FIRST: LOSER_FIRST,
}
REARRANGED = -1  # stands for any pickup after the first three: see `order_of_pot`

LOSE, SHORTEN, LAST_CARD = range(3)
SHORT_WARS = {ShortWar.LOSE: LOSE, ShortWar.SHORTEN: SHORTEN, ShortWar.LAST_CARD: LAST_CARD}

SLIDE_AFTER = 4_000
STRETCH = SLIDE_AFTER + 2 * MOST_CARDS  # room to hold every card and to win every card
TRAIL_BLOCK = 64  # battles that are scored at once
MELEE_TYPES = 64  # a set of so many types fits in a register
LANE_BITS = MOST_CARDS.bit_length()
MELEE_LAYERS = 2**LANE_BITS // MOST_PLAYERS  # a lane can count all the cards of so many
MOST_POTS = MOST_PLAYERS // 2  # a pot waits only when two players or more go out


def _record(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


RULES = _record(
    ("players", np.int64),
    ("types", np.int64),
    ("war_sizes", np.int64, MOST_TYPES),  # by the type that ties
    ("war_size", np.int64),  # for a sprint or a melee: see `_blank_state`
    ("pickup", np.int64),
    ("short_war", np.int64),
    ("max_turns", np.int64),
    ("comeback_cards", np.int64),  # a winner who was down to this many has come back
    ("stalemates", np.bool_),
    ("can_loop", np.bool_),
    ("small_pots", np.bool_),  # nearly every battle is over within four cards each
    ("stacked", np.bool_),  # the sure cards are the whole hands, in order
    ("shares", np.int64, MOST_PLAYERS),
    ("sure_count", np.int64, MOST_PLAYERS),
    ("sure", np.uint8, (MOST_PLAYERS, MOST_CARDS)),
    ("free_count", np.int64),
    ("free", np.uint8, MOST_CARDS),  # the cards that are dealt at random
    ("edge", np.int8, MOST_TYPES << 8),  # by pair of cards: see `edge_of`
    ("victims", np.int64, MELEE_TYPES),  # by card: a bit for each type that it beats
)

SCORE = _record(
    ("outcome", np.int32),
    ("winner", np.int32),
    ("turns", np.int32),
    ("battles", np.int32),
    ("wars", np.int32),
    ("ties", np.int32),
    ("lead_changes", np.int32),
    ("comeback", np.int32),
    ("period", np.int32),
    ("first_out_turn", np.int32),  # 0 while everyone is in
)

MARK = _record(
    ("battle", np.int64),
    ("renew_at_turn", np.int64),
    ("pair", np.int64),  # of the top cards, in a sprint
    ("held", np.int64, MOST_PLAYERS),
    ("hands", np.uint8, (MOST_PLAYERS, MOST_CARDS)),
)

# A seat that is in a melee, and where its cards lay at the start.
LANE = _record(("seat", np.int64), ("head", np.int64), ("tail", np.int64))

# How a melee stood after a battle.
STANDING = _record(("cards", np.int64), ("laid", np.int64), ("layers", np.int64))

STATE = _record(
    ("score", SCORE),
    ("random", np.uint64),
    ("remaining", np.int64),  # players who had cards after the last battle
    ("leader", np.int64),
    ("taker", np.int64),  # who took the pot on the last turn
    ("waiting", np.int64),
    ("at_war", np.bool_),
    ("contending", np.uint8, MOST_PLAYERS),  # who plays the next turn
    ("beaten", np.uint8, MOST_PLAYERS),
    ("face_down", np.int64, MOST_PLAYERS),  # how many cards each lays before the next turn
    ("face_up", np.int64, MOST_PLAYERS),  # where each one's last turned card lies
    ("fewest", np.int64, MOST_PLAYERS),
    ("piles", np.int64, (MOST_POTS + 1, MOST_PLAYERS)),
    ("head", np.int64, MOST_PLAYERS),
    ("hand_end", np.int64, MOST_PLAYERS),
    ("tail", np.int64, MOST_PLAYERS),
    ("copies", np.uint16, (MOST_PLAYERS, MOST_TYPES)),  # what each seat was dealt
    ("deck", np.uint8, MOST_CARDS),
    ("cards", np.uint8, MOST_PLAYERS * STRETCH),
    ("trail", np.int16, SLIDE_AFTER + 2 * TRAIL_BLOCK),
    ("trail_end", np.int64),
    ("lanes", LANE, MOST_PLAYERS),
    ("standings", STANDING, MELEE_LAYERS + 1),  # the first is its start, with nothing laid
    ("mark", MARK),
    ("rules", RULES),
)


def order_of_pot(design: WarDesign) -> int:
    """The part of the pickup that a sprint or a melee is compiled for."""
    pickup = PICKUPS[design.pickup]
    return pickup if pickup in (TABLE_ORDER, SHUFFLED, RESERVE) else REARRANGED


def new_state(design: WarDesign, hands: Hands | None = None) -> WarState:
    """A state for one thread. `hands` takes the place of the design's deck and deal."""
    state = np.frombuffer(bytearray(_blank_state(design)), STATE)[0]
    if hands is not None:
        _stack(state["rules"], design, hands)
    return state


@lru_cache(maxsize=64)
def _blank_state(design: WarDesign) -> bytes:
    # Kernels check no bounds, so nothing too large may reach them.
    if not 2 <= design.players <= MOST_PLAYERS or len(design.types) > MOST_TYPES:
        raise ValueError("the design has more players or types than the state has room for")
    states = np.zeros(1, STATE)
    rules = states[0]["rules"]
    rules["players"] = design.players
    rules["types"] = len(design.types)
    rules["war_sizes"][: len(design.types)] = design.war_sizes
    # The fast ways know one size, and leave the wars that no hand can pay for to `turns`.
    rules["war_size"] = MOST_WAR_SIZE if design.war_size == BY_RANK else design.war_size
    rules["pickup"] = PICKUPS[design.pickup]
    rules["short_war"] = SHORT_WARS[design.short_war]
    rules["max_turns"] = design.max_turns
    rules["stalemates"] = design.last_card_tie is LastCardTie.STALEMATE
    rules["small_pots"] = not design.war_size and design.decisive_share > 2 / 3
    rules["can_loop"] = design.pickup.is_fixed
    winners, losers = np.array(list(design.beats), np.intp).reshape(-1, 2).T
    rules["edge"][winners | losers << 8] = 1
    rules["edge"][losers | winners << 8] = -1
    if len(design.types) <= MELEE_TYPES:
        np.bitwise_or.at(rules["victims"], winners, 1 << losers)

    types = np.arange(len(design.types))
    sure = [np.repeat(types, counts).tolist() for counts in design.dealt]
    free = np.repeat(types, np.subtract(design.counts, np.sum(design.dealt, axis=0, dtype=int)))
    _set_deal(rules, design.shares, sure, free.tolist())
    return states.tobytes()


def _stack(rules: Any, design: WarDesign, hands: Hands) -> None:
    types = range(len(design.types))
    if len(hands) != design.players or any(card not in types for hand in hands for card in hand):
        raise ValueError("there must be one hand for each player, of the design's types")
    rules["stacked"] = True
    _set_deal(rules, [len(hand) for hand in hands], hands, [])


def _set_deal(rules: Any, shares: Sequence[int], sure: Hands, free: Sequence[int]) -> None:
    cards = len(free) + sum(map(len, sure))
    if cards > MOST_CARDS or any(len(hand) > shares[seat] for seat, hand in enumerate(sure)):
        raise ValueError("there are more cards than the deck or a seat has room for")
    rules["comeback_cards"] = cards // (4 * (len(shares) - 1))
    rules["shares"][: len(shares)] = shares
    rules["free_count"] = len(free)
    rules["free"][: len(free)] = free
    for seat, hand in enumerate(sure):
        rules["sure_count"][seat] = len(hand)
        rules["sure"][seat, : len(hand)] = hand

"""Simulated annealing over counts and matchups, on the cheap model.

The energy is the change cost plus a rising weight times the shortfall, so the walk starts among
cheap designs and is pressed toward fair ones. Both are in cards. A point has a count's index for
each type, then a result's index for each pair; a knob that may not move has one value.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.kernels.compiling import lean_kernel, step
from balance.kernels.hashing import Hashes, was_tried
from balance.kernels.splitmix import State, below, draw

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

NO_KNOB = NO_INDEX = -1
MOST_CHANGES = 3  # in one move
STAGES = 64
CHANGES, PRICE = 0, 1  # the two things that a budget limits

FIRST_TEMPERATURE, LAST_TEMPERATURE = 1.0, 0.8
TREND_WEIGHT = 30.0  # a card is about a thirtieth of a game's length
BREACH_WEIGHT = 6.0
EXTRA_CHANGE_WEIGHT = 2.0  # light, since a walk trades one change for another by having both
FAIR_FIRST = 1_000.0  # how much shortfall outweighs cost in choosing the result
ROUNDING = 1e-9
FURTHER_CARDS = 0.25  # what each card of a type's unfairness counts for, after the first
COUNT_MOVES = 100  # of 256
UNDOING_MOVES = 3  # of 16 moves of matchups

# The rise that a move is allowed, in temperatures: Metropolis's rule, with its logarithms ready.
LUCK_MASK = np.uint64(4_095)
LUCK = -np.log((np.arange(LUCK_MASK + 1) + 0.5) / (LUCK_MASK + 1))


class Knobs(NamedTuple):
    """The moves that are open."""

    values: Integers  # by knob and index: a count, or 1, 0 or -1 as the first type wins or loses
    costs: Floats  # by knob and index
    spends: Floats  # by knob and index: 1 for a change, and its cost with no tie-break
    nearest: Integers  # by knob and index: the nearest index that is open
    ends: Integers  # by knob: the pair's two types
    between: Integers  # by two types: their pair's knob, or NO_KNOB
    neighbours: Integers  # by knob, index and way (down, up): an index, or NO_INDEX
    free_counts: Integers  # the knobs that can move
    free_pairs: Integers
    keys: Hashes


class Aims(NamedTuple):
    """What the model asks of a design."""

    win_rates: Floats  # by type: the least and the most
    most_lead: Floats  # by deck size: how far wins and losses may differ
    by_size: Floats  # by trend and deck size
    by_share: Floats  # by trend and decisive share
    bands: Floats  # by trend
    size_breaches: Floats  # by deck size
    most_edits: int
    most_changes: float
    most_price: float
    needs_a_winner: bool  # some turn must be decisive
    needs_rivals: bool  # every type must beat one and lose to one


class Walk(NamedTuple):
    """How one run of the annealer goes."""

    steps: int
    first_weight: float  # of the shortfall
    last_weight: float
    most_cost: float  # no move climbs above this
    edit_discount: float  # counts can vary in far more ways, and would crowd the edits out


class WalkState(NamedTuple):
    """The design that the walk is at."""

    point: Integers
    counts: Integers
    edge: Integers  # by two types: 1 if the first wins, -1 or 0
    wins: Integers  # by type: the cards that it beats
    losses: Integers
    leads: Floats  # by type: wins less losses, from the middle of what is fair
    leeways: Floats  # by type: how far from that middle is still fair
    gains: Integers  # by type: scratch for foreseeing edits, left at zero
    edited: Integers  # begins with the knobs of the edited pairs, and has room for one move more
    move: Integers  # by change: the knob, and the index that it is to take


@lean_kernel
def anneal(
    knobs: Knobs,
    aims: Aims,
    deck: WalkState,
    tried: Hashes,
    best: Integers,
    walk: Walk,
    random: State,
) -> bool:
    """Write to `best` the best point met that keeps the limits and whose hash is not in `tried`."""
    types = len(deck.counts)
    cost, edits, changed, price = 0.0, 0, 0.0, 0.0
    for knob in range(len(deck.point)):
        cost += knobs.costs[knob, deck.point[knob]]
        edits += knob >= types and deck.point[knob] != 0
        changed += knobs.spends[knob, deck.point[knob], CHANGES]
        price += knobs.spends[knob, deck.point[knob], PRICE]
    shortfall, breaches = _judge(aims, deck, edits)
    faults = shortfall + BREACH_WEIGHT * breaches + _overspending(aims, changed, price)
    best_score = math.inf
    unfairness = _note_leads(aims, deck)
    for stage in range(STAGES):
        done = stage / (STAGES - 1)
        weight = walk.first_weight * (walk.last_weight / walk.first_weight) ** done
        temperature = FIRST_TEMPERATURE + (LAST_TEMPERATURE - FIRST_TEMPERATURE) * done
        energy = cost + weight * faults
        for _ in range(walk.steps // STAGES):
            random, bits = draw(random)
            random, more_bits = draw(random)
            changes = _plan_move(knobs, deck, edits, bits, more_bits)
            new_cost, new_edits = cost, edits
            for change in range(changes):
                knob, index = deck.move[change, 0], deck.move[change, 1]
                new_cost += knobs.costs[knob, index] - knobs.costs[knob, deck.point[knob]]
                new_edits += (knob >= types) * (int(index != 0) - int(deck.point[knob] != 0))
            most_energy = energy + temperature * LUCK[more_bits & LUCK_MASK]
            most_energy += walk.edit_discount * (new_edits - edits)
            if not changes or new_cost > min(most_energy, max(cost, walk.most_cost)):
                continue  # too dear even if it were perfect, as most moves are
            if deck.move[0, 0] < types:
                foreseen = _after_counts(knobs, deck, changes)
            else:
                foreseen = unfairness + _added_by_edits(knobs, deck, changes)
            new_changed = changed + _more_spent(knobs, deck, changes, CHANGES)
            new_price = price + _more_spent(knobs, deck, changes, PRICE)
            over = _overspending(aims, new_changed, new_price)
            could_be_best = not over and new_cost + FAIR_FIRST * foreseen <= best_score
            if new_cost + weight * (foreseen + over) > most_energy and not could_be_best:
                continue  # foreseeing is quicker than moving, judging and moving back
            _swap(knobs, deck, changes)
            new_shortfall, new_breaches = _judge(aims, deck, new_edits)
            score = new_cost + FAIR_FIRST * new_shortfall
            is_allowed = not new_breaches and not over
            if score < best_score and is_allowed and not was_tried(knobs.keys, deck.point, tried):
                best_score = score
                for knob in range(len(best)):
                    best[knob] = deck.point[knob]
            new_faults = new_shortfall + BREACH_WEIGHT * new_breaches + over
            if new_cost + weight * new_faults <= most_energy:
                if deck.move[0, 0] >= types:
                    _list_edits(deck, changes, edits)
                cost, edits, faults = new_cost, new_edits, new_faults
                changed, price = new_changed, new_price
                energy, unfairness = cost + weight * faults, _note_leads(aims, deck)
            else:
                _swap(knobs, deck, changes)
    return best_score < math.inf


@step
def _judge(aims: Aims, deck: WalkState, edits: int) -> tuple[float, float]:
    """How far the deck is from the targets, and from the limits."""
    cards = 0
    for kind in range(len(deck.counts)):
        cards += deck.counts[kind]
    size = min(cards, len(aims.size_breaches) - 1)
    breaches = aims.size_breaches[size] + cards - size + max(0, edits - aims.most_edits)
    shortfall, decisive = 0.0, 0
    for kind in range(len(deck.counts)):
        if deck.counts[kind]:
            won, lost = deck.wins[kind], deck.losses[kind]
            decisive += deck.counts[kind] * (won + lost)
            under = aims.win_rates[kind, 0] * (won + lost) - won
            over = won - aims.win_rates[kind, 1] * (won + lost)
            excess = max(2 * max(under, over), abs(won - lost) - aims.most_lead[size])
            shortfall += _eased(excess) if excess > ROUNDING else 0.0
            if aims.needs_rivals:
                breaches += (won == 0) + (lost == 0)
    breaches += cards * (aims.needs_a_winner and not decisive)
    share = int((aims.by_share.shape[1] - 1) * decisive / max(1, cards * (cards - 1)) + 0.5)
    for trend in range(len(aims.bands)):
        figure = aims.by_size[trend, size] + aims.by_share[trend, share]
        outside = max(aims.bands[trend, 0] - figure, figure - aims.bands[trend, 1])
        shortfall += TREND_WEIGHT * max(0.0, outside)
    return shortfall, breaches


@step
def _more_spent(knobs: Knobs, deck: WalkState, changes: int, what: int) -> float:
    more = 0.0
    for change in range(changes):
        knob, index = deck.move[change, 0], deck.move[change, 1]
        more += knobs.spends[knob, index, what] - knobs.spends[knob, deck.point[knob], what]
    return more


@step
def _overspending(aims: Aims, changed: float, price: float) -> float:
    too_many = max(0.0, changed - aims.most_changes)
    return EXTRA_CHANGE_WEIGHT * too_many + max(0.0, price - aims.most_price - ROUNDING)


@step
def _eased(excess: float) -> float:
    """An edit unbalances two types by many cards at once. In full, that would wall the walk in."""
    return max(0.0, min(excess, 1 + FURTHER_CARDS * (excess - 1)))


@step
def _unfairness(deck: WalkState, kind: int, more_lead: float) -> float:
    return _eased(abs(deck.leads[kind] + more_lead) - deck.leeways[kind])


@step
def _note_leads(aims: Aims, deck: WalkState) -> float:
    """Ready the deck for foreseeing moves, and return how unfair it is."""
    unfairness = 0.0
    for kind in range(len(deck.counts)):
        won, lost = deck.wins[kind], deck.losses[kind]
        least, most = aims.win_rates[kind, 0], aims.win_rates[kind, 1]
        deck.leads[kind] = won - lost - (least + most - 1) * (won + lost)
        deck.leeways[kind] = (most - least) * (won + lost) if deck.counts[kind] else math.inf
        unfairness += _unfairness(deck, kind, 0)
    return unfairness


@step
def _after_counts(knobs: Knobs, deck: WalkState, changes: int) -> float:
    """About how unfair the deck would be after the planned move of one count or two."""
    first, second = deck.move[0, 0], deck.move[changes - 1, 0]
    first_count = knobs.values[first, deck.move[0, 1]]
    second_count = knobs.values[second, deck.move[changes - 1, 1]]
    if not first_count or not second_count:
        return 0.0  # a type that leaves need not be fair, so only judging will tell
    first_added = first_count - deck.counts[first]
    second_added = (second_count - deck.counts[second]) * (changes - 1)
    unfairness = 0.0
    for kind in range(len(deck.counts)):
        lost = first_added * deck.edge[first, kind] + second_added * deck.edge[second, kind]
        unfairness += _unfairness(deck, kind, -lost)
    return unfairness


@step
def _added_by_edits(knobs: Knobs, deck: WalkState, changes: int) -> float:
    """About how much more unfair the planned edits would make the deck."""
    added = 0.0
    for change in range(changes):
        knob = deck.move[change, 0]
        first, second = knobs.ends[knob, 0], knobs.ends[knob, 1]
        swing = knobs.values[knob, deck.move[change, 1]] - deck.edge[first, second]
        added += _gain(deck, first, swing * deck.counts[second])
        added += _gain(deck, second, -swing * deck.counts[first])
    for change in range(changes):
        knob = deck.move[change, 0]
        deck.gains[knobs.ends[knob, 0]] = deck.gains[knobs.ends[knob, 1]] = 0
    return added


@step
def _gain(deck: WalkState, kind: int, lead: int) -> float:
    before = _unfairness(deck, kind, deck.gains[kind])
    deck.gains[kind] += lead
    return _unfairness(deck, kind, deck.gains[kind]) - before


@step
def _plan_move(
    knobs: Knobs, deck: WalkState, edits: int, bits: np.uint64, more_bits: np.uint64
) -> int:
    """Draw a move, and count the knobs that it would change."""
    dice = np.int64(bits & np.uint64(0xFFFF))
    way = 1 if dice & 1 else -1
    if len(knobs.free_counts) and (not len(knobs.free_pairs) or (dice >> 8) < COUNT_MOVES):
        first = knobs.free_counts[below(bits, len(knobs.free_counts))]
        second = knobs.free_counts[below(more_bits, len(knobs.free_counts))]
        changes = _step(knobs, deck, 0, first, way)
        if dice & 2 and second != first:
            changes = _step(knobs, deck, changes, second, way if dice & 4 else -way)
        return changes
    # Along a path or round a triangle, the types in the middle gain about what they lose.
    knob = knobs.free_pairs[below(bits, len(knobs.free_pairs))]
    if edits and (dice >> 4) & 15 < UNDOING_MOVES:
        # Few pairs are edited, so chance alone would seldom take an edit back or move it.
        knob = deck.edited[below(bits, edits)]
        way = 1 if knobs.values[knob, 0] > knobs.values[knob, deck.point[knob]] else -1
    first, second = knobs.ends[knob, 0], knobs.ends[knob, 1]
    if dice & 8:
        first, second, way = second, first, -way
    third = below(more_bits, len(deck.counts))
    changes = _favour(knobs, deck, 0, first, second, way)
    if dice & 6 and third != first:
        changes = _favour(knobs, deck, changes, second, third, way)
        if dice & 6 == 6 and third != second:
            changes = _favour(knobs, deck, changes, third, first, way)
    return changes


@step
def _step(knobs: Knobs, deck: WalkState, changes: int, knob: int, way: int) -> int:
    index = knobs.neighbours[knob, deck.point[knob], int(way > 0)]
    return changes if index == NO_INDEX else _plan(deck, changes, knob, index)


@step
def _favour(knobs: Knobs, deck: WalkState, changes: int, first: int, second: int, way: int) -> int:
    """Move a matchup to its next result in `first`'s favour, or against it."""
    knob = knobs.between[first, second]
    if knob == NO_KNOB:
        return changes
    way = way if first == knobs.ends[knob, 0] else -way
    return _step(knobs, deck, changes, knob, way)


@step
def _list_edits(deck: WalkState, changes: int, edits: int) -> None:
    """Bring the list of edited pairs up to date with a move just made; there were `edits`."""
    for change in range(changes):
        knob = deck.move[change, 0]
        if not deck.move[change, 1]:
            deck.edited[edits] = knob
            edits += 1
        elif not deck.point[knob]:
            at, edits = 0, edits - 1
            while deck.edited[at] != knob:
                at += 1
            deck.edited[at] = deck.edited[edits]


@step
def _plan(deck: WalkState, changes: int, knob: int, index: int) -> int:
    deck.move[changes, 0], deck.move[changes, 1] = knob, index
    return changes + 1


@step
def _swap(knobs: Knobs, deck: WalkState, changes: int) -> None:
    """Make the planned move, and leave its undoing as the plan."""
    for change in range(changes):
        knob, index = deck.move[change, 0], deck.move[change, 1]
        deck.move[change, 1] = deck.point[knob]
        _set(knobs, deck, knob, index)


@step
def _set(knobs: Knobs, deck: WalkState, knob: int, index: int) -> None:
    deck.point[knob] = index
    value = knobs.values[knob, index]
    if knob < len(deck.counts):
        added = value - deck.counts[knob]
        deck.counts[knob] = value
        for other in range(len(deck.counts)):
            deck.losses[other] += added * (deck.edge[knob, other] > 0)
            deck.wins[other] += added * (deck.edge[knob, other] < 0)
    else:
        first, second = knobs.ends[knob, 0], knobs.ends[knob, 1]
        was = deck.edge[first, second]
        won, lost = int(value > 0) - int(was > 0), int(value < 0) - int(was < 0)
        deck.edge[first, second], deck.edge[second, first] = value, -value
        deck.wins[first] += won * deck.counts[second]
        deck.losses[second] += won * deck.counts[first]
        deck.losses[first] += lost * deck.counts[second]
        deck.wins[second] += lost * deck.counts[first]

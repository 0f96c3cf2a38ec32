"""Proofs that no design within the limits has fair matchups."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

import numpy as np

from balance.games.war.design import rank_names
from balance.games.war.metrics import EVEN
from balance.games.war.search.changes import matchup
from balance.games.war.search.guide.fairness import Band, matchup_bands
from balance.games.war.search.space import WarSpace
from balance.stats.targets import Target

MOST_NODES = 20_000  # a limit in steps, not seconds, so that every machine says the same
INFEASIBLE = 2  # scipy's status

Counts = Sequence[Sequence[int]]  # for each type, the counts that it may have
Results = dict[tuple[int, int], Sequence[int]]  # for two types, how the first may fare


def obstacles(space: WarSpace, targets: Sequence[Target]) -> list[str]:
    start = space.start
    bands = matchup_bands(start.types, targets)
    if space.changes_matchups_by_rule:
        return []
    if space.restacks:
        return _top_rank(space, bands[-1])
    counts = [space.counts_allowed(kind) for kind in range(len(start.types))]
    results: Results = {
        pair: [matchup(start, *pair)] for pair in permutations(range(len(counts)), 2)
    }
    for pair, allowed in space.results_allowed():
        results[pair.first, pair.second] = allowed
        results[pair.second, pair.first] = [-result for result in allowed]
    proofs = list(_hopeless_types(space, counts, results, bands))
    if not proofs and space.counted and not space.pairs and _no_counts_do(space, counts, bands):
        return ["No counts within the limits make every type fair at once: a matchup must change."]
    return proofs


def _top_rank(space: WarSpace, band: Band) -> list[str]:
    start, ranks = space.start, space.allowed("ranks")
    # A longer ladder is numbered, and may put a new rank above the one that the band is for.
    stays_on_top = (
        start.has_jokers
        or ranks[-1] <= len(start.types)
        or rank_names(ranks[-1])[-1] == start.types[-1]
    )
    beats_a_rank = ranks[0] > 1 and all(start.counts[-2:])
    if band[1] < 1 and stays_on_top and beats_a_rank and not start.upsets:
        return ["No number of ranks or copies can make the top rank fair: it loses to nothing."]
    return []


def _hopeless_types(
    space: WarSpace, counts: Counts, results: Results, bands: Sequence[Band]
) -> Iterator[str]:
    """Types that are unfair even with every count and matchup at its most helpful."""
    what = "counts or allowed edits" if space.pairs else "counts"
    for kind, name in enumerate(space.start.types):
        low, high = bands[kind]
        goal = f"make {name} fair" if low <= EVEN <= high else f"bring {name} into its band"
        for sign, least, verb, lack in (
            (1, low, "wins", "beats nothing"),
            (-1, 1 - high, "loses", "loses to nothing"),
        ):
            best = {
                other: max(sign * result for result in results[kind, other])
                for other in range(len(counts))
                if other != kind
            }
            helping = sum(counts[other][-1] for other in best if best[other] > 0)
            against = sum(counts[other][0] for other in best if best[other] < 0)
            if counts[kind][0] and against and Fraction(helping, helping + against) < least:
                percent = math.ceil(1000 * Fraction(helping, helping + against)) / 10
                cause = f"{verb} at most {percent:g}% of its matchups" if helping else lack
                where = " within the limits" if helping else ""
                yield f"No {what}{where} can {goal}: it {cause}."


def _no_counts_do(space: WarSpace, counts: Counts, bands: Sequence[Band]) -> bool:
    """Prove by integer programming that no counts are fair. A type that may leave is exempt."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    types = len(counts)
    beats = np.zeros((types, types))
    for pair in space.start.beats:
        beats[pair] = 1
    sizes = space.deck_sizes
    rows, lows = (
        [np.ones(types), -np.ones(types)],
        [sizes[0], -sizes[-1]] if sizes else [0, -np.inf],
    )
    for kind, (low, high) in enumerate(bands):
        if counts[kind][0]:
            won, decided = beats[kind], beats[kind] + beats[:, kind]
            rows.append(low.denominator * won - low.numerator * decided)
            rows.append(high.numerator * decided - high.denominator * won)
            lows += [0, 0]
    # The unknowns are the steps that each count takes from its least.
    matrix, steps = np.array(rows), [math.gcd(*np.diff(each).tolist()) or 1 for each in counts]
    fair = LinearConstraint(matrix * steps, np.array(lows) - matrix @ [each[0] for each in counts])
    solved = milp(
        np.zeros(types),
        constraints=fair,
        integrality=np.ones(types),
        bounds=Bounds(0, np.array([each[-1] - each[0] for each in counts]) // steps),
        options={"node_limit": MOST_NODES},
    )
    return bool(solved.status == INFEASIBLE)

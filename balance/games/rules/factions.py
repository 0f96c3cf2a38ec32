"""Each game seats different rows of one sheet. This counts how they fare against each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations, permutations

from balance.games.rules.lineup import seating
from balance.games.rules.playing import Played
from balance.games.rules.scoring import lead_part, win_gap
from balance.stats import metrics
from balance.stats.metrics import Metric, MetricName
from balance.stats.tally import Count, Ratio, Tally
from balance.stats.targets import Target, Verdict

PAIRINGS = "pairing_win_rate"
PAIRING_GAP = "pairing_gap"
FAR_OFF = 2**32  # an index beyond those of any simulation or search

Pairing = tuple[str, str]


def faction_metrics(names: Sequence[str], seats: int, cooperative: bool) -> list[Metric]:
    rates = [
        metrics.rate(MetricName.of("faction_win_rate", name), f"Games of {name}'s that it wins")
        for name in names
    ]
    if cooperative:  # then all at a table win or lose together
        return rates
    pairings = {
        (a, b): metrics.rate(MetricName.of(PAIRINGS, a, b), f"Wins by {a}, of those by {a} or {b}")
        for a, b in permutations(names, 2)
    }
    # One order's rate is the mirror image of the other's.
    telling = [pairings[pair] for pair in combinations(names, 2)]
    furthest = "Furthest that a {}'s win rate is from {}".format
    return [
        win_gap("faction_gap", furthest("faction", "an equal share"), rates, seats),
        *rates,
        metrics.gap(PAIRING_GAP, furthest("pairing", "even"), telling, 1 / 2),
        *pairings.values(),
    ]


def faction_parts(
    names: Sequence[str], games: Sequence[Played], seats: int, cooperative: bool
) -> dict[str, Count | Ratio]:
    seated = defaultdict[str, list[tuple[int, Sequence[int]]]](list)
    for game in games if names else ():
        if game.result.winners or cooperative:
            for seat, faction in enumerate(game.factions, 1):
                seated[faction].append((seat, game.result.winners))
    parts: dict[str, Count | Ratio] = {}
    for name in names:
        rate, own = MetricName.of("faction_win_rate", name), seated[name]
        parts[rate] = Count(sum(seat in winners for seat, winners in own), len(own))
        parts |= lead_part(rate, own, seats)
    return parts


def pairing_parts(names: Sequence[str], games: Sequence[Played]) -> dict[str, Count]:
    beat = Counter[Pairing]()
    for game in games if names else ():
        won = [game.factions[seat - 1] for seat in game.result.winners]
        beat.update(
            (winner, other) for winner in won for other in game.factions if other not in won
        )
    return {
        f"{PAIRINGS}.{a}.{b}": Count(beat[a, b], beat[a, b] + beat[b, a])
        for a, b in permutations(names, 2)
    }


def in_doubt(
    names: Sequence[str],
    known: Sequence[Metric],
    targets: Sequence[Target],
    tally: Tally,
    alpha: float,
) -> list[Pairing] | None:
    """The pairings that leave these undecided targets so, or None if other figures do too."""
    by_name = {metric.name: metric for metric in known}
    pairs = {MetricName.of(PAIRINGS, *pair): pair for pair in permutations(names, 2)}
    doubts = []
    for target in targets:
        if target.metric in pairs:
            doubts.append(pairs[target.metric])
        elif target.metric == PAIRING_GAP and target.min is None:
            parts = by_name[target.metric].parts
            for part in parts:
                band = Target(part.name, 1 / 2 - target.top, 1 / 2 + target.top)
                if band.verdict(part.estimate(tally, alpha / len(parts))) is Verdict.UNDECIDED:
                    doubts.append(pairs[part.name])
        else:
            return None
    return doubts


def duels_of(names: Sequence[str], pairings: Collection[Pairing], games: range) -> list[int]:
    """In place of each game, the index of a fresh one that seats one of the pairings."""
    seatings = len(names) * (len(names) - 1)
    wanted = sorted({*pairings, *(pair[::-1] for pair in pairings)})
    first = {tuple(seating(names, 2, at)): at for at in range(seatings)}
    # A whole number of rounds of the drift, after which the seatings come in the same order.
    return [(FAR_OFF + index) * seatings**2 + first[wanted[index % len(wanted)]] for index in games]

"""Each game seats different rows of one sheet. This counts how they fare against each other."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any

from balance.games.own.dealing import Played
from balance.games.own.file.declaration import PAIRINGS
from balance.games.own.lineup import seating
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.games.own.measures.seats import fair_win_rate, win_gap, win_parts
from balance.model.views import (
    Figure,
    Pairings,
    Topic,
    View,
    member_rates,
)
from balance.stats import metrics
from balance.stats.metrics import Metric, MetricName, Unit
from balance.stats.tally import Count, Tally
from balance.stats.targets import Target, Verdict

FACTIONS = "faction_win_rate"
PAIRING_GAP = "pairing_gap"
FAR_OFF = 2**32  # an index beyond those of any simulation or search

Pairing = tuple[str, str]


class FactionWins(Measure):
    def applies(self, subject: Subject) -> bool:
        return bool(subject.factions)

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        rates = [
            metrics.rate(MetricName.of(FACTIONS, name), f"Games of {name}'s that it wins")
            for name in subject.factions
        ]
        if subject.cooperative:  # then all at a table win or lose together
            return rates
        meaning = "Furthest that a faction's win rate is from an equal share"
        return [win_gap("faction_gap", meaning, rates, subject.seats), *rates]

    def parts(self, subject: Subject, readings: Sequence[Played]) -> Mapping[str, Any]:
        seated = {name: Counter[tuple[int, tuple[int, ...]]]() for name in subject.factions}
        for game in readings:
            if game.result.winners or subject.cooperative:
                for seat, faction in enumerate(game.factions, 1):
                    seated[faction][seat, game.result.winners] += 1
        parts: dict[str, Any] = {}
        for name, games in seated.items():
            parts |= win_parts(MetricName.of(FACTIONS, name), games, subject.seats)
        return parts

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        chart = member_rates(estimates, FACTIONS, "Faction", "Win rate by faction", "Games won")
        fair = None if subject.cooperative else fair_win_rate(subject.seats, estimates)
        yield replace(chart, reference=fair)


class PairingWins(Measure):
    counts_chosen_pairings = True

    def applies(self, subject: Subject) -> bool:
        return bool(subject.factions) and not subject.cooperative

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        rates = {
            (a, b): metrics.rate(
                MetricName.of(PAIRINGS, a, b), f"Wins by {a}, of those by {a} or {b}"
            )
            for a, b in permutations(subject.factions, 2)
        }
        # One order's rate is the mirror image of the other's.
        telling = [rates[pair] for pair in combinations(subject.factions, 2)]
        meaning = "Furthest that a pairing's win rate is from even"
        return [metrics.gap(PAIRING_GAP, meaning, telling, 1 / 2), *rates.values()]

    def parts(self, subject: Subject, readings: Sequence[Played]) -> Mapping[str, Any]:
        beat = Counter[Pairing]()
        for game in readings:
            won = [game.factions[seat - 1] for seat in game.result.winners]
            beat.update((one, other) for one in won for other in game.factions if other not in won)
        return {
            f"{PAIRINGS}.{a}.{b}": Count(beat[a, b], beat[a, b] + beat[b, a])
            for a, b in permutations(subject.factions, 2)
        }

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        def figure(a: str, b: str) -> Figure | None:
            return None if a == b else Figure.of(estimates[MetricName.of(PAIRINGS, a, b)])

        names = tuple(subject.factions)
        yield Pairings(
            key=PAIRINGS,
            title="The pairing grid",
            caption="Of every 100 games that either wins, how many the row takes from the column.",
            axis="Games won",
            unit=Unit.RATE,
            topic=Topic.MATCHUPS,
            names=names,
            figures=tuple(tuple(figure(a, b) for b in names) for a in names),
        )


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
    """For each game, the index of a fresh one to play instead, which seats one of the pairings."""
    seatings = len(names) * (len(names) - 1)
    wanted = sorted({*pairings, *(pair[::-1] for pair in pairings)})
    first = {tuple(seating(names, 2, at)): at for at in range(seatings)}
    # A whole number of rounds of the drift, after which the seatings come in the same order.
    return [(FAR_OFF + index) * seatings**2 + first[wanted[index % len(wanted)]] for index in games]

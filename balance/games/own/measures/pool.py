"""Measures of a constructed game's pool, from decks that nobody listed. They need a target."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from balance.games.own.dealing import Dealer, Played
from balance.games.own.file.decks import Constructed
from balance.games.own.guests import PAIRS_CONFIRMED, Host, Outing, Pair, PairSearch, holdings
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.games.own.setup import Setup
from balance.games.own.training import Training
from balance.model.views import Categories, View, member_rates
from balance.stats import intervals
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.metrics import Metric, MetricName, Unit
from balance.stats.tally import Ratio, Tally
from balance.workers.kept import Job, kept

CARD_VALUE, COMBO_GAIN = "card_value", "combo_gain"
PAIR = "gain of the pair "  # and its two places in the pool
MOST_GUESTS = 12  # for each usual game


class CardValues(Measure):
    def applies(self, subject: Subject) -> bool:
        return bool(subject.declaration.decks) and subject.asks_about({CARD_VALUE})

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        return card_values(_decks(subject))

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> list[list[Outing]]:
        decks, host = _decks(subject), Host(dealer, CARD_VALUE)
        # So each card is tried about once for each usual game.
        guests = min(math.ceil(len(decks.cards) * decks.full_set / decks.size), MOST_GUESTS)
        return [
            [host.random_deck(game.index * guests + at, game.index) for at in range(guests)]
            for game in games
        ]

    def parts(self, subject: Subject, readings: Sequence[list[Outing]]) -> Mapping[str, Any]:
        return value_parts(_decks(subject), [each for outings in readings for each in outings])

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        yield value_chart(estimates)


def card_values(decks: Constructed) -> list[Metric]:
    meaning = "Win rate that a full set of {} adds to a random legal deck, over an average card"
    names = (MetricName.of(CARD_VALUE, card) for card in decks.cards)
    return [
        Metric(name, Unit.RATE, meaning.format(name.member), partial(_value, name), span=(-1, 1))
        for name in names
    ]


def value_parts(decks: Constructed, outings: Sequence[Outing]) -> dict[str, Ratio]:
    copies, scores = holdings(decks, outings), np.array([each.score for each in outings])
    parts = {}
    for card, own in zip(decks.cards, copies.T, strict=True):
        name = MetricName.of(CARD_VALUE, card)
        parts[f"with {name}"] = Ratio.of(scores[own >= decks.full_set])
        parts[f"without {name}"] = Ratio.of(scores[own == 0])
    return parts


def value_chart(estimates: Estimates) -> Categories:
    chart = member_rates(estimates, CARD_VALUE, "Card", "What each card adds", "Win rate added")
    ranked = sorted(chart.figures, key=lambda each: -(each[1].value or 0))
    return replace(chart, figures=tuple(ranked), reference=0)


def _value(name: str, tally: Tally, alpha: float) -> Estimate:
    without, held = (tally.part(f"{side} {name}", Ratio) for side in ("without", "with"))
    return intervals.difference(intervals.share(without, alpha), intervals.share(held, alpha))


class ComboGain(Measure):
    """Each usual game tries the likeliest pair four ways, and one of the next few in turn."""

    def applies(self, subject: Subject) -> bool:
        return bool(subject.declaration.decks) and subject.is_asked(COMBO_GAIN)

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        return [combo_gain(_decks(subject))]

    def jobs(self, subject: Subject, setup: Setup) -> Sequence[Job]:
        """A trial tries the pairs of the starting design."""
        design, stream = setup.stream.start or setup.design, replace(setup.stream, start=None)
        setup = replace(setup, design=design, stream=stream, bans=())
        kinds = [name for name, kind in subject.kinds.items() if kind.prepare]
        games = setup.sample_with_every_policy(range(setup.block)) * subject.known.has_choices
        policies = (Training.of_policy(setup, kind, at) for kind in kinds for at in games)
        return [PairSearch(setup, tuple(dict.fromkeys(policies)))]

    def read(
        self, subject: Subject, games: Sequence[Played], dealer: Dealer
    ) -> list[dict[Pair, float]]:
        pairs, host = kept(self.jobs(subject, dealer.setup)[0]), Host(dealer, COMBO_GAIN)

        def gains(index: int) -> dict[Pair, float]:
            places = {0, 1 + index % (PAIRS_CONFIRMED - 1)} & {*range(len(pairs))}
            deals = {at: host.four_ways(pairs[at], 2 * index + bool(at), index) for at in places}
            return {pairs[at]: deal.gain for at, deal in deals.items() if deal}

        return [gains(game.index) for game in games]

    def parts(self, subject: Subject, readings: Sequence[dict[Pair, float]]) -> Mapping[str, Any]:
        return gain_parts(readings)


def combo_gain(decks: Constructed) -> Metric:
    def culprits(tally: Tally) -> list[str]:
        gains = _gains(tally, ALPHA)
        pair = max(gains, key=lambda each: gains[each].value, default=())
        return [str(MetricName.of(CARD_VALUE, decks.cards[at])) for at in pair]

    name, meaning = (
        MetricName(COMBO_GAIN),
        "Most win rate that a pair of cards adds beyond its halves",
    )
    return Metric(name, Unit.RATE, meaning, _greatest_gain, span=(-2, 2), culprits=culprits)


def gain_parts(deals: Sequence[Mapping[Pair, float]]) -> dict[str, Ratio]:
    return {
        f"{PAIR}{pair[0]} {pair[1]}": Ratio.of(np.array([e[pair] for e in deals if pair in e]))
        for pair in sorted({pair for each in deals for pair in each})
    }


def _gains(tally: Tally, alpha: float) -> dict[tuple[int, ...], Estimate]:
    return {
        tuple(map(int, name.removeprefix(PAIR).split())): intervals.ratio(
            tally.part(name, Ratio), alpha / PAIRS_CONFIRMED, -2
        )
        for name in sorted(tally.parts)
        if name.startswith(PAIR)
    }


def _greatest_gain(tally: Tally, alpha: float) -> Estimate:
    ends = [(each.value, each.low, min(each.high, 2)) for each in _gains(tally, alpha).values()]
    return Estimate(*map(max, zip(*ends, strict=True))) if ends else intervals.UNDEFINED


def _decks(subject: Subject) -> Constructed:
    assert subject.declaration.decks
    return subject.declaration.decks

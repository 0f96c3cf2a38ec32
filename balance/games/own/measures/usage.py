"""How often each option was taken, and each card drawn by a winner, in each game of a batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from balance.games.own.dealing import Dealer, Played
from balance.games.own.measures.measure import Estimates, Measure, Subject
from balance.model.views import (
    View,
    member_rates,
)
from balance.stats import metrics
from balance.stats.metrics import Metric, MetricName
from balance.stats.tally import Ratio, Tally
from balance.table.names import TEXT, name_of

Counts: TypeAlias = NDArray[np.int64]  # a row for each game, and a column for each name


class Usage(Measure):
    def applies(self, subject: Subject) -> bool:
        return bool(subject.options or subject.cards)

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        picks = (
            metrics.share(MetricName.of("pick_rate", name), f"Offers of {name} that are taken")
            for name in subject.options
        )
        draws = (
            metrics.share(MetricName.of("holder_win_rate", name), f"Draws of {name} by a winner")
            for name in subject.cards
        )
        return [*(where_offered(each, subject) for each in picks), *draws]

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> Sequence[Counts]:
        options, cards = subject.options, subject.cards
        taken, offered = _picks(games if options else [], len(games), options)
        won, drawn = _draws(games if cards else [], len(games), cards, subject.cooperative)
        return list(np.hstack([taken, won, offered, drawn]))

    def parts(self, subject: Subject, readings: Sequence[Counts]) -> Mapping[str, Any]:
        names = [f"pick_rate.{name}" for name in subject.options]
        names += [f"holder_win_rate.{name}" for name in subject.cards]
        x, y = np.hsplit(np.array(readings, int).reshape(len(readings), 2 * len(names)), 2)
        # Only the games in which a name comes up are evidence about it.
        sums = (each.sum(axis=0).tolist() for each in (y > 0, x, y, x * x, x * y, y * y))
        return dict(zip(names, map(Ratio, *sums), strict=True))

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        picks = "pick_rate", "Option", "How often each option is taken", "Offers taken"
        draws = "holder_win_rate", "Card", "How often a card is drawn by a winner", "Draws"
        charts = (member_rates(estimates, *words) for words in (picks, draws))
        return [each for each in charts if each.figures]


def where_offered(metric: Metric, subject: Subject) -> Metric:
    """A figure about an option, which games that never offer it lack, unless a target names it."""
    offers = MetricName.of("pick_rate", metric.name.member)
    if metric.name in subject.asked:
        return metric
    return replace(metric, occurs=lambda tally: tally.part(offers, Ratio).y > 0)


def _picks(games: Sequence[Played], rows: int, names: Sequence[str]) -> tuple[Counts, Counts]:
    columns, shape = {name: at for at, name in enumerate(names)}, (rows, len(names))
    choices = list(chain.from_iterable([each.choices for each in games]))
    game = _rows_of([each.choices for each in games])
    taken = _columns_of(map(name_of, map(itemgetter(2), choices)), columns)

    # Most lists of options come up again and again, so each is read only at its first place.
    firsts: dict[tuple[tuple[Any, ...], type], int] = {}
    lists = list(map(itemgetter(1), choices))
    keys = zip(lists, map(type, map(itemgetter(0), lists)), strict=True)
    first = np.fromiter(map(firsts.setdefault, keys, range(len(choices))), int)
    menus = [columns.keys() & map(name_of, options) for options, _ in firsts]
    menu = np.searchsorted(np.fromiter(firsts.values(), int), first)  # of each choice
    sizes, flat = np.fromiter(map(len, menus), int), _columns_of(chain(*menus), columns)
    size = sizes[menu]
    offers = np.repeat(np.cumsum(sizes)[menu] - np.cumsum(size), size) + np.arange(size.sum())
    return _counts(game, taken, shape), _counts(np.repeat(game, size), flat[offers], shape)


def _draws(
    games: Sequence[Played], rows: int, names: Sequence[str], cooperative: bool
) -> tuple[Counts, Counts]:
    """Each card's draws by winners and by anyone. Draws in a drawn game do not count."""
    columns, shape = {name: at for at, name in enumerate(names)}, (rows, len(names))
    counted = [each.draws if each.result.winners or cooperative else [] for each in games]
    draws = list(chain.from_iterable(counted))
    game = _rows_of(counted)
    named = [name_of(card) if isinstance(card, TEXT) else None for _, card in draws]
    cards = _columns_of(named, columns)
    winners = np.array([sum(1 << seat for seat in each.result.winners) for each in games], int)
    won = winners[game] >> np.fromiter(map(itemgetter(0), draws), int) & 1 > 0
    return _counts(game[won], cards[won], shape), _counts(game, cards, shape)


def _rows_of(lists: Sequence[Sequence[Any]]) -> NDArray[Any]:
    """For each item of each list, the place of its list."""
    return np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), int))


def _columns_of(things: Iterable[Any], columns: Mapping[Any, int]) -> NDArray[Any]:
    """Each thing's column. One with no name gets the column after the last."""
    return np.fromiter(map(columns.get, things, repeat(len(columns))), int)


def _counts(rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> Counts:
    height, width = shape[0], shape[1] + 1
    counts = np.bincount(rows * width + columns, minlength=height * width)
    return counts.reshape(height, width)[:, :-1]

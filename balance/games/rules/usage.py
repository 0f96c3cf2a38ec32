"""How often each option was taken, and each card drawn by a winner, in each game of a batch."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from balance.games.rules.playing import Played
from balance.players.names import TEXT, name_of
from balance.stats.metrics import MetricName
from balance.stats.tally import Ratio

Counts: TypeAlias = NDArray[np.int64]  # a row for each game, and a column for each name


class Usage:
    """Counted once for the batch, and then summed for each of its groups of games."""

    def __init__(
        self,
        games: Sequence[Played],
        options: Sequence[str],
        cards: Sequence[str],
        cooperative: bool,
    ) -> None:
        self._names = [
            *(MetricName.of("pick_rate", name) for name in options),
            *(MetricName.of("holder_win_rate", name) for name in cards),
        ]
        taken, offered = _picks(games if options else [], len(games), options)
        won, drawn = _draws(games if cards else [], len(games), cards, cooperative)
        self._tops, self._bottoms = np.hstack([taken, won]), np.hstack([offered, drawn])

    def parts(self, places: Sequence[int]) -> dict[str, Ratio]:
        """Only the games in which a name comes up are evidence about it."""
        x, y = self._tops[list(places)], self._bottoms[list(places)]
        sums = (each.sum(axis=0).tolist() for each in (y > 0, x, y, x * x, x * y, y * y))
        return dict(zip(self._names, map(Ratio, *sums), strict=True))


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
    """Of games that somebody won, or of all where the players win or lose together."""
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
    """A thing with no name gets the column after the last."""
    return np.fromiter(map(columns.get, things, repeat(len(columns))), int)


def _counts(rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> Counts:
    height, width = shape[0], shape[1] + 1
    counts = np.bincount(rows * width + columns, minlength=height * width)
    return counts.reshape(height, width)[:, :-1]

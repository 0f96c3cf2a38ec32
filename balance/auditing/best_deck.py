"""The search for the best legal deck, and for the combos in a pool.

1. Screen: each random deck plays one game. A logistic regression values the cards, and each pair
   is scored by how far its decks outdo that.
2. Lanes: one is free, and each of the two best pairs has one in which it is locked in. A lane plays
   rounds of decks that are drawn from its belief about each copy's worth, and updates that belief.
3. Race: the lanes' best decks play the same deals, and the worse half are dropped each time.
4. The winner, and the likeliest pairs, are measured on fresh games.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any, TypeVar

import numpy as np

from balance.base.errors import TimeUp
from balance.games.own import guests
from balance.games.own.batches import dealing
from balance.games.own.deck_building import Cards
from balance.games.own.file.decks import Constructed
from balance.games.own.game import OwnGame
from balance.games.own.guests import DEALS_TO_TRY_A_PAIR, FourWays, Host, Outing, Pair
from balance.games.own.measures import pool
from balance.simulation.batches import Simulator
from balance.stats import logistic, metrics
from balance.stats.groups import allowing_for_groups, grouped
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.logistic import Belief, Reals
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Ratio, Tally

Result = TypeVar("Result")

FOR_THE_SCREEN, FOR_THE_LANES, FOR_THE_RACE = 0.3, 0.6, 0.1  # shares of the games
USUAL_GAMES, GAMES_A_CARD = 20_000, 800
DROPS_AFTER = 2, 4  # these rounds, the worst lane leaves its games to the rest
ROUNDS, LOCKED_LANES, ERRORS_FOR_A_LANE = 8, 2, 3
# In log odds, for one copy: how far it may differ from the screen's figure, and from its fellows.
CARD_DOUBT, COPY_DOUBT = 0.2, 0.08
RANK_DOUBT = 0.15  # and how far all second copies may differ from all first ones, and so on
MEMORY = 0.95  # of a lane's evidence from one round to the next, since its decks move on
FIRST_NOISE, LAST_NOISE = 0.6, 0.4  # as shares of the spread of the cards' worths
FRESH_GAMES, FRESH_DEALS, GAMES_A_BATCH = 4_000, 500, 250
# A combo's gain passes so many standard errors and so much, and "both" leads each other arm.
SURE, LEAST_GAIN, LEAST_LEAD = 3, 0.10, 0.05


@dataclass(frozen=True)
class Combo:
    cards: tuple[str, str]
    places: Pair
    gain: Estimate
    arms: FourWays  # the mean win rates
    is_shown: bool


@dataclass
class Findings:
    """What was found, as far as the time allowed."""

    games: int
    metrics: dict[str, Estimate] = field(default_factory=dict)
    pairs: Sequence[Combo] = ()  # all that were measured, the greatest gain first
    deck: Mapping[str, int] = field(default_factory=dict)
    win_rate: Estimate | None = None


def usual_games(decks: Constructed) -> int:
    return max(USUAL_GAMES, round(GAMES_A_CARD * len(decks.cards) - 12_000, -3))


def explore(simulator: Simulator, design: Any, stream: Stream, games: int) -> Findings:
    """It raises TimeUp only if by then there is nothing to report."""
    search, found = _Search(simulator, design, stream), Findings(games)
    decks, size = search.decks, max(round(FOR_THE_SCREEN * games), 1)
    outings = search.each(_random_deck, "Screening the cards", size)
    worths, pairs = guests.screened(guests.holdings(decks, outings), _scores(outings))
    found.metrics |= search.measured(
        pool.card_values(decks), partial(pool.value_parts, decks), outings
    )
    with suppress(TimeUp):
        locks = [pair for errors, pair in pairs[:LOCKED_LANES] if errors > ERRORS_FOR_A_LANE]
        pairs_tried = [
            (*each, search.four_ways(each[1], "Trying", DEALS_TO_TRY_A_PAIR)) for each in pairs
        ]
        likeliest = guests.likeliest([(z, p, [*filter(None, d)]) for z, p, d in pairs_tried])
        deals = {pair: search.four_ways(pair, "Confirming", FRESH_DEALS) for pair in likeliest}
        combos = [search.combo(pair, own) for pair, own in deals.items() if any(own)]
        found.pairs = sorted(combos, key=lambda each: -each.gain.value)
        gains = [
            {pair: deal.gain for pair, deal in zip(deals, row, strict=True) if deal}
            for row in zip(*deals.values(), strict=True)
        ]
        found.metrics |= search.measured([pool.combo_gain(decks)], pool.gain_parts, gains)
        shown = [each.places for each in found.pairs if each.is_shown]
        locks = list(dict.fromkeys([*shown, *locks]))[:LOCKED_LANES]
        best = search.raced(
            search.lanes(worths, locks, FOR_THE_LANES * games), FOR_THE_RACE * games
        )
        scores = search.each(partial(_score, best), "Measuring the best deck", FRESH_GAMES)
        found.win_rate = search.mean(scores, metrics.share("mean", ""))
        found.deck = {decks.cards[at]: copies for at, copies in Counter(best).most_common()}
    return found


class _Search:
    def __init__(self, simulator: Simulator, design: Any, stream: Stream) -> None:
        game = simulator.game
        assert isinstance(game, OwnGame)
        assert game.declaration.decks
        self._simulator, self._game, self._design, self._stream = simulator, game, design, stream
        self.decks, self._setup = game.declaration.decks, game.setup(design, stream)
        self._has_policies = bool(game.preparations(design, stream, range(1)))

    def each(
        self, play: Callable[[Host, int, int], Result], task: str, games: int, first: int = 0
    ) -> list[Result]:
        """The games of one task have deals of their own, which are the same for every `play`."""
        work, block = partial(_batch, self._game, play, task), range(self._setup.block)
        batches = self._simulator.each_batch(
            work,
            self._design,
            self._stream,
            range(first, first + games),
            task,
            min(GAMES_A_BATCH, math.ceil(games / 4)),
            lambda _: block,
        )
        return [each for batch in batches for each in batch]

    def measured(
        self,
        wanted: Sequence[Metric],
        parts: Callable[[Sequence[Any]], Mapping[str, Any]],
        readings: Sequence[Any],
        alpha: float = ALPHA,
    ) -> dict[str, Estimate]:
        def tally(places: Sequence[int]) -> Tally:
            return Tally(len(places), parts([readings[at] for at in places]))

        whole, setup = tally(games := range(len(readings))), self._setup
        if self._has_policies and readings:
            whole = grouped(tally, [setup.policy_number(at % setup.block) for at in games])
            wanted = list(map(allowing_for_groups, wanted))
        return {each.name: each.estimate(whole, alpha) for each in wanted}

    def mean(
        self, values: Sequence[float | None], metric: Metric, alpha: float = ALPHA
    ) -> Estimate:
        def parts(some: Sequence[float | None]) -> dict[str, Ratio]:
            return {metric.name: Ratio.of_pairs((each, 1) for each in some if each is not None)}

        return self.measured([metric], parts, values, alpha)[metric.name]

    def four_ways(self, pair: Pair, verb: str, deals: int) -> list[FourWays | None]:
        return self.each(partial(_four_ways, pair), f"{verb} pairs", deals)

    def combo(self, pair: Pair, deals: Sequence[FourWays | None]) -> Combo:
        played = list(filter(None, deals))
        gains = [each.gain for each in played]
        gain = self.mean([e.gain if e else None for e in deals], metrics.mean("gain", "", -2))
        arms = FourWays(*map(fmean, zip(*played, strict=True)))
        is_sure = gain.value > SURE * np.std(gains) / math.sqrt(len(gains)) and gain.low > 0
        is_large = gain.value > LEAST_GAIN and arms.both > max(arms[:-1]) + LEAST_LEAD
        names = self.decks.cards[pair[0]], self.decks.cards[pair[1]]
        return Combo(names, pair, gain, arms, bool(is_sure and is_large))

    def lanes(self, worths: Reals, locks: Sequence[Sequence[int]], games: float) -> list[Cards]:
        """The best decks of each lane's last rounds."""
        lanes, found = [_Lane(self.decks, worths, lock) for lock in [(), *locks]], []
        for number in range(ROUNDS):
            share = FIRST_NOISE + (LAST_NOISE - FIRST_NOISE) * number / (ROUNDS - 1)
            size = math.ceil(games / ROUNDS / len(lanes))
            for lane in lanes:
                task = f"Building decks, round {number + 1} of {ROUNDS}"
                lane.learn(self.each(partial(_drawn_deck, *lane.wishes(share)), task, size))
                if number >= ROUNDS // 2:
                    found += self.each(partial(_drawn_deck, *lane.wishes(0)), task, 1)
            if number in DROPS_AFTER and len(lanes) > 1:
                lanes.remove(min(lanes, key=lambda each: each.form))
        return list(dict.fromkeys(tuple(sorted(each.cards)) for each in reversed(found)))

    def raced(self, decks: Sequence[Cards], games: float) -> Cards:
        totals, played, heats = dict.fromkeys(decks, 0.0), 0, math.ceil(math.log2(len(decks)))
        while len(totals) > 1:
            size = math.ceil(games / heats / len(totals))
            for deck in totals:
                totals[deck] += sum(self.each(partial(_score, deck), "Racing", size, played))
            ranked = sorted(totals, key=lambda deck: -totals[deck])
            totals = {deck: totals[deck] for deck in ranked[: math.ceil(len(ranked) / 2)]}
            played += size
        return next(iter(totals))


class _Lane:
    """A belief about the worth of each card's first copy, its second, and so on."""

    def __init__(self, decks: Constructed, worths: Reals, lock: Sequence[int]) -> None:
        self._decks, self._lock, self.form = decks, list(lock), 0.0
        # Copies past a full set share one worth, or a game with no limit would have too many.
        self._kinds = kinds = min(decks.copies, decks.full_set + 1)
        doubts = np.kron(np.eye(len(worths)), CARD_DOUBT**2 + COPY_DOUBT**2 * np.eye(kinds))
        doubts += np.kron(np.ones((len(worths),) * 2), RANK_DOUBT**2 * np.eye(kinds))
        self._prior = np.pad(np.linalg.inv(doubts).round(logistic.DECIMALS), (0, 1))
        self._prior[-1, -1] = 0.1
        each = worths / decks.full_set
        each[self._lock] = each.max()
        self._belief = Belief(np.append(np.repeat(each, kinds), 0), self._prior)
        self._spread = max(float(np.median(np.abs(each - np.median(each)))) * 1.5, COPY_DOUBT / 2)

    def wishes(self, noise: float) -> tuple[Reals, Reals]:
        """Each copy's worth, and the noise to add to it."""
        copies = np.minimum(np.arange(self._decks.copies), self._kinds - 1)
        doubts = np.sqrt(np.diag(np.linalg.inv(self._belief.precision))).round(logistic.DECIMALS)
        worths, doubts = (
            e[:-1].reshape(-1, self._kinds)[:, copies] for e in (self._belief.mean, doubts)
        )
        worths[self._lock, 0] += 100
        return worths, noise * np.hypot(doubts, self._spread)

    def learn(self, outings: Sequence[Outing]) -> None:
        copies, scores = guests.holdings(self._decks, outings), _scores(outings)
        held = (copies[:, :, None] > np.arange(self._kinds)).reshape(len(copies), -1)
        features, (mean, precision) = (
            np.column_stack([held, np.ones(len(held), bool)]),
            self._belief,
        )
        faded = self._prior + MEMORY * (precision - self._prior)
        self._belief, self.form = (
            logistic.updated(Belief(mean, faded), features, scores),
            scores.mean(),
        )


def _scores(outings: Sequence[Outing]) -> Reals:
    return np.array([each.score for each in outings])


# The rest runs in workers.


def _batch(
    game: OwnGame,
    play: Callable[[Host, int, int], Result],
    task: str,
    design: Any,
    stream: Stream,
    games: range,
) -> list[Result]:
    with dealing(setup := game.setup(design, stream), [0]) as dealer:
        host = Host(dealer, task)
        return [play(host, number, number % setup.block) for number in games]


def _random_deck(host: Host, number: int, index: int) -> Outing:
    return host.random_deck(number, index)


def _four_ways(pair: Pair, host: Host, number: int, index: int) -> FourWays | None:
    return host.four_ways(pair, number, index)


def _score(cards: Cards, host: Host, number: int, index: int) -> float:
    return host.score(cards, index, host.rng(number).getrandbits(62))


def _drawn_deck(worths: Reals, noise: Reals, host: Host, number: int, index: int) -> Outing:
    rng = host.rng(number)
    normal = np.random.Generator(np.random.PCG64(rng.getrandbits(64))).standard_normal
    by_card, by_rank = normal((len(worths), 1)), normal(worths.shape[1])
    drawn = worths + noise * (0.8 * by_card + 0.25 * by_rank + 0.55 * normal(worths.shape))
    # A copy is worth the best mean of it and those after it, and never more than the one before.
    means = np.cumsum(drawn, axis=1) / np.arange(1, drawn.shape[1] + 1)
    drawn[:, 0] = means.max(axis=1)
    drawn = np.where(
        np.arange(drawn.shape[1]) <= means.argmax(axis=1)[:, None], drawn[:, :1], drawn
    )
    order = np.argsort(-np.minimum.accumulate(drawn, axis=1), axis=None, kind="stable")
    cards = host.builder.best((order // drawn.shape[1]).tolist(), rng)
    return Outing(cards, host.score(cards, index, rng.getrandbits(62)))

"""Games in which a deck that the sheet does not list meets those that it does."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.games.own.batches import dealing
from balance.games.own.dealing import Dealer, Guest
from balance.games.own.deck_building import Builder, Cards
from balance.games.own.file.decks import Constructed
from balance.games.own.setup import Setup
from balance.stats import logistic
from balance.stats.logistic import Belief, Reals
from balance.workers.kept import Job

Pair = tuple[int, int]  # places in the pool

PAIRS_CONFIRMED, PAIRS_TRIED, DEALS_TO_TRY_A_PAIR = 5, 20, 100
CARD_SPREAD = 0.7  # of a full set's worth, in log odds, before any game
GAMES_FOR_EACH_PAIR, FEWEST_TO_SCREEN, MOST_TO_SCREEN = 250, 6_000, 150_000


class Outing(NamedTuple):
    cards: Cards
    score: float  # 1 for a win, and an equal share for a draw


class FourWays(NamedTuple):
    """The scores of one deck on one deal, with and without each card of a pair."""

    neither: float
    first: float
    second: float
    both: float

    @property
    def gain(self) -> float:
        return self.both - self.first - self.second + self.neither


class Host:
    """Seats guests. A number, and a purpose, settle the deal, the seat and the rivals."""

    def __init__(self, dealer: Dealer, purpose: str) -> None:
        assert dealer.rules.builder
        self._dealer, self._purpose = dealer, f"{dealer.setup.stream.key}:{purpose}"
        self.builder: Builder = dealer.rules.builder

    def rng(self, number: int) -> Random:
        return Random(f"{self._purpose}:{number}")

    def score(self, cards: Cards, index: int, deal: int) -> float:
        """`index` is that of a usual game, whose policy plays this one too."""
        dealer, seats = self._dealer, self._dealer.rules.seats
        guest = Guest(cards, deal % seats + 1, deal)
        winners = dealer.play(index, guest=guest).result.winners
        return float(guest.seat in winners) if winners or not dealer.setup.has_rivals else 1 / seats

    def random_deck(self, number: int, index: int) -> Outing:
        cards = self.builder.random(rng := self.rng(number))
        return Outing(cards, self.score(cards, index, rng.getrandbits(62)))

    def four_ways(self, pair: Pair, number: int, index: int) -> FourWays | None:
        """None if this random deck cannot hold both."""
        decks, rng, (first, second) = self.builder.decks, self.rng(number), pair
        others = [at for at in range(len(decks.cards)) if at not in pair]
        rng.shuffle(others)

        def deck(cards: Sequence[int]) -> Cards:
            return self.builder.best([at for at in cards for _ in range(decks.full_set)], rng)

        if not {*pair} <= {*(both := deck([*pair, *others]))}:
            return None
        # Each card gives its own places to a stranger, so that the rest is drawn as before.
        rest = [at for at in dict.fromkeys(both) if at not in pair]
        spare = [at for at in others if at not in rest]
        ones, twos = spare[:1], spare[1:2]
        leads = [*ones, *twos], [first, *twos], [*ones, second]
        arms = [deck([*lead, *rest, *spare[2:]]) for lead in leads]
        if decks.has_legal:  # a stranger must not change the deck's colours
            arms = [deck([*rest, *lead, *spare]) for lead in ([], [first], [second])]
        if [{*pair} & {*arm} for arm in arms] != [set(), {first}, {second}]:
            return None
        deal = rng.getrandbits(62)
        return FourWays(*(self.score(arm, index, deal) for arm in (*arms, both)))


def holdings(decks: Constructed, outings: Sequence[Outing]) -> NDArray[np.uint8]:
    """The copies of each card, with a row for each outing."""
    found = np.zeros((len(outings), len(decks.cards)), np.uint8)
    cards = np.array([each.cards for each in outings], int).reshape(len(outings), decks.size)
    np.add.at(found, (np.arange(len(outings))[:, None], cards), 1)
    return found


def screened(copies: NDArray[np.uint8], scores: Reals) -> tuple[Reals, list[tuple[float, Pair]]]:
    """Each card's worth in log odds, and the pairs that most outdo theirs, in standard errors."""
    held, cards = copies > 0, copies.shape[1]
    features = np.column_stack([held, np.ones(len(held), bool)])
    prior = Belief(np.zeros(cards + 1), np.diag([CARD_SPREAD**-2] * cards + [0.1]))
    weights = logistic.updated(prior, features, scores).mean
    expected, (sums, variances) = logistic.chances(features, weights), np.zeros((2, cards, cards))
    for at in range(0, len(held), logistic.ROWS_AT_ONCE):
        rows = slice(at, at + logistic.ROWS_AT_ONCE)
        block, own = held[rows].astype(float), expected[rows]
        sums += block.T * (scores[rows] - own) @ block
        variances += block.T * (own * (1 - own)) @ block
    errors = np.triu(sums / np.sqrt(variances + 1), 1).round(logistic.DECIMALS)
    order = np.argsort(-errors, axis=None, kind="stable")[:PAIRS_TRIED].tolist()
    pairs = [divmod(at, cards) for at in order]
    return weights[:-1], [(float(errors[pair]), pair) for pair in pairs if errors[pair] > 0]


def games_to_screen(decks: Constructed) -> int:
    """Enough for each pair to meet in a fair number of decks."""
    cards, sets = len(decks.cards), max(-(-decks.size // decks.full_set), 2)
    games = GAMES_FOR_EACH_PAIR * cards * (cards - 1) // (sets * (sets - 1))
    return min(max(games, FEWEST_TO_SCREEN), MOST_TO_SCREEN)


def likeliest(tried: Sequence[tuple[float, Pair, Sequence[FourWays]]]) -> list[Pair]:
    """The best few pairs, by the screen's evidence and that of some deals played four ways."""

    def evidence(errors: float, deals: Sequence[FourWays]) -> float:
        return errors + sum(each.gain for each in deals) / sqrt(len(deals) + 1)

    ranked = sorted(tried, key=lambda each: -evidence(each[0], each[2]))
    return [pair for _, pair, _ in ranked[:PAIRS_CONFIRMED]]


@dataclass(frozen=True)
class PairSearch:
    """A job that finds the pairs most likely to be combos, on games that measure nothing."""

    setup: Setup
    policies: tuple[Job, ...]  # those of the first games
    effort = 1.0

    def needs(self) -> Sequence[Job]:
        return self.policies

    def stored(self) -> None:
        return None

    def __call__(self) -> list[Pair]:
        with dealing(self.setup, [0]) as dealer:
            host, block = Host(dealer, "screen"), self.setup.block
            games = range(games_to_screen(decks := host.builder.decks))
            outings = [host.random_deck(at, at % block) for at in games]
            _, pairs = screened(holdings(decks, outings), np.array([e.score for e in outings]))
            tried = []
            for errors, pair in pairs:
                deals = (host.four_ways(pair, -at, at) for at in range(1, DEALS_TO_TRY_A_PAIR + 1))
                tried.append((errors, pair, list(filter(None, deals))))
        return likeliest(tried)

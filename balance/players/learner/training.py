"""Self-play by PPO.

1. Random games show the usual range of each number.
2. All seats play a batch of games with the present network.
3. A choice's advantage is how much better things went than the network expected, by GAE (Schulman
   and others, 2016). The standings add a little, for games that are seldom won, and a choice that
   changed nothing is charged a little.
4. The network takes steps towards the choices with an advantage. The steps shrink. A bonus for
   entropy keeps it trying things, and stops rock-paper-scissors from spiralling out.
5. Late on, the scores are scaled up, so that near ties are settled. Play goes on, and brings back
   any mix that is really needed.
6. The answer is the average of the last networks, which is steadier than any one of them.

A *tactical* training looks only a few choices ahead, explores widely to the end, and is sharpened
afterwards. It learns the patterns of a board, and misses what pays off only much later.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from math import floor, fsum, sqrt
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from balance.kernels.vectors import HALF, WIDTH
from balance.players.duels import PARTIAL_CREDIT, Entrant
from balance.players.learner import network
from balance.players.learner.features import END, MOST_ROWS, Cache, RangeFinder, Vocabulary
from balance.players.learner.network import FIXED_ROWS, Adam, Lesson, Pace
from balance.players.learner.policy import LEAST_BY_DEFAULT, MOST_BY_DEFAULT, Network
from balance.players.learner.practice import Batch, Company, Pick, Practice
from balance.table.table import Rules

GAMES_BY_DEFAULT = 5_000
# In choices.
LONGEST_SURVEY = 1_500
LEAST_BATCH, LARGEST_BATCH = 200, 2_048  # with any fewer, luck can lock a mix into one option

BATCHES, MINIBATCHES = 100, 8
MOST_HASTE = 8  # by which a short training lengthens its steps
# GAE's lambda falls this far below 1 as the value comes to foretell the result. A view that leaves
# out the score makes the value misleading.
TRUST = 0.04
# The share of a seat's choices that it looks ahead, and its entropy bonus times their square.
TACTICAL_HORIZON, TACTICAL_ENTROPY = 0.2, 25
LEAST_TRACE, MOST_ENTROPY, TACTICAL_SHARPNESS = 0.5, 0.25, 8
FEW_CHOICES = 10  # in a seat's game. With more, luck hides what each feature does
IDLE_CHARGE = 0.15  # in standard deviations of the payoff
FIRST_SPREAD, SECOND_SPREAD = 0.4, 0.14  # at the start: of the first layer's sums, and of a weight

# Schedules: each gives two points of training's progress, and the values at those.
RATE = (0.1, 1), (0.005, 0.0004)
ENTROPY = (0.2, 0.9), (0.5, 0.15)  # for a seat's whole game
BARRIER = (0, 0.9), (0.05, 0)
SHARPNESS = (0.6, 1), (1, 2.5)
AVERAGE_FROM, FOR_ONE_CHOICE = 0.8, 0.55  # a mix swings most where a seat chooses only once
# The points from which self-play goes on.
AFTER_A_SCOUT, AFTER_A_TEACHER, AFTER_A_TRAINING, AS_AN_HEIR = 0.1, 0.5, 0.65, 0.9
SHARE_TAUGHT = 0.15
DOUBT = 0.05  # the pull towards even odds while it imitates, so that self-play can depart


def trained(
    rules: Rules,
    choices: int,
    rng: Random,
    reads_log: bool,
    share: float = 1,
    teacher: Entrant | None = None,
) -> Network:
    """A new network, from a share of that many choices. With 0, as many as suit the game."""

    def at_random(_: Any, options: int) -> Pick:
        return floor(rng.random() * options), 0, 0

    ranges, size = RangeFinder(), min((choices or LEAST_BY_DEFAULT) // 10 + 1, LONGEST_SURVEY)
    surveyed = Practice(rules, ranges, at_random, rng, reads_log).play(size, Company(teacher))
    trainer = _Trainer(rules, ranges.vocabulary(FIXED_ROWS), rng, reads_log, choices)
    trainer.lengths += surveyed.lengths
    if surveyed.picks and teacher:
        trainer.practise(SHARE_TAUGHT * share, Company(teacher), (0, 0))
        trainer.practise((1 - SHARE_TAUGHT) * share, Company(), (AFTER_A_TEACHER, 1))
    elif surveyed.picks:
        trainer.practise(share * (1 - size / trainer.whole), Company(), (0, 1))
    return trainer.result()


def trained_further(
    rules: Rules,
    start: Network,
    choices: float,
    rng: Random,
    company: Company,
    progress: float = AFTER_A_TRAINING,
) -> Network:
    """A network that has had the end of its training again, perhaps in other rules or company."""
    trainer = _Trainer.going_on(rules, start, rng, start.is_tactical)
    trainer.practise(choices / start.training, company, (progress, 1))
    return trainer.result()


def trained_at_length(
    rules: Rules, start: Network, choices: float, rng: Random, is_tactical: bool, is_taught: bool
) -> Network:
    """A network that has had much of a training again, of that length."""
    trainer = _Trainer.going_on(rules, start, rng, is_tactical)
    course = AFTER_A_TEACHER if is_taught else AFTER_A_SCOUT, 1
    trainer.practise(choices / start.training, Company(), course)
    return trainer.result()


@dataclass
class _Moments:
    """The recent mean and spread of a figure, by which it is put on one scale for every game."""

    mean: float = 0.0
    variance: float = 0.0
    weight: float = 0.0

    def standardised(self, values: Sequence[float]) -> list[float]:
        self.weight = 0.9 * self.weight + len(values)
        self.mean += fsum(each - self.mean for each in values) / (self.weight or 1)
        offsets = [each - self.mean for each in values]
        self.variance += fsum(each * each - self.variance for each in offsets) / (self.weight or 1)
        return [each / sqrt(self.variance + 1e-12) for each in offsets]


class _Trainer:
    def __init__(
        self, rules: Rules, vocabulary: Vocabulary, rng: Random, reads_log: bool, choices: int
    ) -> None:
        self._choices, self.lengths = choices, list[int]()
        self._vocabulary, self._random = vocabulary, rng.random
        self._practice = Practice(rules, vocabulary, self._pick, rng, reads_log)
        self._noise = np.random.Generator(np.random.PCG64(rng.getrandbits(64)))
        self._weights, self._total, mean, square, gradient = network.zeros(5, MOST_ROWS, WIDTH)
        self._weights[:WIDTH, :HALF] = self._uniform(WIDTH, SECOND_SPREAD)[:, :HALF]
        touched = np.zeros((2, MOST_ROWS), np.int32)
        self._adam = Adam(mean, square, gradient, *touched)
        self._layers, self._room = network.scratch_space(), Cache(np.empty)
        self._is_part = np.zeros(MOST_ROWS, np.bool_)
        self._rows_begun, self._averaged, self._sharpness = FIXED_ROWS, 0, 1.0
        self._margins, self._payoffs = _Moments(), _Moments()
        self._is_tactical, self._foretold = False, 0.0

    @classmethod
    def going_on(cls, rules: Rules, start: Network, rng: Random, is_tactical: bool) -> "_Trainer":
        self = cls(rules, start.vocabulary.reopened(), rng, start.reads_log, start.training)
        self._is_tactical = is_tactical
        self._begin_new_rows(1)
        weights = self._weights[: len(self._vocabulary)]
        weights[:] = np.frombuffer(start.weights, np.float32).reshape(weights.shape)
        sharpness = TACTICAL_SHARPNESS if start.is_tactical else _scheduled(SHARPNESS, 1)
        weights[self._is_part[: len(weights)]] /= np.float32(sharpness)
        return self

    @property
    def whole(self) -> int:
        """The choices in a whole training."""
        if self._choices:
            return self._choices
        usual = round(GAMES_BY_DEFAULT * fmean(self.lengths[-GAMES_BY_DEFAULT // 10 :]))
        return min(max(usual, LEAST_BY_DEFAULT), MOST_BY_DEFAULT)

    def practise(self, share: float, company: Company, course: tuple[float, float]) -> None:
        """Play that share of a whole training, over that part of the schedules."""
        (start, end), spent = course, 0
        self._sharpen(start)
        while spent < (choices := share * self.whole):
            pace = choices / (end - start or SHARE_TAUGHT)  # the choices for a whole schedule
            size = min(max(int(pace // BATCHES), LEAST_BATCH), LARGEST_BATCH)
            if not self._is_tactical:  # luck is what holds it back, and larger batches have less
                size = int(size * max(pace / MOST_BY_DEFAULT, 1))
            batch = self._practice.play(size, company)
            spent, self.lengths = spent + sum(batch.lengths), self.lengths + batch.lengths
            del self.lengths[:-GAMES_BY_DEFAULT]
            if batch.picks:
                haste = min(sqrt(max(BATCHES * size / pace, 1)), MOST_HASTE)
                progress = start + (end - start) * spent / choices
                self._learn(batch, progress, size // MINIBATCHES, haste, bool(company.teacher))

    def result(self) -> Network:
        total = self._total[: len(self._vocabulary)]
        weights = total / np.float32(self._averaged) if self._averaged else self._sharpened()
        closed = replace(self._vocabulary, closed=True)
        reads_log = self._practice.reads_log
        return Network(closed, weights.tobytes(), reads_log, self.whole, self._is_tactical)

    def _pick(self, choice: Any, options: int) -> Pick:
        chances, luck = self._room[options], self._random()
        return network.sample(self._weights, self._layers, choice, chances, self._sharpness, luck)

    def _learn(
        self, batch: Batch, progress: float, minibatch: int, haste: float, imitates: bool
    ) -> None:
        lesson, choices = self._lesson(batch), len(batch.picks)
        ends = np.flatnonzero(lesson.rows == END)
        firsts = np.searchsorted(ends, lesson.starts)  # of each choice, in those
        self._begin_new_rows(float(np.mean(ends[firsts[:-1]] - lesson.starts[:-1])))
        # The more choices a game has, the less each matters, and the more luck hides its effect.
        share = len(batch.episodes) / choices
        rate, clarity = _scheduled(RATE, progress) * haste, 1 if imitates else share
        entropy = _scheduled(ENTROPY, progress) * share
        pace = Pace(
            rate * min(FEW_CHOICES * clarity, 1),
            rate * sqrt(clarity) / 2,
            min(TACTICAL_ENTROPY * share * share, MOST_ENTROPY) if self._is_tactical else entropy,
            DOUBT if imitates else _scheduled(BARRIER, progress) * share,
            self._sharpness,
            min(minibatch, choices),
            imitates,
        )
        room = np.empty((2, np.diff(firsts).max()))
        network.update(self._weights, self._layers, self._adam, lesson, pace, room)
        if progress >= (FOR_ONE_CHOICE if share > 2 / 3 else AVERAGE_FROM):
            self._averaged += 1
            self._total[: len(self._vocabulary)] += self._sharpened()
        self._sharpen(progress)

    def _sharpen(self, progress: float) -> None:
        self._sharpness = 1.0 if self._is_tactical else _scheduled(SHARPNESS, progress)

    def _lesson(self, batch: Batch) -> Lesson:
        taken, chances, values = zip(*batch.picks, strict=True)
        advantages, games = np.zeros(len(values)), [choices for choices, _ in batch.episodes]
        outcomes = self._outcomes(batch)
        trace = self._trace(np.subtract(outcomes, [values[each[-1]] for each in games]), values)
        for choices, outcome in zip(games, outcomes, strict=True):
            advantage, following = 0.0, outcome
            for at in reversed(choices):
                advantages[at] = advantage = following - values[at] + trace * advantage
                following = values[at]
        returns = advantages + values
        advantages[batch.idle] -= IDLE_CHARGE
        advantages -= fsum(advantages) / len(values)
        advantages /= sqrt(fsum(advantages * advantages) / len(values) + 0.01)
        rows = np.frombuffer(b"".join(batch.choices), np.int32)
        starts = np.array([0, *accumulate(map(len, batch.choices))], np.int32) // rows.itemsize
        return Lesson(
            rows, starts, np.array(taken, np.int32), np.array(chances), advantages, returns
        )

    def _trace(self, last_surprises: network.Reals, values: Sequence[float]) -> float:
        games = len(last_surprises)
        if self._is_tactical:
            return max(1 - games / (TACTICAL_HORIZON * len(values)), LEAST_TRACE)
        self._foretold += 0.1 * (1 - fsum(last_surprises * last_surprises) / games - self._foretold)
        return 1 - TRUST * max(self._foretold, 0)

    def _outcomes(self, batch: Batch) -> list[float]:
        margins = [each.margin for _, each in batch.episodes if each.margin is not None]
        credits = (min(max(each, -3), 3) for each in self._margins.standardised(margins))
        return self._payoffs.standardised(
            [
                payoff if margin is None else payoff + PARTIAL_CREDIT * next(credits)
                for _, (payoff, margin) in batch.episodes
            ]
        )

    def _begin_new_rows(self, features_a_choice: float) -> None:
        """Give new features random weights. Parts start at nought, so every option starts equal."""
        start, stop = self._rows_begun, len(self._vocabulary)
        if start < stop:
            is_part = [key[0] for key in islice(self._vocabulary.rows, start - FIXED_ROWS, None)]
            self._is_part[start:stop] = is_part
            noise = self._uniform(stop - start, FIRST_SPREAD / sqrt(features_a_choice or 1))
            self._weights[start:stop] = noise * ~self._is_part[start:stop, None]
            self._rows_begun = stop

    def _uniform(self, rows: int, spread: float) -> network.Floats:
        return (self._noise.random((rows, WIDTH), np.float32) * 2 - 1) * np.float32(spread)

    def _sharpened(self) -> network.Floats:
        weights: network.Floats = self._weights[: len(self._vocabulary)].copy()
        sharpness = TACTICAL_SHARPNESS if self._is_tactical else self._sharpness
        weights[self._is_part[: len(weights)]] *= np.float32(sharpness)
        return weights


def _scheduled(schedule: tuple[tuple[float, float], ...], progress: float) -> float:
    (start, end), (first, last) = schedule
    return first + (last - first) * min(max((progress - start) / (end - start), 0.0), 1.0)

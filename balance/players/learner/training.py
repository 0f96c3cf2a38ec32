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
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import floor, fsum, sqrt
from random import Random
from typing import Any

import numpy as np

from balance.kernels.vectors import WIDTH
from balance.players.learner import network
from balance.players.learner.features import MOST_ROWS, Cache, RangeFinder, Vocabulary
from balance.players.learner.network import FIXED_ROWS, Adam, Lesson, Pace
from balance.players.learner.policy import Policy
from balance.players.learner.practice import Batch, Pick, Practice
from balance.table.table import Rules

GAMES_BY_DEFAULT = 5_000
# In choices.
LEAST_BY_DEFAULT, MOST_BY_DEFAULT = 60_000, 500_000
LONGEST_SURVEY = 1_500
LEAST_BATCH, LARGEST_BATCH = 200, 2_048  # with any fewer, luck can lock a mix into one option

BATCHES, MINIBATCHES = 100, 8
MOST_HASTE = 8  # by which a short training lengthens its steps
TRACE = 0.98  # GAE's lambda. Any lower, and it misses what pays off only much later
PARTIAL_CREDIT = 0.1  # of a win, for each standard deviation in the standings
IDLE_CHARGE = 0.1  # in standard deviations of the payoff
FIRST_SPREAD, SECOND_SPREAD = 0.4, 0.2  # at the start: of the first layer's sums, and of a weight

# Schedules: each gives two points of training's progress, and the values at those.
RATE = (0.1, 1), (0.005, 0.0004)
ENTROPY = (0.2, 0.9), (0.5, 0.15)  # for a seat's whole game
BARRIER = (0, 0.9), (0.05, 0)
SHARPNESS = (0.6, 1), (1, 2.5)
AVERAGE_FROM = 0.8


def self_play(rules: Rules, choices: int, seed: int) -> Policy:
    rng, survey = Random(seed), RangeFinder()

    def at_random(_: Any, options: int) -> Pick:
        return floor(rng.random() * options), 0, 0

    size = min((choices or LEAST_BY_DEFAULT) // 10 + 1, LONGEST_SURVEY)
    surveyed = Practice(rules, survey, at_random, rng).play(size)
    trainer = _Trainer(survey.vocabulary(FIXED_ROWS), rng)
    practice = Practice(rules, trainer.vocabulary, trainer.pick, rng)
    spent, games = sum(surveyed.lengths), len(surveyed.lengths)
    while surveyed.picks and spent < (budget := choices or _usual_budget(spent / games)):
        size = min(max(budget // BATCHES, LEAST_BATCH), LARGEST_BATCH)
        batch = practice.play(size)
        spent, games = spent + sum(batch.lengths), games + len(batch.lengths)
        if batch.picks:
            haste = min(sqrt(max(BATCHES * size / budget, 1)), MOST_HASTE)
            trainer.learn(batch, spent / budget, size // MINIBATCHES, haste)
    return trainer.policy()


def _usual_budget(choices_a_game: float) -> int:
    return min(max(round(GAMES_BY_DEFAULT * choices_a_game), LEAST_BY_DEFAULT), MOST_BY_DEFAULT)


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
    def __init__(self, vocabulary: Vocabulary, rng: Random) -> None:
        self.vocabulary, self._random = vocabulary, rng.random
        self._noise = np.random.Generator(np.random.PCG64(rng.getrandbits(64)))
        self._weights, self._total, mean, square, gradient = np.zeros(
            (5, MOST_ROWS, WIDTH), np.float32
        )
        self._weights[:WIDTH] = self._uniform(WIDTH, SECOND_SPREAD)
        touched = np.zeros(MOST_ROWS, np.bool_), np.zeros(MOST_ROWS, np.int32)
        self._adam = Adam(mean, square, gradient, *touched)
        self._layers, self._room = network.scratch_space(), Cache(np.empty)
        self._is_part = np.zeros(MOST_ROWS, np.bool_)
        self._rows_begun, self._averaged, self._sharpness = FIXED_ROWS, 0, 1.0
        self._leads, self._payoffs = _Moments(), _Moments()

    def pick(self, choice: Any, options: int) -> Pick:
        chances, luck = self._room[options], self._random()
        return network.sample(self._weights, self._layers, choice, chances, self._sharpness, luck)

    def learn(self, batch: Batch, progress: float, minibatch: int, haste: float) -> None:
        lesson, choices = self._lesson(batch), len(batch.picks)
        self._begin_new_rows(batch.feature_bytes / lesson.rows.itemsize / choices)
        # The more choices a game has, the less each matters, and the more luck hides its effect.
        share = len(batch.episodes) / choices
        pace = Pace(
            _scheduled(RATE, progress) * sqrt(share) * haste,
            _scheduled(ENTROPY, progress) * share,
            _scheduled(BARRIER, progress) * share,
            self._sharpness,
            min(minibatch, choices),
        )
        room = np.empty((2, batch.widest))
        network.update(self._weights, self._layers, self._adam, lesson, pace, room)
        if progress >= AVERAGE_FROM:
            self._averaged += 1
            self._total[: len(self.vocabulary)] += self._sharpened()
        self._sharpness = _scheduled(SHARPNESS, progress)

    def policy(self) -> Policy:
        total = self._total[: len(self.vocabulary)]
        weights = total / np.float32(self._averaged) if self._averaged else self._sharpened()
        return Policy(replace(self.vocabulary, closed=True), weights.tobytes())

    def _lesson(self, batch: Batch) -> Lesson:
        taken, chances, values = zip(*batch.picks, strict=True)
        advantages = np.zeros(len(values))
        for episode, outcome in zip(batch.episodes, self._outcomes(batch), strict=True):
            advantage, following = 0.0, outcome
            for at in reversed(episode.choices):
                advantages[at] = advantage = following - values[at] + TRACE * advantage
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

    def _outcomes(self, batch: Batch) -> list[float]:
        leads = [each.lead for each in batch.episodes if each.lead is not None]
        credits = (min(max(each, -3), 3) for each in self._leads.standardised(leads))
        return self._payoffs.standardised(
            [
                payoff if lead is None else payoff + PARTIAL_CREDIT * next(credits)
                for _, payoff, lead in batch.episodes
            ]
        )

    def _begin_new_rows(self, features_a_choice: float) -> None:
        """Give new features random weights. Parts start at nought, so every option starts equal."""
        start, stop = self._rows_begun, len(self.vocabulary)
        if start < stop:
            is_part = [key[0] for key in list(self.vocabulary.rows)[start - FIXED_ROWS :]]
            self._is_part[start:stop] = is_part
            noise = self._uniform(stop - start, FIRST_SPREAD / sqrt(features_a_choice or 1))
            self._weights[start:stop] = noise * ~self._is_part[start:stop, None]
            self._rows_begun = stop

    def _uniform(self, rows: int, spread: float) -> network.Floats:
        return (self._noise.random((rows, WIDTH), np.float32) * 2 - 1) * np.float32(spread)

    def _sharpened(self) -> network.Floats:
        weights = self._weights[: len(self.vocabulary)].copy()
        weights[self._is_part[: len(weights)]] *= np.float32(self._sharpness)
        return weights


def _scheduled(schedule: tuple[tuple[float, float], ...], progress: float) -> float:
    (start, end), (first, last) = schedule
    return first + (last - first) * min(max((progress - start) / (end - start), 0.0), 1.0)

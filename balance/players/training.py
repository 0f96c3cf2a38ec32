"""Self-play by actor-critic policy gradient.

1. Random games show the usual range of each number.
2. All seats play a batch of games with the present policy.
3. A critic, linear in the same features, guesses each chooser's payoff. A choice's advantage is
   how much better things went than guessed (generalised advantage estimation, Schulman and
   others, 2016).
4. Both take an RMSProp step. The policy has an entropy bonus, which falls, as the step does.
5. The answer is the average of the later policies, which is steadier than the last.

Sums are made in a fixed order, and never by BLAS, so that any machine gives the same policy.
"""

import zlib
from array import array
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from balance.players.features import (
    MOST_FEATURES,
    MOST_PARTS,
    SIGHTINGS,
    Cache,
    Features,
    Menu,
    Reader,
    Situation,
    Survey,
    Vocabulary,
    hashable_situation,
    situation_of,
)
from balance.players.policy import FURTHEST, ODDS, UNIT, Policy, Scorer, running_odds
from balance.players.table import Option, Rules, Table, TooLong, View, choices_made, payoff

SURVEY = 1_500  # choices
BATCH = 600  # choices
LEAST_GAME = 4  # choices that a game counts as, however few it has
LAMBDA = 0.8
STEP = 0.6
CRITIC_STEP = 0.15
CRITIC_PASSES = 2
FIRST_ENTROPY, LAST_ENTROPY = 0.1, 0.02  # beside advantages whose deviation is 1
MEMORY = 0.95  # of the squared gradients
DAMPING = 4.0  # keeps the steps of a rare feature small
SEAT_GAIN = 0.3
SITUATION_GAIN = 2.0
AVERAGE_FROM = 0.6

Floats: TypeAlias = NDArray[np.float64]
_ODDS = np.array(ODDS)


def self_play(rules: Rules, choices: int, seed: int) -> Policy:
    rng = Random(seed)
    survey = Survey()
    surveyed = _Trainer(rules, survey, rng).play(min(choices, SURVEY))
    trainer = _Trainer(rules, Vocabulary(survey.usual_spans()), rng)
    spent = surveyed.cost
    while spent < choices and surveyed.menus:
        batch = trainer.play(min(BATCH, choices - spent))
        if batch.menus:
            trainer.learn(batch, spent / choices)
        spent += batch.cost
    return trainer.policy()


@dataclass(slots=True)
class _Batch:
    """The real choices of some games, in order."""

    cost: int = 0
    features: list[Features] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)  # of every option of every menu
    taken: list[int] = field(default_factory=list)  # places in `scores`
    careers: list[tuple[list[int], float]] = field(default_factory=list)  # choices, and payoff


class _Trainee:
    """Plays as the learner does, and writes down what it did."""

    def __init__(self, trainer: "_Trainer", seat: int) -> None:
        self._trainer, self._reader = trainer, Reader(trainer.vocabulary, seat)
        self.career: list[int] = []

    def choose(self, options: Sequence[Option], view: View) -> Option:
        trainer, batch = self._trainer, self._trainer.batch
        situation = situation_of(options, view)
        try:
            own_feature = trainer.own_feature(situation)
        except TypeError:
            situation = hashable_situation(options, view)
            own_feature = trainer.own_feature(situation)
        features, menu = self._reader.features(situation), trainer.menus[situation[0]]
        if not menu.columns:
            return options[0]
        features.append(own_feature)
        scores = trainer.scorer.scores(features, menu)
        odds = running_odds(scores)
        taken = bisect(odds, trainer.rng.random() * odds[-1])
        self.career.append(len(batch.menus))
        batch.features.append(b"".join(features))
        batch.menus.append(menu)
        batch.taken.append(len(batch.scores) + taken)
        batch.scores += scores
        return options[menu.places[taken]]


class _Weights:
    """A row for each feature, moved by RMSProp."""

    def __init__(self, columns: int) -> None:
        self.values = np.zeros((MOST_FEATURES, columns))
        self._squares = np.zeros_like(self.values)

    def climb(self, rows: NDArray[Any], gradient: Floats, steps: Floats, damping: float) -> None:
        cells = rows, slice(gradient.shape[1])
        squares = self._squares[cells] = MEMORY * self._squares[cells] + gradient * gradient
        self.values[cells] += steps[:, None] * gradient / np.sqrt(squares + damping)


class _Trainer:
    def __init__(self, rules: Rules, vocabulary: Vocabulary, rng: Random) -> None:
        self._rules, self.vocabulary, self.rng = rules, vocabulary, rng
        self._trainees = [_Trainee(self, seat) for seat in range(1, rules.seats + 1)]
        self._actor, self._critic = _Weights(MOST_PARTS), _Weights(1)
        self._gains = np.full(MOST_FEATURES, SITUATION_GAIN)
        self._gains_known = 0
        self._total, self._averaged = np.zeros_like(self._actor.values), 0
        self._variance = 0.0
        self._sightings: dict[Situation, int] = {}
        self._rounded = np.zeros((MOST_FEATURES, MOST_PARTS), np.int32)
        self.menus = Cache(self._menu)
        self.batch = _Batch()
        self._refresh_scorer()

    def own_feature(self, situation: Situation) -> Features:
        if (number := self.vocabulary.situations.get(situation)) is not None:
            return array("i", [number]).tobytes()
        sightings = self._sightings[situation] = self._sightings.get(situation, 0) + 1
        if sightings == SIGHTINGS:
            self.vocabulary.admit(situation)
        return b""

    def play(self, choices: int) -> _Batch:
        batch = self.batch = _Batch()
        while batch.cost < choices:
            table = Table(self._trainees, self.rng)
            try:
                winners = self._rules.winners(table)
            except TooLong:
                winners = ()
            batch.cost += max(choices_made(table), LEAST_GAME)
            for seat, trainee in enumerate(self._trainees, 1):
                batch.careers.append((trainee.career, payoff(winners, seat, self._rules.seats)))
                trainee.career = []
        return batch

    def learn(self, batch: _Batch, progress: float) -> None:
        rows, present = _presence(batch.features)
        by_feature = present.T
        fresh = list(self.vocabulary.features.items())[self._gains_known :]
        for (seat, _), number in fresh:  # type: ignore[misc]
            self._gains[number] = SEAT_GAIN if seat else 1  # type: ignore[has-type]
        self._gains_known += len(fresh)
        gains = self._gains[rows]
        # Many features that move together must each move less.
        steps = gains / np.sqrt((present @ gains).mean() + 1) * (1 - 0.9 * progress)

        advantages = None
        for _ in range(CRITIC_PASSES):
            guesses = _logistic(present @ self._critic.values[rows, 0])
            surprises = _surprises(batch, guesses)
            advantages = surprises if advantages is None else advantages
            self._critic.climb(rows, by_feature @ surprises[:, None], CRITIC_STEP * steps * 4, 0.3)
        assert advantages is not None
        advantages = advantages - advantages.mean()
        variance = (advantages * advantages).mean()
        self._variance = 0.9 * (self._variance or variance) + 0.1 * variance
        advantages /= np.sqrt(self._variance + 1e-4)

        entropy = FIRST_ENTROPY + (LAST_ENTROPY - FIRST_ENTROPY) * min(1, progress / AVERAGE_FROM)
        parts = len(self.vocabulary.parts)
        gradient = by_feature @ _gradient_by_part(batch, advantages, entropy, parts)
        self._actor.climb(rows, gradient, STEP * steps, DAMPING)
        self._rounded[rows, :parts] = np.rint(UNIT * self._actor.values[rows, :parts])
        self._refresh_scorer()
        if progress >= AVERAGE_FROM:
            used = slice(len(self.vocabulary)), slice(parts)
            self._total[used] += self._actor.values[used]
            self._averaged += 1

    def policy(self) -> Policy:
        used = slice(len(self.vocabulary)), slice(len(self.vocabulary.parts))
        weights = self._total[used] / self._averaged if self._averaged else self._actor.values[used]
        rounded = np.rint(UNIT * weights).astype(np.int32)
        return Policy(replace(self.vocabulary, closed=True), zlib.compress(rounded.tobytes(), 1))

    def _menu(self, options: tuple[Option, ...]) -> Menu:
        known = len(self.vocabulary.parts)
        menu = self.vocabulary.menu(options)
        if len(self.vocabulary.parts) > known:
            self._refresh_scorer()
        return menu

    def _refresh_scorer(self) -> None:
        parts = len(self.vocabulary.parts)
        weights = self._rounded[:, :parts]
        self.scorer = Scorer(lambda feature: weights[feature].tobytes(), parts)


def _presence(features: list[Features]) -> tuple[NDArray[Any], csr_array]:
    """The features that came up, and a matrix of which choice had which of those."""
    numbers = np.frombuffer(b"".join(features), np.int32)
    came_up = np.bincount(numbers, minlength=1) > 0
    columns = (np.cumsum(came_up) - 1)[numbers]
    starts = np.cumsum([0, *map(len, features)]) // 4
    rows = np.flatnonzero(came_up)
    return rows, csr_array((np.ones(len(numbers)), columns, starts), (len(features), len(rows)))


def _logistic(logits: Floats) -> Floats:
    odds = _ODDS[np.minimum(np.abs(logits) * UNIT, FURTHEST).astype(np.intp)]
    return np.asarray(np.where(logits > 0, 1, odds) / (1 + odds))


def _surprises(batch: _Batch, guesses: Floats) -> Floats:
    """Each choice's λ-return, along its own seat's choices, less the critic's guess."""
    guessed, returns = guesses.tolist(), [0.0] * len(guesses)
    for career, later in batch.careers:
        for choice in reversed(career):
            returns[choice] = later
            later = LAMBDA * later + (1 - LAMBDA) * guessed[choice]
    return np.asarray(returns - guesses)


def _gradient_by_part(batch: _Batch, advantages: Floats, entropy: float, parts: int) -> Floats:
    """How each choice's advantage and entropy bonus would rise with the score of each part."""
    choices = len(batch.menus)
    sizes = np.array([len(menu.places) for menu in batch.menus])
    choice = np.repeat(np.arange(choices), sizes)  # of each option
    scores = np.array(batch.scores)
    behind = np.maximum.reduceat(scores, np.cumsum(sizes) - sizes)[choice] - scores
    odds = _ODDS[np.minimum(behind, FURTHEST)]
    chances = odds / np.bincount(choice, odds)[choice]
    rarity = (behind - np.bincount(choice, chances * behind)[choice]) / UNIT
    by_option = chances * (entropy * rarity - advantages[choice])
    by_option[batch.taken] += advantages

    widths = np.array([len(menu.columns) for menu in batch.menus])[choice]
    part = np.frombuffer(b"".join([menu.parts for menu in batch.menus]), np.int32)
    cells = np.repeat(choice * parts, widths) + part
    gradient = np.bincount(cells, np.repeat(by_option, widths), choices * parts)
    by_part = gradient.astype(np.float64).reshape(choices, parts)
    by_part[:, 0] = 0
    return by_part

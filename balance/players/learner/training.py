"""Self-play by natural actor-critic.

1. Random games show the usual range of each number.
2. All seats play a batch of games with the present policy.
3. A critic, linear in the same features, guesses each chooser's payoff. A choice's advantage is
   how much better things went than that. The standings add a little, for games that are seldom won.
4. The policy takes a step towards the choices with an advantage. The steps shrink. The next batch
   is played a step further on (optimistic gradients), or rock-paper-scissors would spiral out.
5. Late on, the scores are scaled up, so that near ties are settled. Play goes on, and brings back
   any mix that is really needed.
6. The answer is the average of the last policies, which is steadier than any one of them.
"""

import zlib
from array import array
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from random import Random
from statistics import fmean, pstdev

import numpy as np

from balance.players.learner.features import (
    MOST_FEATURES,
    MOST_PARTS,
    Cache,
    Features,
    Menu,
    RangeFinder,
    Reader,
    Situation,
    Vocabulary,
    hashable_situation,
    situation_of,
)
from balance.players.learner.gradients import Experience, Floats, Lesson
from balance.players.learner.policy import UNIT, Policy, Scorer, running_odds
from balance.table.table import (
    Option,
    Payoffs,
    Rules,
    SeatView,
    Table,
    TooLong,
    choices_made,
    standings_of,
)

# In choices.
LONGEST_SURVEY = 1_500
LEAST_BATCH, LARGEST_BATCH = 200, 4_000
LEAST_GAME = 4  # however few it has

BATCHES = 66
SIGHTINGS = 3  # of a situation, before it has weights of its own
CRITIC_STEP = 0.7
PARTIAL_CREDIT = 0.05  # of a win, for each standard deviation in the standings
HEAVIEST = 100  # a weight, so that no score outgrows its 32 bits

# A ridge is the evidence, in choices, at which a weight takes about half of its full step.
POLICY_RIDGE, CRITIC_RIDGE = 60.0, 30.0
ONE_SEAT_RIDGE = 10.0  # times that, since seats are mostly alike
SITUATION_RIDGE = 1 / 12  # times that, since it must outweigh many features

# Schedules: each gives two points of training's progress, and the values at those.
STEP = (0, 1), (1.7, 0.35)
ENTROPY = (0, 0.75), (0.15, 0.05)  # for a seat's whole game
BARRIER = (0, 0.9), (0.08, 0)
SHARPNESS = (0.6, 1), (1, 2.5)
AVERAGE_FROM = 0.72


def self_play(rules: Rules, choices: int, seed: int) -> Policy:
    rng, survey = Random(seed), RangeFinder()
    surveyed = _Trainer(rules, survey, rng).play(min(choices // 10 + 1, LONGEST_SURVEY))
    trainer = _Trainer(rules, survey.vocabulary(), rng)
    size = min(max(choices // BATCHES, LEAST_BATCH), LARGEST_BATCH)
    spent = surveyed.cost
    while spent < choices and surveyed.menus:
        batch = trainer.play(size)
        if batch.menus:
            trainer.learn(batch, spent / choices)
        spent += batch.cost
    return trainer.policy()


class _Trainee:
    """Plays as the learner does, and writes down what it did."""

    def __init__(self, trainer: "_Trainer", seat: int) -> None:
        self._trainer, self._reader = trainer, Reader(trainer.vocabulary, seat)
        self.choices: list[int] = []  # of this game, as places in the batch

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        trainer, batch = self._trainer, self._trainer.batch
        situation = situation_of(options, view)
        try:
            features = self._reader.features(situation)
        except TypeError:
            situation = hashable_situation(options, view)
            features = self._reader.features(situation)
        menu = trainer.menus[situation[0]]
        if not menu.columns:
            return options[0]
        features.append(trainer.own_feature(situation))
        scores = trainer.scorer.scores(features, menu)
        odds = running_odds(scores)
        taken = bisect(odds, trainer.rng.random() * odds[-1])
        self.choices.append(len(batch.menus))
        batch.features.append(b"".join(features))
        batch.menus.append(menu)
        batch.taken.append(len(batch.scores) + taken)
        batch.scores += scores
        return options[menu.places[taken]]


class _Trainer:
    def __init__(self, rules: Rules, vocabulary: Vocabulary, rng: Random) -> None:
        self._rules, self.vocabulary, self.rng = rules, vocabulary, rng
        self._trainees = [_Trainee(self, seat) for seat in range(1, rules.seats + 1)]
        self._critic, self._actor = np.zeros(MOST_FEATURES), np.zeros((MOST_FEATURES, MOST_PARTS))
        self._played = np.zeros(self._actor.shape, np.int32)  # the actor, sharpened and rounded
        self._total, self._averaged = np.zeros(self._actor.shape), 0
        self._ridges, self._ridges_known = np.full(MOST_FEATURES, SITUATION_RIDGE), 0
        self._variance, self._payoffs = 0.0, Payoffs(rules.seats)
        self._sightings: dict[Situation, int] = {}
        self._make_menu, self.menus = vocabulary.menu_maker(), Cache(self._menu)
        self.batch = Experience()
        self._refresh_scorer()

    def own_feature(self, situation: Situation) -> Features:
        if (number := self.vocabulary.situations.get(situation)) is not None:
            return array("i", [number]).tobytes()
        sightings = self._sightings[situation] = self._sightings.get(situation, 0) + 1
        if sightings == SIGHTINGS:
            self.vocabulary.admit(situation)
        return b""

    def play(self, choices: int) -> Experience:
        batch = self.batch = Experience()
        leads: dict[int, float] = {}  # by the place of a payoff
        while batch.cost < choices:
            table = Table(self._trainees, self.rng)
            try:
                winners = self._rules.winners(table)
            except TooLong:
                winners = ()
            batch.cost += max(choices_made(table), LEAST_GAME)
            for seat, trainee in enumerate(self._trainees, 1):
                if trainee.choices:
                    if (lead := self._lead(table, seat)) is not None:
                        leads[len(batch.payoffs)] = lead
                    batch.payoffs.append((trainee.choices, self._payoffs.of(winners, seat)))
                    trainee.choices = []
        if len(set(leads.values())) > 1:
            mean, spread = fmean(leads.values()), pstdev(leads.values())
            for at, lead in leads.items():
                own, payoff = batch.payoffs[at]
                credit = PARTIAL_CREDIT * min(max((lead - mean) / spread, -3), 3)
                batch.payoffs[at] = own, payoff + credit
        return batch

    def _lead(self, table: Table, seat: int) -> float | None:
        """In the last standings: a seat's lead over its best rival, or else its team's score."""
        scores = each[-1].scores if (each := standings_of(table)) else {}
        if not self._payoffs.has_rivals:
            return sum(scores.values()) if scores else None
        others = [score for other, score in scores.items() if other != seat]
        return scores[seat] - max(others) if others and seat in scores else None

    def learn(self, batch: Experience, progress: float) -> None:
        lesson = Lesson(batch)
        rows, parts = lesson.rows, len(self.vocabulary.parts)
        ridges = self._all_ridges()[rows]
        advantages, change = lesson.for_critic(self._critic[rows], CRITIC_RIDGE * ridges)
        self._critic[rows] += CRITIC_STEP * change

        # The more choices a game has, the less each matters: bonuses must shrink, and steps grow.
        share = len(batch.payoffs) / len(batch.menus)
        change = lesson.for_policy(
            self._standardised(advantages),
            POLICY_RIDGE * ridges,
            parts,
            entropy=_scheduled(ENTROPY, progress) * share,
            barrier=_scheduled(BARRIER, progress) * sqrt(share),
        )
        change *= _scheduled(STEP, progress) / (1 + 2 * share * share)
        self._actor[rows, :parts] = (self._actor[rows, :parts] + change).clip(-HEAVIEST, HEAVIEST)

        used, scale = self._used(), UNIT * _scheduled(SHARPNESS, progress)
        self._played[used] = np.rint(scale * self._actor[used])
        if progress >= AVERAGE_FROM:
            self._total[used] += self._played[used]
            self._averaged += 1
        self._played[rows, :parts] += np.rint(scale * change).astype(np.int32)
        self._refresh_scorer()

    def policy(self) -> Policy:
        used = self._used()
        weights = self._total[used] / self._averaged if self._averaged else self._played[used]
        rounded = np.rint(weights).astype(np.int32)
        return Policy(replace(self.vocabulary, closed=True), zlib.compress(rounded.tobytes(), 1))

    def _used(self) -> tuple[slice, slice]:
        return slice(len(self.vocabulary)), slice(len(self.vocabulary.parts))

    def _all_ridges(self) -> Floats:
        features = list(self.vocabulary.features.items())
        for (seat, _), number in features[self._ridges_known :]:
            self._ridges[number] = ONE_SEAT_RIDGE if seat else 1
        self._ridges_known = len(features)
        return self._ridges

    def _standardised(self, advantages: Floats) -> Floats:
        """Scale advantages, so that a game that is seldom won teaches as much by each win."""
        advantages = advantages - advantages.mean()
        variance = (advantages * advantages).mean()
        self._variance = 0.8 * (self._variance or variance) + 0.2 * variance
        return np.asarray(advantages / sqrt(self._variance + 1e-4))

    def _menu(self, options: tuple[Option, ...]) -> Menu:
        known = len(self.vocabulary.parts)
        menu = self._make_menu(options)
        if len(self.vocabulary.parts) > known:
            self._refresh_scorer()
        return menu

    def _refresh_scorer(self) -> None:
        parts = len(self.vocabulary.parts)
        weights = self._played[:, :parts]
        self.scorer = Scorer(lambda feature: weights[feature].tobytes(), parts)


def _scheduled(schedule: tuple[tuple[float, float], ...], progress: float) -> float:
    (start, end), (first, last) = schedule
    return first + (last - first) * min(max((progress - start) / (end - start), 0), 1)

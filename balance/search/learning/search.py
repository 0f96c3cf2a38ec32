"""The learning search: which design to try next, and how long to play it.

1. The first trials move every setting a little, or in a large sheet only the suspects.
2. After that most come from the model. The rest ignore it, since choices, thresholds and cliffs
   can hide from it.
3. A trial plays on for as long as it might be the cheapest design that can be confirmed.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import median_low, mode
from typing import Any

from balance.model.game import Workload
from balance.search.leaderboard import Leaderboard, rank
from balance.search.learning.model import Model
from balance.search.learning.proposals import Proposer
from balance.search.learning.responses import Response
from balance.search.learning.suspects import suspects
from balance.search.learning.terms import UNITS_ACROSS
from balance.search.racing import HOPELESS, Observation, Trial, stage_sizes
from balance.space.knobs import FixKind, Point
from balance.space.moves import home, moved, nudged
from balance.space.space import Space

FEWEST_OPENINGS, MOST_OPENINGS = 4, 20
TRIALS_TO_A_REFIT = 16  # the model is fitted again when it lacks one in this many
CENTRE_TRIALS = 15
TRIALS_FOR_SUSPECTS, SHARE_FOR_SUSPECTS = 60, 0.5  # all of the first, and so many of the rest
EXPLORING, EXPLORING_ONCE_FIXED = 0.25, 0.1  # shares of the trials
MOST_CAUTION = 0.5
# Chances that a design could be confirmed.
WORTH_MORE_GAMES, LIKELY, SURE = 0.08, 0.8, 0.95
FEWEST_TELLING_GAMES = 100
LONGER_STAGES = (3, 9)  # times a trial's usual last stage


class LearningSearch:
    """Proposes and judges trials by a model that depends only on the seed and the leaderboard."""

    def __init__(
        self,
        space: Space[Any],
        responses: Sequence[Response],
        leaderboard: Leaderboard,
        workload: Workload,
        seed: int,
    ) -> None:
        self._space, self._responses, self._leaderboard = space, responses, leaderboard
        self._workload, self._seed = workload, seed
        self._earlier = [each for each in leaderboard.lessons.trials if each.observed.estimates]
        self._openings = min(max(len(space.knobs), FEWEST_OPENINGS), MOST_OPENINGS)
        self._proposer, self._excluded = Proposer(space.knobs, space.tables.budget), 0
        self._model: Model | None = None
        self._fitted_to = 0
        self._chances: list[float] = []  # by trial
        *early, self._usual_games = stage_sizes(workload)
        self.stages = [games for games in early if games >= FEWEST_TELLING_GAMES] or early[-1:]
        self.stages += [times * self._usual_games for times in (1, *LONGER_STAGES)]

    def propose(self, kind: FixKind, rng: Random) -> Point | None:
        """The next design to try. None asks for the cheapest untried one."""
        kind = self._narrowed(kind, rng)
        if self._seen <= self._openings:
            return self._scattered(home(self._space.knobs), kind, 1, rng)
        exploring = EXPLORING_ONCE_FIXED if self.best(kind) else EXPLORING
        if rng.random() >= exploring and (point := self.from_the_model(kind, rng)):
            return point
        return self._explored(kind, rng)

    def from_the_model(self, kind: FixKind, rng: Random) -> Point | None:
        model, best, trials = self._current(), self.best(kind), self._leaderboard.trials
        if model is None or not model.fitted:
            return None
        self._proposer.exclude([each.point for each in trials[self._excluded :]])
        self._excluded = len(trials)
        starts = [model.centre, home(self._space.knobs), best.point if best else model.centre]
        starts = [each for each in starts if not self._space.overspends(each)] or starts
        # Until something is likely to hold, some trials aim well inside the bands.
        caution = 0 if best or rng.random() < 0.5 else MOST_CAUTION * rng.random()
        to_beat = best.point if best else None
        return self._proposer.propose(model, kind, rng.choice(starts), to_beat, caution, rng)

    def best(self, kind: FixKind) -> Trial | None:
        """The design to beat. One on a band's edge never is, since it cannot be confirmed."""
        self._current()
        pairs = zip(self._leaderboard.trials, self._chances, strict=False)
        likely = (each for each, chance in pairs if chance >= LIKELY and kind.admits(each.point))
        return min(likely, key=lambda each: self._rank(kind, each.point, each.cost), default=None)

    def plays_on(self, point: Point, cost: float, observed: Observation) -> bool:
        if not observed.games:
            return True
        model, trials = self._current(), self._leaderboard.trials
        chance = model.chances([point], [observed])[0] if model else float(not observed.miss)
        if observed.games < self._usual_games:
            # Until something is likely to hold, precise figures teach most near the bands.
            is_near = not observed.miss or self._leaderboard.would_lead(point, cost, observed.miss)
            return bool(chance > HOPELESS) or (
                is_near and not self.best(self._leaderboard.kinds[0])
            )
        spent = sum(each.observed.games for each in trials)
        if not model or spent > 2 * len(trials) * self._usual_games:
            return False
        return bool(WORTH_MORE_GAMES < chance < SURE) and any(
            not best or self._rank(kind, point, cost) < self._rank(kind, best.point, best.cost)
            for kind in self._leaderboard.kinds
            if kind.admits(point)
            for best in [self.best(kind)]
        )

    def judged_trials(self) -> list[Trial]:
        trials = self._leaderboard.trials
        if self._seen <= self._openings:
            return trials
        self._fit(self._seen)
        return [replace(each, chance=at) for each, at in zip(trials, self._chances, strict=True)]

    @property
    def _seen(self) -> int:
        return len(self._earlier) + len(self._leaderboard.trials)

    def _narrowed(self, kind: FixKind, rng: Random) -> FixKind:
        """The suspects of the first design and the nearest, with all else left as it starts."""
        if len(self._space.knobs) <= MOST_OPENINGS:  # the openings can tell so few apart
            return kind
        board, start = self._leaderboard, kind.nearest(home(self._space.knobs))
        observed = [each.observed for each in (*board.trials[:1], *board.leaders(kind)[:1])]
        knobs = suspects(self._space, self._responses, observed)
        if not knobs.intersection(kind.free) or (
            self._seen > TRIALS_FOR_SUSPECTS and rng.random() > SHARE_FOR_SUSPECTS
        ):
            return kind
        return kind.holding(start, set(range(len(start))) - knobs)

    def _rank(self, kind: FixKind, point: Point, cost: float) -> Any:
        return rank(kind, self._space.knobs, point, cost, 0)

    def _current(self) -> Model | None:
        """Fitted at fixed numbers of trials, so that a resumed search has the same one."""
        trials, due = self._leaderboard.trials, self._openings + 1
        if self._seen < due:
            return None
        while (later := due + max(1, due // TRIALS_TO_A_REFIT)) <= self._seen:
            due = later
        if due != self._fitted_to:
            self._fit(due)
        self._judge(trials[len(self._chances) :])
        return self._model

    def _fit(self, count: int) -> None:
        trials, knobs = [*self._earlier, *self._leaderboard.trials][:count], self._space.knobs
        # The search gathers where the answer is, and a median ignores its excursions.
        recent = zip(*(each.point for each in trials[-CENTRE_TRIALS:]), strict=True)
        centre = tuple(
            (median_low if knob.ordered else mode)(indices)
            for knob, indices in zip(knobs, recent, strict=True)
        )
        most = self._workload.most_games
        self._model = Model(knobs, self._responses, trials, centre, most, self._seed)
        self._fitted_to, self._chances = count, []
        self._judge(trials[len(self._earlier) :])

    def _judge(self, trials: Sequence[Trial]) -> None:
        assert self._model
        possible = [each for each in trials if not each.observed.miss]
        points, observed = [each.point for each in possible], [each.observed for each in possible]
        chances = iter(self._model.chances(points, observed).tolist() if possible else ())
        targets = [each.target for each in self._responses]
        for trial in trials:
            if trial.observed.miss:
                self._chances.append(0)
            else:
                self._chances.append(max(next(chances), float(trial.observed.meets(targets))))

    def _explored(self, kind: FixKind, rng: Random) -> Point | None:
        best, leaders, knobs = self.best(kind), self._leaderboard.leaders(kind), self._space.knobs
        leaders = [each for each in leaders if not each.observed.error]
        around = best or (rng.choice(leaders) if leaders else None)
        point, way = kind.nearest(around.point if around else home(knobs)), rng.random()
        if way < 0.15:
            return None
        if way < (0.35 if best else 0.75):
            return self._scattered(point, kind, UNITS_ACROSS ** rng.random(), rng)
        away = [which for which in kind.free if point[which] != knobs[which].home]
        nudges = rng.choice((1, 1, 2, 3))
        if away and rng.random() < 0.6:  # one knob heads home, to pay for the others
            which = rng.choice(away)
            start, gap = knobs[which].home, point[which] - knobs[which].home
            kept = int(gap * rng.random() ** 0.5) if knobs[which].ordered else 0
            point, nudges = kind.nearest(moved(point, which, start + kept)), nudges - 1
        for _ in range(nudges if kind.free else 0):
            point = nudged(point, knobs, kind, rng)
        return point

    def _scattered(self, point: Point, kind: FixKind, reach: float, rng: Random) -> Point:
        """Every number moves by about `reach` eighths of its range, and choices change too."""
        indices = []
        for knob, index, allowed in zip(self._space.knobs, point, kind.allowed, strict=True):
            if knob.ordered:
                spread = max(1, len(allowed) / UNITS_ACROSS) * reach * rng.uniform(0.5, 1.5)
                last = len(allowed) - 1
                # Reflected at the ends of the range, so that those get no more than their share.
                index = index - allowed[0] + math.floor(rng.uniform(-spread, spread) + 0.5)
                index = allowed[last - abs(index % (2 * last) - last)] if last else allowed[0]
            elif rng.random() < 0.5 * reach:
                index = rng.choice(allowed)
            indices.append(index)
        return kind.nearest(tuple(indices))

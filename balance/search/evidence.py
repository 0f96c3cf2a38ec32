"""All that a run has measured, by design, so that no part of its report contradicts another.

A design has at most one final in a run, which any later question continues. Finalist j may err
with a chance of 5% ÷ (j × (j + 1)), so all of them together err with a chance of at most 5%.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.base.errors import TimeUp
from balance.model.game import Game
from balance.search.problem import Problem
from balance.search.racing import RACING_ALPHA, Observation
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import GROWTH, SequentialTest
from balance.simulation.measurement import FEWEST_GAMES_FOR_A_MEAN, Measurement, measure
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.streams import Purpose, Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target, Verdict

CONTRADICTED = "other games of this design missed the band"
CUT_SHORT = "the timeout came before it was confirmed"


@dataclass
class FreshGames:
    """Hands out games that nothing has seen, and keeps what they showed."""

    seed: int
    growth: float = GROWTH  # from one look of a final to the next
    _used: int = 0
    _finalists: int = 0
    _finals: dict[Any, SequentialTest] = field(default_factory=dict)
    _surveys: dict[Any, Measurement] = field(default_factory=dict)
    _missed: dict[Any, set[str]] = field(default_factory=dict)
    _missed_in_a_race: dict[Any, set[str]] = field(default_factory=dict)

    @property
    def stream(self) -> Stream:
        return Stream(self.seed, Purpose.CONFIRMATION)

    def take(self, games: int) -> range:
        self._used += games
        return range(self._used - games, self._used)

    def for_a_condition(self, judge: Game[Any]) -> "FreshGames":
        """A copy for one condition, whose finalists share that condition's part of the 5%."""
        surveys = {at: measure(judge, at, each.tally) for at, each in self._surveys.items()}
        return FreshGames(self.seed, self.growth, self._used, self._finalists, _surveys=surveys)

    def catch_up_with(self, copy: "FreshGames") -> None:
        self._used, self._finalists = (
            max(self._used, copy._used),
            max(self._finalists, copy._finalists),
        )

    def adopt(self, final: Measurement) -> None:
        """Keep the joined finals of the conditions as the design's own, which is over."""
        self._finals[final.design] = SequentialTest(
            final.design, self.stream, 0, 0, (), final.enough, (), final.tally, final
        )

    def survey(self, simulator: Simulator, design: Any, task: str) -> Measurement:
        """One simulation, or as much of it as the deadline allows. A final would start from it."""
        games, tally = self.take(simulator.game.workload(design).default_games), Tally()
        try:
            for batch in simulator.each_batch(
                simulator.game.play, design, self.stream, games, task
            ):
                tally += batch
        except TimeUp:
            if not tally.games:
                raise
        self._surveys[design] = measure(simulator.game, design, tally)
        return self._surveys[design]

    def looks(self, problem: Problem, design: Any) -> Iterator[Measurement]:
        """The design's final, from its latest look on. The caller stops when it has seen enough.

        It raises SetAsideError if the design proves unplayable.
        """
        with problem.playing(design):
            final = self._finals.get(design) or self._new_final(problem, design)
            task = f"Confirming finalist {list(self._finals).index(design) + 1}"
            if final.latest:
                yield self._doubted(final.latest)
            while final.next_size:
                look = final.look(problem.simulator, task)
                missed = _missed(problem, design, look.estimates, look.games)
                self._missed.setdefault(design, set()).update(missed)
                yield self._doubted(look)

    def note(self, problem: Problem, design: Any, observed: Observation) -> None:
        """Remember the targets that a design missed in a race with a full set of policies."""
        missed = _missed(problem, design, observed.estimates, observed.games)
        self._missed.setdefault(design, set()).update(missed)
        self._missed_in_a_race.setdefault(design, set()).update(missed)

    def note_trial(self, problem: Problem, design: Any, observed: Observation) -> None:
        """Remember the targets that a trial missed, unless too few policies played it."""
        if not problem.has_few_policies(design):
            self.note(problem, design, observed)

    def rules_out(self, design: Any, targets: Sequence[Target]) -> bool:
        return any(each.metric in self._missed.get(design, ()) for each in targets)

    def disproves(self, problem: Problem, design: Any) -> bool:
        """Whether it misses a target at 99.9%, which is more than a look of a final asks."""
        missed = self._missed_in_a_race.get(design, set())
        if strict := self.strict_measurement(problem, design):
            missed = missed | _missed(problem, design, strict.estimates, strict.games)
        return any(each.metric in missed for each in problem.targets)

    def strict_measurement(self, problem: Problem, design: Any) -> Measurement | None:
        """A design's measurement, with the intervals of a race."""
        known = self.measurement(design)
        return known and measure(problem.simulator.game, design, known.tally, RACING_ALPHA)

    def latest_look(self, design: Any) -> Measurement | None:
        final = self._finals.get(design)
        return self._doubted(final.latest) if final and final.latest else None

    def measurement(self, design: Any) -> Measurement | None:
        """The one measurement of a design that a report shows."""
        survey = self._surveys.get(design)
        return self.latest_look(design) or (survey and self._doubted(survey))

    def _new_final(self, problem: Problem, design: Any) -> SequentialTest:
        self._finalists += 1
        number, game = self._finalists, problem.simulator.game
        alpha = ALPHA / (number * (number + 1))
        final = SequentialTest.of(
            game, design, problem.targets, self.stream, alpha, self._used, self.growth
        )
        if survey := self._surveys.get(design):
            games = game.workload(design).default_games
            sizes = [games, *(size for size in final.sizes if size > games)]
            final = replace(final, sizes=sizes, tally=survey.tally)
        self.take(final.sizes[-1])
        self._finals[design] = final
        return final

    def _doubted(self, measurement: Measurement) -> Measurement:
        missed = sorted(self._missed.get(measurement.design, ()))
        doubts = {**dict.fromkeys(missed, CONTRADICTED), **measurement.doubts}
        return replace(measurement, doubts=doubts)


def _missed(
    problem: Problem, design: Any, estimates: Mapping[str, Estimate], games: int
) -> set[str]:
    """The metrics that miss their bands, but for means that rare games could yet bring inside."""
    missed = [
        each
        for each in problem.targets
        if each.metric in estimates and each.verdict(estimates[each.metric]) is Verdict.MISSED
    ]
    is_short = missed and 0 < games < FEWEST_GAMES_FOR_A_MEAN
    tails = (
        {each.name: each.tail for each in problem.simulator.game.metrics(design)}
        if is_short
        else {}
    )
    return {
        each.metric
        for each in missed
        if not (tail := tails.get(each.metric))
        or not (tail.signed or estimates[each.metric].value < each.bottom)
    }


def unconfirmed(measurement: Measurement) -> Measurement:
    """When time ran out before a final, only an exact figure may be called met."""
    measured = [name for name, each in measurement.estimates.items() if each.fraction is None]
    return replace(measurement, doubts={**dict.fromkeys(measured, CUT_SHORT), **measurement.doubts})

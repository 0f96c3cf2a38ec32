"""Scouting: the search for the strongest ways to play a design, which then teach its learners.

1. Two networks are trained, and the better goes on. A third also reads the log, which is
   slow, so it goes on only if it is far better or the rules give no view.
2. Plans evolve from that network's habits.
3. The plans and the designer's strategies race against the network, which also practises against
   the best of them. Any that it cannot beat, and that no other beats, is a teacher. If there is
   none, in a long game the network teaches.

A scouting is shared by all the streams of a seed.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from balance.players.duels import Duel, Referee
from balance.players.learner.policy import MOST_BY_DEFAULT, Network, Policy
from balance.players.plans.habits import Habits
from balance.players.plans.plan import Plan
from balance.players.simple import RandomPlayer
from balance.players.steps import Bench, Settings, Step
from balance.table.log import Seen
from balance.table.table import Option, Player, Rules, SeatView

if TYPE_CHECKING:
    from balance.players.plans.evolution import Evidence, Population

# The choices that each part plays, as shares of one training.
FOR_A_SCOUT, FOR_PLANS, FOR_A_RESPONSE, FOR_A_DUEL, FOR_WATCHING = 0.8, 8, 0.08, 0.08, 0.02
LEAST_DUEL, MOST_TO_TRY_THE_LOG = 2_000, 50_000  # choices
LONG_TRAINING = 250_000  # choices, after which a scout is worth copying, to save time
WORTH_THE_LOG = 0.25  # a lead, as a share of what a seat usually wins
GAMES_A_NAME = 380  # that plans need, if their choices allow
FEWEST_NAMES = 3  # in the main kind of choice, for a plan to be worth finding
GENERATIONS, FEWEST_GENERATIONS = 36, 2
TRAINING_A_GENERATION = 2_500  # choices, where there are too few for all
HALVES = 2  # of a generation, which are played side by side
CONTENDERS, CHOICES_TO_SEE_VIEWS = 3, 200


class Findings(NamedTuple):
    reads_log: bool
    teachers: Sequence[Policy]  # the best first
    plan: Plan | None  # the strongest


@dataclass(frozen=True)
class Shared(Step):
    is_shared: ClassVar[bool] = True


@dataclass(frozen=True)
class Scout(Shared):
    number: int
    reads_log: bool = False
    effort: ClassVar[float] = FOR_A_SCOUT

    def __call__(self, bench: Bench, needed: Sequence[Any]) -> Network:
        from balance.players.learner.training import trained  # numba is slow to import

        choices, share = bench.settings["learner_training"], FOR_A_SCOUT
        if self.reads_log and not _is_viewless(bench):
            share = min(share, MOST_TO_TRY_THE_LOG / (choices or MOST_BY_DEFAULT))
        return trained(bench.rules, choices, bench.rng(self), self.reads_log, share)


def _is_viewless(bench: Bench) -> bool:
    """Whether most choices come with no view."""
    referee, player = Referee(bench.rules, bench.rng("views")), _Aimless()
    while referee.choices < CHOICES_TO_SEE_VIEWS:
        referee.play([player] * bench.rules.seats, referee.rng.getrandbits(64))
    return player.views[False] > player.views[True]


class Opening(NamedTuple):
    network: Network
    has_rivals: bool
    population: "Population | None"
    for_plans: float = 0  # the choices that their search will play


@dataclass(frozen=True)
class Watching(Shared):
    """Picks a scout, and notes its habits."""

    is_stored: ClassVar[bool] = False
    effort: ClassVar[float] = 2 * FOR_A_DUEL

    def needs(self, settings: Settings) -> Sequence[Step]:
        return [Scout(0, reads_log=True), Scout(0), Scout(1)]

    def __call__(self, bench: Bench, needed: Sequence[Network]) -> Opening:
        from balance.players.plans.evolution import Population, watched

        referee, (reader, network, other) = Referee(bench.rules, bench.rng(self)), needed
        if not network.has_choices:
            return Opening(network, False, None)
        length = duel_length(network)
        if Duel(referee, Policy(other), Policy(network)).play(length / 2).value > 0:
            network = other
        duel = Duel(referee, Policy(reader), Policy(network))
        if _is_viewless(bench) or (
            duel.play(length / 4).value > WORTH_THE_LOG and duel.play(length).is_over(WORTH_THE_LOG)
        ):
            network = reader
        choices, before = FOR_WATCHING * network.training + 1, referee.choices
        usual = watched(referee, Policy(network), choices)
        length = (referee.choices - before) * bench.rules.seats / len(usual)
        habits = Habits(usual, watched(referee, _Aimless(), choices))
        has_plans = any(len(main) >= FEWEST_NAMES for main in habits.kinds[:1])
        population = Population.of(habits, length) if has_plans else None
        for_plans = GAMES_A_NAME * len(population.genome.names) * length if population else 0
        return Opening(network, referee.payoffs.has_rivals, population, for_plans)


Tried = tuple["Population", "Evidence"] | None


@dataclass(frozen=True)
class Generation(Shared):
    """Half of the games of one generation of plans."""

    number: int
    half: int
    is_stored: ClassVar[bool] = False
    effort: ClassVar[float] = 0.5 * FOR_PLANS / GENERATIONS / HALVES

    def needs(self, settings: Settings) -> Sequence[Step]:
        return _after(self.number)

    def __call__(self, bench: Bench, needed: Sequence[Any]) -> Tried:
        opening, generations = needed[0], _generations(bench.settings)
        if not (population := _population(needed, self.number, generations)):
            return None
        choices = FOR_PLANS * (bench.settings["learner_training"] or MOST_BY_DEFAULT)
        games, parts = GAMES_A_NAME * len(population.genome.names), generations * HALVES
        referee, policy = referee_of(bench, self, opening), Policy(opening.network)
        progress = self.number / (generations - 1)
        return population, population.tried(
            referee, policy.following, choices / parts, games / parts, progress
        )


@dataclass(frozen=True)
class Scouting(Shared):
    effort: ClassVar[float] = 0.6

    def needs(self, settings: Settings) -> Sequence[Step]:
        return _after(_generations(settings))

    def __call__(self, bench: Bench, needed: Sequence[Any]) -> Findings:
        from balance.players.plans.evolution import tidied, watched

        opening, generations = needed[0], _generations(bench.settings)
        referee, scout = referee_of(bench, self, opening), Policy(opening.network)
        if not scout.network.has_choices:
            return Findings(False, (), None)
        population = _population(needed, generations, generations) if generations else None
        choices = FOR_WATCHING * scout.network.training
        plans = [
            scout.following(tidied(plan, watched(referee, scout.following(plan), choices)))
            for plan in (population.plans() if population else ())
        ]
        strategies = [replace(scout, strategy=name) for name in bench.rules.strategies]
        best = _unbeaten(referee, [*plans, *_raced(referee, strategies, scout)])
        teachers = [each for each in best if _teaches(referee, each, scout)]
        if not teachers and scout.network.training >= LONG_TRAINING:
            teachers = [scout]
        plan = next((each.plan for each in (*best, *plans) if each.plan), None)
        return Findings(scout.network.reads_log, teachers, plan)


def duel_length(network: Network) -> float:
    return max(FOR_A_DUEL * network.training, LEAST_DUEL)


def _generations(settings: Settings) -> int:
    generations = min(settings["learner_training"] // TRAINING_A_GENERATION, GENERATIONS)
    is_short = settings["learner_training"] and generations < FEWEST_GENERATIONS
    return 0 if is_short else generations or GENERATIONS


def _after(generations: int) -> list[Step]:
    return [Watching(), *(Generation(generations - 1, at) for at in range(HALVES) if generations)]


def _population(needed: Sequence[Any], done: int, generations: int) -> "Population | None":
    opening, *halves = needed
    if not (halves and opening.population):
        return opening.population  # type: ignore[no-any-return]
    population: Population = halves[0][0]
    return population.moved([evidence for _, evidence in halves], (done - 1) / (generations - 1))


def referee_of(bench: Bench, step: Step, opening: Opening) -> Referee:
    referee = Referee(bench.rules, bench.rng(step))
    referee.payoffs.has_rivals = opening.has_rivals
    return referee


def _raced(referee: Referee, strategies: Sequence[Policy], scout: Policy) -> list[Policy]:
    """The few that do best against the scout, by successive halving."""
    duels = {each: Duel(referee, each, scout) for each in strategies}
    while len(duels) > CONTENDERS:
        for duel in duels.values():
            duel.play(2 * duel_length(scout.network) / len(duels))
        ranked = sorted(duels, key=lambda each: -duels[each].lead.value)
        duels = {each: duels[each] for each in ranked[: max(len(ranked) // 2, CONTENDERS)]}
    return list(duels)


def _unbeaten(referee: Referee, contenders: Sequence[Policy]) -> list[Policy]:
    """Those that no other clearly beats, the best first. Where each is beaten, all of them."""
    scores, beaten = dict.fromkeys(contenders, 0.0), set()
    pairs = [(own, other) for at, own in enumerate(scores) for other in list(scores)[:at]]
    for own, other in pairs:
        lead = Duel(referee, own, other).play(3 * duel_length(own.network) / len(pairs) ** 0.5)
        scores[own], scores[other] = scores[own] + lead.value, scores[other] - lead.value
        beaten |= {other} if lead.is_over() else {own} if lead.reversed.is_over() else set()
    ranked = sorted(scores, key=lambda each: -scores[each])
    return [each for each in ranked if each not in beaten] or ranked


def _teaches(referee: Referee, contender: Policy, scout: Policy) -> bool:
    """Whether it beats the scout, and not just as rock beats scissors."""
    from balance.players.learner.practice import Company
    from balance.players.learner.training import trained_further

    length = duel_length(scout.network)
    if not Duel(referee, contender, scout).play(length).is_over():
        return False
    if not referee.payoffs.has_rivals:
        return True
    choices, company = length * FOR_A_RESPONSE / FOR_A_DUEL, Company(rivals=contender)
    response = trained_further(referee.rules, scout.network, choices, referee.rng, company)
    return not Duel(referee, Policy(response), contender).play(length / 2).is_over()


class _Aimless:
    """Plays at random in every seat, and counts its choices with a view and without."""

    reads_log = False

    def __init__(self) -> None:
        self.views = Counter[bool]()

    def take_seat(self, rules: Rules, seat: int, rng: Random, seen: Seen) -> Player:
        self._player = RandomPlayer(rng)
        return self

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        self.views[bool(view)] += 1
        return self._player.choose(options, view)

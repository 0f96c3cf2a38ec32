"""The steps that make the learner's policies: afresh, from another design's, and under a ban."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from balance.players.duels import Duel, Referee
from balance.players.learner.lengthening import FOR_A_PUPIL, Lengthening
from balance.players.learner.policy import Policy
from balance.players.learner.scouting import (
    FOR_WATCHING,
    Findings,
    Scouting,
    duel_length,
)
from balance.players.simple import Restricted
from balance.players.steps import AtTheStart, Bench, Settings, Step
from balance.table.log import Seen
from balance.table.names import EVERY, name_of
from balance.table.table import Player, Rules, choices_and_draws

SUITS_THE_GAME = 0  # in place of a number of choices
LEARNER_VERSION = 2  # the first was linear

# The choices that each part plays, as shares of one training.
FOR_AN_HEIR, FOR_A_WARM_START, FOR_A_BAN = 0.2, 0.1, 0.1
LEAST_WARM_START = 12_000  # choices, or else half of a training
MOST_HABITS, HABIT = 16, 1 / 4  # options that may be adapted to, and the share of games with each
COSTLY_BAN = 0.1  # of what a seat usually wins
BAN_PARTS = 4


@dataclass(frozen=True)
class Fresh(Step):
    """A new network, taught by one of the scouting's teachers, who plays if it stays the better."""

    number: int
    effort: ClassVar[float] = 0.75

    def needs(self, settings: Settings) -> Sequence[Step]:
        return [Scouting() if settings["learner_training"] else Lengthening()]

    def __call__(self, bench: Bench, needed: Sequence[Findings]) -> Policy:
        from balance.players.learner.practice import Company
        from balance.players.learner.training import AS_AN_HEIR, trained, trained_further

        ((reads_log, teachers, plan),), rng = needed, bench.rng(self)
        teacher = teachers[self.number % len(teachers)] if teachers else None
        if teacher and teacher.is_a_network:  # a network hands on its weights
            choices = FOR_AN_HEIR * teacher.network.training
            network = trained_further(
                bench.rules, teacher.network, choices, rng, Company(), AS_AN_HEIR
            )
        else:
            choices, share = bench.settings["learner_training"], FOR_A_PUPIL if teacher else 1
            network = trained(bench.rules, choices, rng, reads_log, share, teacher)
        policy = Policy(network, best_plan=plan)
        if teacher:
            duel = Duel(Referee(bench.rules, rng), teacher, policy)
            if duel.play(duel_length(network) / 2).value > 0:
                is_better = duel.play(duel_length(network) / 2).is_over()
                return replace(teacher, best_plan=plan) if is_better else policy
        return policy


@dataclass(frozen=True)
class Warm(Step):
    """The starting design's policy, trained a little further on this one."""

    number: int
    effort: ClassVar[float] = FOR_A_WARM_START

    def needs(self, settings: Settings) -> Sequence[AtTheStart]:
        return [AtTheStart(Fresh(self.number))]

    def __call__(self, bench: Bench, needed: Sequence[Policy]) -> Policy:
        from balance.players.learner.practice import Company
        from balance.players.learner.training import trained, trained_further

        (start,), rules, rng = needed, bench.rules, bench.rng(self)
        if not start.network.has_choices:
            return Policy(trained(rules, bench.settings["learner_training"], rng, False))
        whole = start.network.training
        choices = max(FOR_A_WARM_START * whole, min(whole / 2, LEAST_WARM_START))
        policy = Policy(trained_further(rules, start.network, choices, rng, Company()))
        if not start.is_a_network:
            lead = Duel(Referee(rules, rng), policy, start).play(duel_length(start.network) / 2)
            return policy if lead.is_over() else start
        return policy


@dataclass(frozen=True)
class Adapting(Step):
    """Play that wins more under a ban, for a part of those bans that are costly."""

    policy: Step
    options: tuple[str, ...]
    part: int
    effort: ClassVar[float] = 0.5

    def needs(self, settings: Settings) -> Sequence[Step]:
        return [self.policy]

    def __call__(self, bench: Bench, needed: Sequence[Policy]) -> dict[str, Policy]:
        (policy,), referee = needed, Referee(bench.rules, bench.rng("habits"))
        banned = [each for each in _habits(referee, policy) if {each, EVERY} & {*self.options}]
        found = {}
        for option in banned[self.part :: BAN_PARTS]:
            own = Referee(bench.rules, bench.rng(option))
            own.payoffs.has_rivals = referee.payoffs.has_rivals
            if adapted := _adapted(own, policy, option):
                found[option] = adapted
        return found


def _habits(referee: Referee, policy: Policy) -> list[str]:
    """The options that a seat takes in most games."""
    seats, games, taken = referee.rules.seats, 0, Counter[str]()
    while referee.choices <= FOR_WATCHING * policy.network.training:
        table, _ = referee.play([policy] * seats, referee.rng.getrandbits(64))
        picks = (each for each in choices_and_draws(table)[0] if len(each[1]) > 1)
        taken.update(name for _, name in sorted({(at, name_of(pick)) for at, _, pick in picks}))
        games += seats
    return [name for name, times in taken.most_common(MOST_HABITS) if times >= HABIT * games]


def _adapted(referee: Referee, policy: Policy, option: str) -> Policy | None:
    from balance.players.learner.practice import Company
    from balance.players.learner.training import trained_further

    length, is_team = duel_length(policy.network), not referee.payoffs.has_rivals
    plain = Duel(referee, _Banned(policy, option), policy)
    if not plain.play(length / 3).reversed.is_over(COSTLY_BAN):
        return None
    choices = max(FOR_A_BAN * policy.network.training, length)
    company = Company(rivals=None if is_team else policy, banned=option)
    adapted = Policy(trained_further(referee.rules, policy.network, choices, referee.rng, company))
    before = plain.play(length / 3)
    after = Duel(referee, _Banned(policy, option, adapted), policy).play(2 * length / 3)
    return adapted if after.value - before.value > max(after.error, before.error) else None


@dataclass(frozen=True)
class _Banned:
    policy: Policy
    option: str
    adapted: Policy | None = None

    @property
    def reads_log(self) -> bool:
        return self.policy.network.reads_log

    def take_seat(self, rules: Rules, seat: int, rng: Random, seen: Seen) -> Player:
        adapted = self.adapted.take_seat(rules, seat, rng, seen) if self.adapted else None
        return Restricted(
            self.policy.take_seat(rules, seat, rng, seen), self.option, False, rng, adapted
        )

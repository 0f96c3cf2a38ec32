"""Training at length, in the time that the search for plans leaves.

1. The scout has ever longer trainings in each manner, patient and tactical, while it gains.
2. If a plan or a strategy comes near the scout, a pupil of that has the patient ones instead. The
   scout might overtake the plan, and never find what the plan had found.
3. The better network teaches, unless a plan or a strategy still beats it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

from balance.players.duels import Duel, Referee
from balance.players.learner.policy import Network, Policy
from balance.players.learner.scouting import (
    FOR_A_SCOUT,
    LONG_TRAINING,
    Findings,
    Scouting,
    Shared,
    Watching,
    duel_length,
    referee_of,
)
from balance.players.simple import RandomPlayer
from balance.players.steps import Bench, Settings, Step
from balance.table.log import Seen
from balance.table.table import Option, Player, Rules, SeatView

FOR_A_PUPIL = 0.6  # of one training
MOST_AT_LENGTH = 2_400_000  # choices in each manner, less half of those that plans take
GROWTH = 4  # from one round to the next
WORTH_MORE_TRAINING, NEAR = 0.15, 0.25  # leads, as shares of what a seat usually wins
MOST_DUELS = 5  # to tell two close networks apart
SLIPS = 0.1  # of a careless player's choices


@dataclass(frozen=True)
class AtLength(Shared):
    """The network after ever longer trainings, if they are of any use."""

    is_tactical: bool
    is_stored: ClassVar[bool] = False
    effort: ClassVar[float] = 3

    def needs(self, settings: Settings) -> Sequence[Step]:
        return [Watching(), Scouting()]

    def __call__(self, bench: Bench, needed: Sequence[Any]) -> Network | None:
        from balance.players.learner.training import trained, trained_at_length  # numba is slow

        (opening, findings), best = needed, None
        referee, network = referee_of(bench, self, opening), opening.network
        if not network.has_choices:
            return None
        choices, spare = FOR_A_SCOUT * network.training, MOST_AT_LENGTH - opening.for_plans / 2
        start, teacher = network, None if self.is_tactical else _rival(referee, network, findings)
        if teacher:
            start = trained(bench.rules, 0, referee.rng, findings.reads_log, FOR_A_PUPIL, teacher)
        while spare > choices * GROWTH / 2:
            choices = choices * GROWTH if spare > choices * GROWTH * GROWTH else spare
            spare -= choices
            longer = trained_at_length(
                bench.rules, start, choices, referee.rng, self.is_tactical, bool(teacher)
            )
            lead = _duel(referee, longer, network).play(2 * duel_length(network))
            if not lead.is_over(WORTH_MORE_TRAINING):
                may_teach = best or network.training >= LONG_TRAINING  # few games tell so little
                return longer if may_teach and not lead.reversed.is_over() else best
            best = network = start = longer
        return best


def _rival(referee: Referee, scout: Network, findings: Findings) -> Policy | None:
    """The best plan or strategy, unless the scout is far better."""
    teacher = next((each for each in findings.teachers if not each.is_a_network), None)
    if teacher or not findings.plan:
        return teacher
    planner = Policy(scout, findings.plan)
    is_near = Duel(referee, planner, Policy(scout)).play(duel_length(scout)).value > -NEAR
    return planner if is_near else None


@dataclass(frozen=True)
class Lengthening(Shared):
    """The scouting's findings, with any better teachers."""

    effort: ClassVar[float] = 0.3

    def needs(self, settings: Settings) -> Sequence[Step]:
        return [Watching(), Scouting(), AtLength(is_tactical=False), AtLength(is_tactical=True)]

    def __call__(self, bench: Bench, needed: Sequence[Any]) -> Findings:
        opening, *_ = needed
        findings: Findings = needed[1]
        if not (longer := [each for each in needed[2:] if each]):
            return findings
        referee = referee_of(bench, self, opening)
        best = [*map(Policy, _better_of(referee, *longer) if len(longer) > 1 else longer)]
        unbeaten = [
            each
            for each in findings.teachers
            if not each.is_a_network
            and Duel(referee, each, best[0]).play(duel_length(each.network)).is_over()
        ]
        return findings._replace(teachers=unbeaten or best)


def _better_of(referee: Referee, own: Network, other: Network) -> list[Network]:
    """Both, the leader first, unless one shows itself the better."""
    duel = _duel(referee, own, other)
    for _ in range(MOST_DUELS):
        lead = duel.play(duel_length(own))
        if is_clear := lead.is_over() or lead.reversed.is_over():
            break
    return ([own, other] if lead.value > 0 else [other, own])[: 1 if is_clear else 2]


def _duel(referee: Referee, own: Network, other: Network) -> Duel:
    """In a short game both slip now and then, or with no chance they might repeat one game."""
    entrant = Policy if own.training >= LONG_TRAINING else _Careless
    return Duel(referee, entrant(own), entrant(other))


class _Careless:
    def __init__(self, network: Network) -> None:
        self._policy, self.reads_log = Policy(network), network.reads_log

    def take_seat(self, rules: Rules, seat: int, rng: Random, seen: Seen) -> Player:
        return _Slipping(self._policy.take_seat(rules, seat, rng, seen), rng)


@dataclass
class _Slipping:
    player: Player
    rng: Random

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        player = RandomPlayer(self.rng) if self.rng.random() < SLIPS else self.player
        return player.choose(options, view)

"""What counts as a fault. The same tests raise a suspicion and confirm it.

The screening hands them bare figures, and the check hands them intervals. Sizes are shares of what
a seat usually wins, so that they mean the same for two seats, for eight and for a team.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from balance.auditing.offers import Offers
from balance.auditing.records import Exemption, Fault, Outline, Suspicion
from balance.games.own.restricted import BEST_PLAN, Probe
from balance.model.players import LEARNER, RANDOM, Habit
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName

COSTLY_BAN = 0.25
HARMLESS_HABIT = 0.15  # what always taking an option may lose, if that is nearly always right
CLEAR_LEAD = 0.1
UNEVEN_FACTION = 0.2
NO_LEAD = 0.06
A_LITTLE = 0.02
SELDOM = 0.2  # of how often a random player would take the option
STANDS_OUT = 2  # times the median ban cost of the other cards in the hand
MANY_OPTIONS = 4
LARGE_SET, RARE = 20, 0.2
NEARLY_ALL = 0.85  # of a seat's wins, or of the learner's lead over random play

RANDOM_AMONG_LEARNERS = Probe(RANDOM)


def ban(option: str) -> Probe:
    return Probe(LEARNER, LEARNER, Habit.NEVER, option)


def always(option: str, otherwise: str = LEARNER) -> Probe:
    return Probe(otherwise, LEARNER, Habit.ALWAYS, option)


def against_random(player: str, outline: Outline) -> Probe:
    return Probe(player, RANDOM, whole_team=outline.cooperative and outline.seats > 1)


def best_plan(outline: Outline) -> Probe:
    return replace(BEST_PLAN, whole_team=outline.cooperative and outline.seats > 1)


@dataclass(frozen=True)
class Evidence:
    metric: Callable[[str], Estimate]
    lead: Callable[[Probe], Estimate]


@dataclass(frozen=True)
class Standards:
    """The bars that one design's evidence must clear to show each fault."""

    outline: Outline
    offers: Offers
    usual_win_rate: float  # of one learner among learners

    @property
    def stake(self) -> float:
        least = CLEAR_LEAD if self.outline.cooperative else 1 / self.outline.seats
        return max(self.usual_win_rate, least)

    def candidates(self, probes: Sequence[Probe], factions: Sequence[str]) -> Iterator[Suspicion]:
        """Every fault that these figures could show."""
        for name in self.offers.names:
            yield Suspicion(Fault.TOO_STRONG, name)
            yield Suspicion(Fault.NEVER_TAKEN, name)
        for name in factions:
            yield Suspicion(Fault.STRONG_FACTION, name)
            yield Suspicion(Fault.WEAK_FACTION, name)
        for probe in probes:
            if probe.habit in (Habit.ALWAYS, Habit.FIRST, Habit.LAST):
                yield Suspicion(Fault.HABIT_WINS, probe.option, probe)
                # In a list of prices the first or last is the dearest, which should be good.
                if probe.player == RANDOM and (probe.option or not self.offers.names):
                    yield Suspicion(Fault.HABIT_SUFFICES, probe.option, probe)
            elif not probe.habit and RANDOM not in (probe.player, probe.among):
                yield Suspicion(Fault.WEAK_LEARNER, probe=probe)
        # Nobody can outguess a random player, so with secret choices the ladder proves no lack.
        if probes and not self.outline.has_secret_choices:
            yield Suspicion(Fault.NO_SKILL, probe=against_random(LEARNER, self.outline))

    def probes_for(self, suspicion: Suspicion) -> list[Probe]:
        match suspicion.fault:
            case Fault.TOO_STRONG:
                return [ban(suspicion.name), always(suspicion.name)]
            case Fault.NEVER_TAKEN:
                return [always(suspicion.name)]
        own = [suspicion.probe] if suspicion.probe else []
        return [*own, RANDOM_AMONG_LEARNERS] if suspicion.fault is Fault.HABIT_SUFFICES else own

    def shown(self, suspicion: Suspicion, evidence: Evidence) -> float:
        """Above 0 if the evidence shows the fault, and the larger the plainer that is."""
        name, stake = suspicion.name, self.stake
        if suspicion.probe:
            return self._of_a_player(suspicion.fault, suspicion.probe, evidence)
        if suspicion.fault is Fault.TOO_STRONG:
            return self._ban_beyond_fair(name, evidence) * self._is_no_dilemma(name, evidence)
        if suspicion.fault is Fault.NEVER_TAKEN:
            is_overlooked = evidence.lead(always(name)).value > NO_LEAD * stake
            return 0 if is_overlooked else self._seldom_taken(name, evidence)
        rate = evidence.metric(MetricName.of("faction_win_rate", name))
        if suspicion.fault is Fault.STRONG_FACTION:
            return rate.low - (1 + UNEVEN_FACTION) * self.usual_win_rate
        return (1 - UNEVEN_FACTION) * self.usual_win_rate - rate.high

    def excuse(self, name: str, evidence: Evidence) -> Exemption | None:
        offers, is_costly = self.offers, self._ban_beyond_fair(name, evidence) > 0
        if offers.is_a_use(name) and (is_costly or self._seldom_taken(name, evidence) > 0):
            return Exemption.USE
        if is_costly:
            if not (self._is_no_dilemma(name, evidence) and offers.has_rivals(name)):
                return Exemption.NEEDED
            if offers.is_from_the_hand(name) and self._is_a_usual_card(name, evidence):
                return Exemption.CLOGS
            return Exemption.DEAREST if offers.is_dearest(name) else None
        if self._seldom_taken(name, evidence) > 0:
            if offers.is_fallback(name):
                return Exemption.FALLBACK
            if offers.is_from_the_hand(name):
                if _holder_win_rate(name, evidence) > (1 + A_LITTLE) * self.usual_win_rate:
                    return Exemption.KEPT
                if -evidence.lead(ban(name)).value < A_LITTLE * self.stake:
                    return None  # it may be played for want of anything else, but to no effect
            return Exemption.NICHE if offers.has_a_niche(name) else None
        return None

    def _of_a_player(self, fault: Fault, probe: Probe, evidence: Evidence) -> float:
        lead, clear = evidence.lead(probe), CLEAR_LEAD * self.stake
        if fault is Fault.NO_SKILL:
            return NO_LEAD * self.stake - lead.high
        if fault is Fault.HABIT_SUFFICES:
            aimless = evidence.lead(RANDOM_AMONG_LEARNERS).high
            return min(lead.low - (1 - NEARLY_ALL) * aimless, -aimless - clear)
        return (lead.low if probe.among == LEARNER else -lead.high) - clear

    def _ban_beyond_fair(self, name: str, evidence: Evidence) -> float:
        """A ban's cost beyond what is fair. In a large set, a card sways only its own games."""
        reach = max(self.offers.reach(name), RARE) if len(self.offers.names) > LARGE_SET else 1
        return -evidence.lead(ban(name)).high - COSTLY_BAN * self.stake * reach

    def _is_no_dilemma(self, name: str, evidence: Evidence) -> bool:
        """Always taking it does no harm, or it crowds out many rivals that could also win."""
        if evidence.lead(always(name)).low > -HARMLESS_HABIT * self.stake:
            return True
        return (
            self.offers.chance(name) <= 1 / MANY_OPTIONS
            and evidence.metric(MetricName.of("pick_rate", name)).low > 1 / 2
            and -evidence.lead(ban(name)).value < NEARLY_ALL * self.usual_win_rate
        )

    def _is_a_usual_card(self, name: str, evidence: Evidence) -> bool:
        """Whether a card costs no more than the others, since any that is stuck in hand is a loss.

        Draws are random, so who wins with a card is a fair measure of it too.
        """
        cards = [each for each in self.offers.names if self.offers.is_from_the_hand(each)]
        costs = {card: -evidence.lead(ban(card)).value for card in cards}
        cost, own = costs.pop(name), _holder_win_rate(name, evidence) + A_LITTLE * self.stake
        better = sum(_holder_win_rate(card, evidence) > own for card in costs)
        is_usual = bool(costs) and cost < STANDS_OUT * median(costs.values())
        return is_usual or better >= len(cards) / 4

    def _seldom_taken(self, name: str, evidence: Evidence) -> float:
        picked = evidence.metric(MetricName.of("pick_rate", name)).high
        return SELDOM - (picked - self.offers.idle_picks(name)) / self.offers.chance(name)


def _holder_win_rate(card: str, evidence: Evidence) -> float:
    return evidence.metric(MetricName.of("holder_win_rate", card)).value

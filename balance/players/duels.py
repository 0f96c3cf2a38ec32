"""Games between ways of playing, by which the learner finds out which is the strongest."""

import math
from collections.abc import Collection, Sequence
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple, Protocol

from balance.table.log import BrieflyLoggedTable, Event, Seen, SeenBy
from balance.table.table import Payoffs, Player, Rules, Table, choices_made, standings_of

LEAST_GAME = 4  # the choices that a game counts as, however few it has
UNFINISHED_PAYOFF = -0.25  # below a loss, or a losing seat would stall
PARTIAL_CREDIT = 0.1  # of a win, for each standard deviation in the standings
SURE = 2  # standard errors
FEWEST_DEALS = 8


class Entrant(Protocol):
    @property
    def reads_log(self) -> bool: ...

    def take_seat(self, rules: Rules, seat: int, rng: Random, seen: Seen) -> Player: ...


class Ending(NamedTuple):
    """How a game ended for one seat."""

    payoff: float
    margin: float | None  # in the last standings: over its best rival, or else its team's score


class Referee:
    """Plays games, and counts their choices. It learns from them whether the seats are rivals."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.rng, self.payoffs, self.choices = rules, rng, Payoffs(rules.seats), 0

    def play(self, entrants: Sequence[Entrant], deal: int) -> tuple[Table, list[Ending]]:
        log: list[Event] = []
        rules, chance = self.rules, Random(deal)
        seats = enumerate(entrants, 1)
        players = [each.take_seat(rules, at, self.rng, SeenBy(at, log)) for at, each in seats]
        logs = any(each.reads_log for each in entrants)
        table = BrieflyLoggedTable(players, chance, log) if logs else Table(players, chance)
        endings = self.endings(table, rules.winners(table))
        self.choices += max(choices_made(table), LEAST_GAME)
        return table, endings

    def endings(self, table: Table, winners: Collection[int]) -> list[Ending]:
        seats = range(1, self.rules.seats + 1)
        payoffs = [self.payoffs.of(winners, seat) for seat in seats]
        scores = each[-1].scores if (each := standings_of(table)) else {}

        def margin(seat: int) -> float | None:
            if not self.payoffs.has_rivals:
                return sum(scores.values()) if scores else None
            others = [score for other, score in scores.items() if other != seat]
            return scores[seat] - max(others) if others and seat in scores else None

        return list(map(Ending, payoffs, map(margin, seats)))


class Lead(NamedTuple):
    """What one way of playing wins beyond another, as a share of what a seat usually wins."""

    value: float
    error: float

    @property
    def reversed(self) -> "Lead":
        return Lead(-self.value, self.error)

    def is_over(self, mark: float = 0) -> bool:
        return self.value - SURE * self.error > 0 and self.value > mark


class Duel:
    """One entrant against another on fresh deals.

    Among rivals it takes each seat in turn. A team is all one entrant, and then all the other.
    """

    def __init__(self, referee: Referee, own: Entrant, other: Entrant) -> None:
        self._referee, self._own, self._other = referee, own, other
        self._shares: list[float] = []  # among rivals: its payoff, less the mean of the seats'
        self._pairs: list[tuple[Ending, Ending]] = []

    def play(self, choices: float) -> Lead:
        """Play about that many more choices."""
        referee, seats = self._referee, self._referee.rules.seats
        end = referee.choices + choices
        while referee.choices < end:
            deal = referee.rng.getrandbits(64)
            if referee.payoffs.has_rivals:
                lineup, at = [self._other] * seats, len(self._shares) % seats
                lineup[at] = self._own
                payoffs = [each.payoff for each in referee.play(lineup, deal)[1]]
                self._shares.append(seats * payoffs[at] - sum(payoffs))
            else:
                own, other = (referee.play([e] * seats, deal)[1] for e in (self._own, self._other))
                self._pairs.append((own[0], other[0]))
        return self.lead

    @property
    def lead(self) -> Lead:
        leads = self._shares if self._referee.payoffs.has_rivals else self._team_leads()
        if len(leads) < FEWEST_DEALS:
            return Lead(0, math.inf)
        return Lead(fmean(leads), max(pstdev(leads), len(leads) ** -0.5) / math.sqrt(len(leads)))

    def _team_leads(self) -> list[float]:
        """By wins, and where those are equal, by the standings."""

        def rank(ending: Ending) -> tuple[float, float]:
            return ending.payoff, ending.margin or 0

        return [(rank(own) > rank(other)) - (rank(own) < rank(other)) for own, other in self._pairs]

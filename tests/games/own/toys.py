"""A kind of player and a measure, each written in one place."""

from dataclasses import dataclass
from unittest.mock import patch

from balance.games.own.measures.measure import Measure
from balance.model.views import member_rates
from balance.players.kinds import PlayerKind
from balance.players.steps import Step
from balance.stats import metrics
from balance.stats.tally import Count


class Copycat:
    """Repeats the last choice that it saw, or else plays its policy: the place of an option."""

    def __init__(self, sitting):
        self._sitting, self._copied, self._asked = sitting, 0, 0

    def choose(self, options, view):
        seen = [event.value for event in self._sitting.seen() if event.value in options]
        self._copied, self._asked = self._copied + bool(seen), self._asked + 1
        return seen[-1] if seen else options[self._sitting.policy]

    def report(self):
        return self._copied, self._asked


@dataclass(frozen=True)
class LastPlace(Step):
    number: int
    is_warm: bool

    def __call__(self, bench, needed):
        return -1


COPYCAT = PlayerKind(
    Copycat,
    prepare=LastPlace,
    needs_log=True,
    reports=("copy_rate", "Choices that a copycat copied"),
    assumption=lambda settings: "A copycat opens with its last option.",
)


class Echoes(Measure):
    def metrics(self, subject):
        return [metrics.rate("echo_rate.all", "Games in which all chose alike")]

    def read(self, subject, games, dealer):
        return [len({option for _, _, option in game.choices}) == 1 for game in games]

    def parts(self, subject, readings):
        return {"echo_rate.all": Count(sum(readings), len(readings))}

    def charts(self, subject, tally, estimates):
        yield member_rates(estimates, "echo_rate", "Seats", "How often all agree", "Games")


def stored_however_quick(job):
    with patch("balance.games.own.training.SECONDS_WORTH_STORING", -1):
        job()

"""The audit's answers about the course of a game, from its standings."""

from collections.abc import Iterator, Mapping

from balance.base.words import some_of
from balance.model.figures import show
from balance.model.views import Figure
from balance.stats.metrics import MetricName, Unit

# In an even race of two, the leader at half time wins three games in four.
SLIM_HOPE = 0.2  # of the others' fair share of wins
A_REAL_WAY = 0.1  # of wins
MOST_NAMED = 6


def decided_early(metrics: Mapping[str, Figure], seats: int) -> Iterator[str]:
    runaway = metrics.get("runaway_rate")
    if not runaway or runaway.low is None or runaway.high is None:
        return
    mark = 1 - SLIM_HOPE * (1 - 1 / seats)
    answer = "Yes" if runaway.low > mark else "No" if runaway.high <= mark else "Undecided"
    yield (
        f"{answer}. The leader at half time wins {show(runaway, Unit.RATE)} of games, where more "
        f"than {mark:.0%} would leave the others little hope."
    )
    comeback, changes = metrics.get("comeback_rate"), metrics.get("mean_lead_changes")
    if comeback and changes and comeback.value is not None:
        yield (
            f"The seat that is then last wins {show(comeback, Unit.RATE)}, and the lead changes "
            f"{show(changes, Unit.NUMBER)} times a game."
        )
    if answer == "Yes":
        yield "To tune it, set a target on runaway_rate."


def ways_to_win(metrics: Mapping[str, Figure]) -> Iterator[str]:
    mains = _members(metrics, "main_source_rate")
    if len(mains) < 2:
        return
    second = list(mains.values())[1]
    is_yes, is_no = (second.low or 0) > A_REAL_WAY, (second.high or 1) <= A_REAL_WAY
    rates = [f"{name} in {show(rate, Unit.RATE)}" for name, rate in mains.items()]
    yield (
        f"{'Yes' if is_yes else 'No' if is_no else 'Undecided'}. Of games won, the winner's "
        f"largest source of points is {some_of(rates, MOST_NAMED)}."
    )
    shares = _members(metrics, "score_share")
    told = [f"{show(share, Unit.RATE).value} come from {name}" for name, share in shares.items()]
    yield f"Of winners' points, {some_of(told, MOST_NAMED)}."


def _members(metrics: Mapping[str, Figure], family: str) -> dict[str, Figure]:
    """A family's figures that are defined, the largest first."""
    names = [each for each in map(MetricName, metrics) if each.family == family]
    names = [each for each in names if metrics[each].value is not None]
    return {n.member: metrics[n] for n in sorted(names, key=lambda n: -(metrics[n].value or 0))}

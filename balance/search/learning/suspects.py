"""In a large sheet, the few cells that the missed figures point to.

Moving every cell at once teaches little when one card in hundreds is at fault.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from balance.search.learning.responses import Response
from balance.search.racing import Observation
from balance.space.space import Influence, Space
from balance.stats.metrics import MetricName

LARGEST_SHARE = 0.5  # of the knobs, past which there is little to gain


def suspects(
    space: Space[Any], responses: Sequence[Response], observed: Sequence[Observation]
) -> set[int]:
    """The knobs behind every figure outside its band. There are none if one could rest on any."""
    influences = [
        influence
        for each in observed
        for response in responses
        for influence in _behind(space, response, each)
    ]
    knobs = {which for each in influences if each for which in each.knobs}
    return knobs if all(influences) and len(knobs) <= LARGEST_SHARE * len(space.knobs) else set()


def _behind(
    space: Space[Any], response: Response, observed: Observation
) -> Iterator[Influence | None]:
    target = response.target
    estimate = observed.estimates.get(target.metric)
    if estimate is None or target.bottom <= estimate.value <= target.top:
        return
    if response.is_lead:  # a gap is between rivals, and either side may close it
        yield None
    elif parts := observed.leads.get(target.metric):
        yield from (space.influence_on(MetricName(name)) for name in parts)
    else:
        yield response.influence

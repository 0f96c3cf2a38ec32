"""Slow work that many batches need, such as training a player, is done once and handed round.

A job is a callable that pickles, and equal jobs give equal results.
"""

import gc
import pickle
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

Made = TypeVar("Made")
Job = Callable[[], Any]

MOST_IN_A_WORKER = 10  # one block of policies
YOUNG, OLD = 1, 2  # the garbage collector's generations

_results: OrderedDict[Job, Any] = OrderedDict()
_supplied: dict[Job, bytes] = {}


def kept(job: Callable[[], Made]) -> Made:
    """A job's result: remembered, or supplied with this call, or else worked out now."""
    if job not in _results:
        _results[job] = pickle.loads(_supplied[job] if job in _supplied else packed(job))
        if len(_results) > MOST_IN_A_WORKER:
            _results.popitem(last=False)
    _results.move_to_end(job)
    result: Made = _results[job]
    return result


def forget() -> None:
    _results.clear()


def packed(job: Job) -> bytes:
    """The job's result, with its garbage freed, which a worker would otherwise seldom do."""
    sweeps = gc.get_count()[OLD]  # of the young objects, since the old were last swept
    result = pickle.dumps(job())
    # Sweeping the old takes longer than a short job, whose garbage is all still young.
    is_young = gc.get_count()[OLD] == sweeps < MOST_IN_A_WORKER
    gc.collect(YOUNG if is_young else OLD)
    return result


def supplied(results: Mapping[Job, bytes], work: Callable[..., Made], *arguments: Any) -> Made:
    _supplied.update(results)
    try:
        return work(*arguments)
    finally:
        _supplied.clear()

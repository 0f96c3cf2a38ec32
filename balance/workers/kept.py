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

_results: OrderedDict[Job, Any] = OrderedDict()
_supplied: dict[Job, bytes] = {}


def kept(job: Callable[[], Made]) -> Made:
    """Its result: remembered, or supplied with this call, or else worked out now."""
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
    result = pickle.dumps(job())
    gc.collect()  # a long job's garbage counts as old, and workers seldom look at that
    return result


def supplied(results: Mapping[Job, bytes], work: Callable[..., Made], *arguments: Any) -> Made:
    _supplied.update(results)
    try:
        return work(*arguments)
    finally:
        _supplied.clear()

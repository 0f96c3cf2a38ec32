"""Slow work that many batches need, such as training a player, is done once and handed round."""

import gc
import pickle
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

Made = TypeVar("Made")

MOST_IN_A_WORKER = 16  # one block of policies, and what they do under a ban
YOUNG, OLD = 1, 2  # the garbage collector's generations


class Job(Protocol):
    """It pickles, and equal jobs give equal results."""

    @property
    def effort(self) -> float:
        """Beside that of other jobs, for telling progress."""

    def needs(self) -> Sequence["Job"]:
        """The jobs whose results it asks `kept` for."""

    def stored(self) -> bytes | None:
        """Its pickled result, if an earlier command left that."""

    def __call__(self) -> Any: ...


_results: OrderedDict[Job, Any] = OrderedDict()
_supplied: dict[Job, bytes] = {}


def kept(job: Job) -> Any:
    """A job's result: remembered, supplied with this call, stored, or else worked out now."""
    if job not in _results:
        _results[job] = pickle.loads(_supplied.get(job) or job.stored() or packed(job))
        if len(_results) > MOST_IN_A_WORKER:
            _results.popitem(last=False)
    _results.move_to_end(job)
    return _results[job]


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

"""While a game's own model proposes trials on one core, another plays confirmation's games early.

It confirms the leaders so far, and keeps only the batches that it played. Nothing reads them but
the real confirmation, if that asks for those very batches, so no result depends on it.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from typing import Any, Self

from joblib import cpu_count

from balance.base.progress import silent
from balance.search.problem import Problem
from balance.search.racing import Trial


class _CalledOffError(Exception):
    """The trials are over."""


class PlayingAhead:
    """Leaving `with` calls it off, within one batch."""

    def __init__(self, problem: Problem, confirm: Callable[[Problem, Sequence[Trial]], None]):
        self._problem, self._confirm = problem, confirm
        self._played: dict[tuple[Any, ...], Any] = {}
        self._called_off, self._spare_core = Event(), ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._called_off.set()
        self._spare_core.shutdown()

    def begin(self, trials: Sequence[Trial]) -> None:
        """Any error is dropped: one that matters will come up again in the real confirmation."""
        problem, simulator = self._problem, self._problem.simulator
        if (simulator.jobs or cpu_count()) > 1 and not simulator.cluster:
            aside = replace(simulator, jobs=1, progress=silent, allowance=None, through=self._keep)
            own = replace(problem, simulator=aside, unplayable={})
            self._spare_core.submit(self._confirm, own, [*trials])

    def recalling(self, problem: Problem) -> Problem:
        """The problem, which then plays no batch that was played ahead."""
        if not self._played:
            return problem
        return replace(problem, simulator=replace(problem.simulator, through=self._recall))

    def _keep(self, work: Callable[..., Any], *batch: Any) -> Any:
        if self._called_off.is_set():
            raise _CalledOffError
        self._played[work, *batch] = result = work(*batch)
        return result

    def _recall(self, work: Callable[..., Any], *batch: Any) -> Any:
        result = self._played.pop((work, *batch), None)
        return work(*batch) if result is None else result

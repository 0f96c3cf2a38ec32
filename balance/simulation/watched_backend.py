"""joblib's Dask backend, made to fail where it would wait for ever.

joblib hears only of the batches that return, so the loss of a scheduler, of every worker or of one
batch has to be told to it, as that batch's result.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from distributed import KilledWorker
from joblib._dask import DaskDistributedBackend

from balance.base.errors import ClusterError

SECONDS_BETWEEN_LOOKS = 0.5

Callback = Callable[[object], None]


class WatchedBackend(DaskDistributedBackend):  # type: ignore[misc]
    """For one call of `Parallel`. It bears `patience` seconds of silence, or of no workers."""

    def __init__(self, client: Any, address: str, patience: float) -> None:
        super().__init__(client=client)
        self._address = address
        self._patience = patience
        self._unanswered: set[Callback] = set()
        self._watching = False

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        """Never 1, for which joblib would play in this process."""
        try:
            threads = self.client.nthreads(callback_timeout=self._patience)
        except Exception:  # which one depends on how far the client has got with closing itself
            raise self._scheduler_lost() from None
        return max(2, int(sum(threads.values())))

    def start_call(self) -> None:
        super().start_call()
        self._watching = True
        self.client.loop.add_callback(self._watch)

    def stop_call(self) -> None:
        self._watching = False
        super().stop_call()

    def submit(self, func: Any, callback: Callback) -> Future[Any]:
        def settle(future: Future[Any]) -> None:
            self._unanswered.discard(callback)
            if error := future.exception():
                callback(self._batch_lost(error))

        self._unanswered.add(callback)
        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(settle)
        return future

    def retrieve_result_callback(self, out: object) -> Any:
        if isinstance(out, CancelledError | asyncio.CancelledError):
            raise self._scheduler_lost()
        return super().retrieve_result_callback(out)

    async def _watch(self) -> None:
        last_manned = time.monotonic()
        while self._watching:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            try:
                workers = await asyncio.wait_for(self.client.scheduler.ncores(), self._patience)
            except Exception:
                self._fail(self._scheduler_lost())
                continue
            if workers:
                last_manned = time.monotonic()
            elif time.monotonic() - last_manned > self._patience:
                self._fail(ClusterError(f"the scheduler at {self._address} lost all its workers."))

    def _fail(self, error: ClusterError) -> None:
        for callback in self._unanswered.copy():
            callback(error)

    def _scheduler_lost(self) -> ClusterError:
        return ClusterError(f"the connection to the scheduler at {self._address} was lost.")

    def _batch_lost(self, error: BaseException) -> ClusterError:
        if isinstance(error, KilledWorker):
            return ClusterError("several workers died while playing the same games.")
        return ClusterError(
            f"the cluster at {self._address} could not play ({type(error).__name__}: {error}). "
            "Its scheduler and every worker need this version of balance."
        )

"""Batches on a Dask cluster: connecting, checking its workers, and playing there.

Dask is an optional extra and slow to import, so it is imported only once there is an address.
"""

import logging
import multiprocessing
import os
import pickle
import re
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

from balance.base.errors import BalanceError, ClusterError, InputError, RunError, TimeUp, blaming
from balance.base.validation import shown
from balance.workers.loaded_scripts import CallContext
from balance.workers.opened_files import OpenedFiles, collecting_all, heard
from balance.workers.pool import HASH_SEED, in_workers
from balance.workers.replicas import reporting
from balance.workers.watchdog import Watchdog

Result = TypeVar("Result")

ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})", re.ASCII)
LARGEST_PORT = 65_535
SECONDS_TO_CONNECT = 3
SECONDS_TO_ANSWER = 10
SECONDS_TO_CLOSE = 1
SECONDS_BETWEEN_LOOKS = 0.5
BATCHES_AHEAD_A_THREAD = 4  # so that no worker idles while a result travels
DASK_LOGS = ("asyncio", "distributed", "tornado")

# What must be the same on every worker, each as a question that Python alone can answer.
QUESTIONS: Mapping[str, tuple[Callable[[str], object], str]] = {
    "balance": (resolve_name, "balance.version:__version__"),
    "Python": (resolve_name, "sys:implementation.cache_tag"),
    "PYTHONHASHSEED": (os.getenv, "PYTHONHASHSEED"),
}

_ONE_SCRIPT_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Cluster:
    """An open connection to a scheduler."""

    address: str
    client: Any
    opened_files: OpenedFiles

    def each(
        self,
        work: Callable[..., Result],
        calls: Iterable[tuple[Any, ...]],
        jobs: int | None,
        watchdog: Watchdog | None,
    ) -> Generator[Result, None, None]:
        """The results in order, `jobs` calls at a time. Users' Python has a `watchdog`."""
        from balance.simulation.relay import relayed_to

        at_once = jobs or BATCHES_AHEAD_A_THREAD * max(self._threads(), 2)
        wanted, sent = _wanted(), deque[tuple[Any, tuple[Any, ...]]]()

        def submit(call: tuple[Any, ...]) -> Any:
            context = replace(CallContext.of(self.opened_files), sent=self.opened_files.opened)
            # As bytes, so that the scheduler need not unpickle a design.
            batch = wanted, pickle.dumps((context, work, *call)), topic
            with self._scheduler_needed():
                return self.client.submit(_on_worker, *batch, pure=False)

        def play_here(call: tuple[Any, ...]) -> None:
            """Play a batch on this machine, which alone can show the files still to be sent."""
            list(in_workers(work, [call], 1, watchdog=watchdog))

        def first_result() -> Any:
            future, call = sent.popleft()
            try:
                return self._result(future, watchdog)
            except RunError as error:
                if not watchdog or isinstance(error, ClusterError | TimeUp):
                    raise
                play_here(call)
                return self._result(submit(call), watchdog)

        with ExitStack() as stack:
            with self._scheduler_needed():
                topic = stack.enter_context(relayed_to(watchdog, self.client)) if watchdog else None
            stack.callback(_release, sent)
            for number, call in enumerate(calls):
                if watchdog and self.opened_files.reads_unheard and not number:
                    play_here(call)
                sent.append((submit(call), call))
                if len(sent) >= at_once:
                    yield first_result()
            while sent:
                yield first_result()

    def _result(self, future: Any, watchdog: Watchdog | None) -> Any:
        """Wait for a result in short spells, as Dask waits for ever on a silent cluster."""
        last_had_workers, seconds = time.monotonic(), SECONDS_BETWEEN_LOOKS
        while (outcome := self._outcome_within(future, seconds)) is None:
            if watchdog:
                watchdog.check_time()
            if self._threads():
                last_had_workers = time.monotonic()
            elif time.monotonic() - last_had_workers > SECONDS_TO_ANSWER:
                raise ClusterError(f"the scheduler at {self.address} lost all its workers.")
            if future.done():  # its result needs longer to travel
                seconds *= 2
        if isinstance(outcome, BalanceError):
            raise outcome
        return heard(*pickle.loads(outcome))

    def _outcome_within(self, future: Any, seconds: float) -> bytes | BalanceError | None:
        with self._scheduler_needed():
            try:
                return cast(bytes | BalanceError, future.result(seconds))
            except Exception as error:
                if future.status == "error":
                    return self._batch_lost(future.exception())
                if isinstance(error, TimeoutError):
                    return None
                raise

    def _threads(self) -> int:
        with self._scheduler_needed():
            return sum(self.client.nthreads(callback_timeout=SECONDS_TO_ANSWER).values())

    @contextmanager
    def _scheduler_needed(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # which one depends on how far the client has got with closing itself
            problem = f"the connection to the scheduler at {self.address} was lost."
            raise ClusterError(problem) from None

    def _batch_lost(self, error: BaseException) -> ClusterError:
        if isinstance(error, _dask().KilledWorker):
            return ClusterError("several workers died while playing the same games.")
        return ClusterError(
            f"the cluster at {self.address} could not play ({type(error).__name__}: {error}). "
            "Its scheduler and every worker need this version of balance."
        )


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    """The cluster at `address`, once it has shown that it can play. None is this machine."""
    if address is None:
        yield None
        return
    with blaming("--scheduler"):
        _check_address(address)
        distributed = _dask()
    with _without_dask_logs():
        try:
            with warnings.catch_warnings(action="ignore"):  # of versions that do not matter here
                client = distributed.Client(
                    address, timeout=SECONDS_TO_CONNECT, set_as_default=False
                )
        except Exception as error:
            why = "" if isinstance(error, OSError) else f" ({error})"
            problem = f"no Dask scheduler answers at {address}{why}. Is it running?"
            raise InputError(problem, source="--scheduler") from None
        try:
            with blaming("--scheduler"):
                _check_workers(client, address)
            with collecting_all() as opened_files:
                yield Cluster(address, client, opened_files)
        finally:
            with suppress(OSError):
                client.close(SECONDS_TO_CLOSE)


def _release(sent: Iterable[tuple[Any, object]]) -> None:
    for future, _ in sent:
        future.release()


def _check_address(address: object) -> None:
    match = ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if not match or not 0 < int(match["port"]) <= LARGEST_PORT:
        raise InputError(f"must be an address such as tcp://HOST:8786, not {shown(address)}")


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "this needs Dask, which is an optional extra. "
            "In balance's source folder, run: pip install '.[dask]'"
        ) from None
    return distributed


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs a traceback for each broken connection, where one message says it all."""
    names = [name for name in logging.root.manager.loggerDict if name.startswith(DASK_LOGS)]
    levels = {log: log.level for log in map(logging.getLogger, names)}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
    except OSError:
        problem = f"the scheduler at {address} has no workers. Start some: dask worker {address}"
        raise InputError(problem) from None
    for name, wanted in _wanted().items():
        try:
            answers = client.run(
                *QUESTIONS[name], on_error="return", callback_timeout=SECONDS_TO_ANSWER
            )
        except OSError:
            raise InputError(f"the workers of {address} do not answer.") from None
        for worker, answer in answers.items():
            has_just_left = isinstance(answer, OSError)
            if answer != wanted and not has_just_left:
                found = None if isinstance(answer, Exception) else answer
                raise InputError(_mismatch(f"the worker at {worker}", name, found, wanted))


def _answers() -> dict[str, object]:
    return {name: ask(about) for name, (ask, about) in QUESTIONS.items()}


def _wanted() -> dict[str, object]:
    return _answers() | {"PYTHONHASHSEED": HASH_SEED}


def _mismatch(worker: str, name: str, found: object, wanted: object) -> str:
    has = f"no {name}" if found is None else f"{name} {found}"
    return f"{worker} has {has}. To play the same games, every worker needs {name} {wanted}."


def _on_worker(
    wanted: Mapping[str, object], call: bytes, topic: str | None
) -> bytes | BalanceError:
    """An error is returned, so that the first in batch order is raised, as on one machine."""
    for name, found in _answers().items():  # it may have joined since the workers were checked
        if found != wanted[name]:
            return ClusterError(_mismatch("a new worker", name, found, wanted[name]))
    try:
        return _answer_apart(call, topic) if topic else _answer(call)
    except BalanceError as error:
        return error


def _answer_apart(call: bytes, topic: str) -> bytes:
    """Answer in a process of its own: games draw from `random`, and so do Dask's threads."""
    from balance.simulation.relay import Relay

    # Python lets no daemon have children, lest they outlive it. This child sees to that itself.
    multiprocessing.current_process().daemon = False
    with _ONE_SCRIPT_AT_A_TIME:
        (answer,) = in_workers(_answer, [(call,)], jobs=1, processes=1, watchdog=Relay(topic))
    return answer


def _answer(call: bytes) -> bytes:
    return pickle.dumps(reporting(*pickle.loads(call)))

"""The worker processes in which users' Python runs, even on one core.

Each has the same hash seed: otherwise a game that shuffles a set's members would differ from one
process to the next. A crash in one cannot take the run with it.
"""

import multiprocessing
import os
import secrets
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from balance.base.errors import RunError
from balance.base.startup import collect_seldom
from balance.workers import opened_files
from balance.workers.activity import SlowGame, keep_reporting, watched
from balance.workers.interrupts import children_deaf_to_ctrl_c, ctrl_c_held_back
from balance.workers.loaded_scripts import CallContext, start_listening
from balance.workers.replicas import reporting
from balance.workers.watchdog import Watchdog

Result = TypeVar("Result")

HASH_SEED = "6640"  # Dask's own default, so that its workers agree with these
IDLE_SECONDS = 30
CTRL_C_CHECK_SECONDS = 0.05

_ONE_READER = threading.Lock()


def in_worker(work: Callable[..., Result], *arguments: Any) -> Result:
    """Make one call in a worker. The function must be importable, and all else must pickle."""
    (result,) = in_workers(work, [arguments], None)
    return result


def in_workers(
    work: Callable[..., Result],
    calls: Iterable[tuple[Any, ...]],
    jobs: int | None,
    processes: int | None = None,
    watchdog: Watchdog | None = None,
) -> Generator[Result, None, None]:
    """The results in order, `jobs` calls at a time. None is every usable core.

    The pool has a process for each core, unless `processes` says how many. A caller that may
    stop early must close the results: until then the workers play on, and Python cannot exit.
    """
    from loky import cpu_count, get_reusable_executor

    # loky replaces a worker that has grown by 300 MB, as policies can make it, and loses no work.
    warnings.filterwarnings("ignore", "A worker was restarted", UserWarning)
    watchdog = watchdog or Watchdog()
    cores = jobs or cpu_count()
    pool = get_reusable_executor(
        processes or max(cores, cpu_count()),
        context=_context(),
        timeout=IDLE_SECONDS,
        initializer=_settle_in,
        initargs=(_lifeline()[0], _pipe()[1]),
        env={"PYTHONHASHSEED": HASH_SEED},
    )
    # With every worker in use, a call in waiting keeps each busy. With some idle, it would start.
    at_once = 2 * cores if cores >= cpu_count() else cores
    running: deque[Future[Any]] = deque()
    together = secrets.token_hex()
    try:
        for arguments in calls:
            context = CallContext.of(opened_files.current.get(), together)
            with ctrl_c_held_back(), children_deaf_to_ctrl_c():
                running.append(pool.submit(watched, reporting, context, work, *arguments))
            if len(running) >= at_once:
                yield opened_files.heard(*_first_result(running, watchdog))
        while running:
            yield opened_files.heard(*_first_result(running, watchdog))
    except BrokenExecutor:
        raise RunError("a worker process died while running your Python file.") from None
    finally:
        if running:  # stopped early, perhaps because the user's code never returns
            with ctrl_c_held_back():
                _wait_until_handed_over(running)
                pool.shutdown(wait=True, kill_workers=True)
                _pipe.cache_clear()  # a worker may have been killed in mid-report


def _first_result(running: deque[Future[Result]], watchdog: Watchdog) -> Result:
    """Wait for a result in short spells: Ctrl-C within one could leave loky's lock held."""
    with watchdog.naming_what_is_stopped():
        while True:
            with ctrl_c_held_back():
                done = wait([running[0]], CTRL_C_CHECK_SECONDS).done
                slow_games = _slow_games()
                if done:
                    return running.popleft().result()
            for slow_game in slow_games:
                watchdog.see(slow_game)
            watchdog.check_time()


@cache
def _context() -> Any:
    """Otherwise joblib's copy of loky, once imported, starts the workers, and each imports it."""
    from loky.backend.context import LokyContext

    return LokyContext()


@cache
def _pipe() -> tuple[Any, Any]:
    """The pipe by which every worker reports a game that is still going, reading end first."""
    return multiprocessing.Pipe(duplex=False)


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that closes when this process ends, since it alone holds the writing end."""
    return multiprocessing.Pipe(duplex=False)


def _slow_games() -> list[SlowGame]:
    reports, found = _pipe()[0], []
    with _ONE_READER:
        while reports.poll():
            found.append(reports.recv())
    return found


def _wait_until_handed_over(running: Iterable[Future[Any]]) -> None:
    """loky's own thread fails if a call is still on its way to a worker when they are killed."""
    deadline = time.monotonic() + 1
    while (
        not all(each.running() or each.done() for each in running) and time.monotonic() < deadline
    ):
        time.sleep(0.005)


def settle_in_background() -> None:
    """Ctrl-C is the parent's affair, and so is standard output, which may be carrying JSON."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    start_listening()


def _settle_in(lifeline: Any, reports: Any) -> None:
    settle_in_background()
    threading.Thread(target=_outlive_nobody, args=(lifeline,), daemon=True).start()
    threading.Thread(target=keep_reporting, args=(reports.send,), daemon=True).start()


def _outlive_nobody(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)

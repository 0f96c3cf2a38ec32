"""Stopping cleanly, although Ctrl-C can strike between any two steps."""

import signal
import sys
import threading
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """Ctrl-C takes effect when the block ends, so the block must be brief.

    A signal mask cannot do this: another thread takes the signal, and Python raises it here.
    """
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    presses: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if presses:
            handler(signal.SIGINT, None)


@contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """A process born here inherits the mask. Otherwise Ctrl-C at its start prints a traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # the first worker would start it, and that lifts the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def abandoned_on_error(results: Generator[object, None, None]) -> Iterator[None]:
    """Ends the work behind `results`, which a traceback would otherwise keep going."""
    try:
        yield
    except BaseException:
        with warnings.catch_warnings(action="ignore"):  # joblib's, of the batches left unplayed
            results.close()
        raise

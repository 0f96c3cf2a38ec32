"""One process at a time in a run. The system drops the lock however the process ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from balance.base.errors import InputError
from balance.base.files import writing_to


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        with writing_to(folder):
            try:
                _acquire(folder, held)
            except (BlockingIOError, FileExistsError):
                problem = "another process is working on this run. Wait, or choose another --out."
                raise InputError(problem, source=str(folder)) from None
        yield


def _acquire(folder: Path, held: ExitStack) -> None:
    if sys.platform == "win32":
        # An open file cannot be removed there. One that can was left by a kill or a power cut.
        lock = folder / ".lock"
        _remove_unless_open(lock)
        file = lock.open("xb")
        held.callback(_remove_unless_open, lock)
        held.enter_context(file)
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        held.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_unless_open(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()

"""One process at a time in a run. The system drops the lock however the process ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
        held.callback(os.close, os.open(folder / ".lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        held.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

"""One process at a time in a run. The system drops the lock however the process ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from balance.base.errors import InputError
from balance.base.files import writing_to
from balance.runs import layout


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with writing_to(folder):
        try:
            lock = FileLock(folder / layout.LOCK).acquire(blocking=False)
        except Timeout:
            problem = "another process is working on this run. Wait, or choose another --out."
            raise InputError(problem, source=str(folder)) from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps an open file, and filelock then removes it
                (folder / layout.LOCK).unlink()

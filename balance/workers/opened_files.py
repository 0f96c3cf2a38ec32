"""The files that belong to a user's script: those that it declares, and those that it opens.

Only playing shows what a script opens. Workers say so with each result, and one command collects
it here, so that a run can keep those files and a cluster can be sent them.
"""

import hashlib
import math
import posixpath
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import TypeVar

from balance.base.errors import InputError, RunError

Result = TypeVar("Result")

MOST_BYTES = 50_000_000  # of all the files that belong to one script

Files = Mapping[str, bytes]  # by their paths from the script's own folder
Digests = Mapping[str, str]  # likewise


@dataclass(frozen=True)
class FileReport:
    """What a worker knows of one script's files."""

    seen: Digests  # one outside the script's folder goes by its full path
    written: Collection[str]
    reads_unheard: bool  # through compiled code or another program


@dataclass
class OpenedFiles:
    """What scripts have opened during one command, as it was when they first did."""

    command: str = field(default_factory=secrets.token_hex)
    opened: dict[Path, Files] = field(default_factory=dict)  # by script, of all that have run
    digests: dict[Path, Digests] = field(default_factory=dict)  # of those
    outside: dict[str, str] = field(default_factory=dict)  # digests of files that are not kept
    expected: dict[str, str] = field(default_factory=dict)  # what those must be, if they are read
    written: set[Path] = field(default_factory=set)
    settled: float = math.inf  # the time from which a file that turns up must be an old one
    reads_unheard: bool = False
    scratch: str | None = None  # a folder for workers' replicas, while every file must be found
    on_new: Callable[[], None] = lambda: None

    def add(self, script: Path, name: str) -> None:
        held = self.opened.get(script, {})
        if name not in held:
            data = read_beside(script, name, held)
            self.opened[script] = {**held, name: data}
            self.digests[script] = {**self.digests.get(script, {}), name: digest(data)}
            self.on_new()

    def hear(self, reports: Mapping[Path, FileReport]) -> None:
        """Games that were played with another version of a file must not be counted."""
        for script, report in reports.items():
            self.opened.setdefault(script, {})
            self.reads_unheard |= report.reads_unheard
            self.written.update(script.parent / name for name in report.written)
            for name, seen in report.seen.items():
                if PureWindowsPath(name).anchor:
                    first = self.expected.setdefault(name, seen)
                    if first == seen and name not in self.outside:
                        self.outside[name] = seen
                        self.on_new()
                else:
                    if name not in self.opened[script] and self._is_recent(script.parent / name):
                        raise changed_in_play(script.parent / name)  # earlier games lacked it
                    self.add(script, name)
                    first = self.digests[script][name]
                if first != seen:
                    raise changed_in_play(script.parent / name)

    def _is_recent(self, path: Path) -> bool:
        with suppress(OSError):
            times = path.stat().st_mtime, path.stat().st_ctime
            return path not in self.written and any(self.settled < at < time.time() for at in times)
        return False


current: ContextVar[OpenedFiles | None] = ContextVar("opened_files", default=None)


@contextmanager
def collecting() -> Iterator[OpenedFiles]:
    """Collect the files that scripts open. One block inside another shares its collection."""
    opened_files = current.get() or OpenedFiles()
    before = current.set(opened_files)
    try:
        yield opened_files
    finally:
        current.reset(before)


@contextmanager
def collecting_all() -> Iterator[OpenedFiles]:
    """Collect, and have workers look for the files that no hook hears opened."""
    with collecting() as opened_files, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        before, opened_files.scratch = opened_files.scratch, scratch
        try:
            yield opened_files
        finally:
            opened_files.scratch = before


def heard(result: Result, reports: Mapping[Path, FileReport]) -> Result:
    """A worker's result, once what came with it has been collected."""
    if opened_files := current.get():
        opened_files.hear(reports)
    return result


def read_beside(script: Path, name: str, held: Files, key: str | None = None) -> bytes:
    path = script.parent / inner_name(name, key)
    room = MOST_BYTES - sum(len(held[each]) for each in held if each != name)
    try:
        if not path.is_file():
            raise InputError(f"there is no file {short(path)}", key)
        with path.open("rb") as file:
            data = file.read(room + 1)
    except OSError as error:
        raise InputError(f"{short(path)} cannot be read: {error.strerror}", key) from None
    if len(data) > room:
        limit = f"the files that a game reads from its folder may hold {MOST_BYTES:,} bytes in all"
        raise InputError(f"{short(path)} is too large: {limit}", key)
    return data


def inner_name(relative: str, key: str | None = None) -> str:
    """A path in one spelling on every system. It may not leave the folder that is copied."""
    name = posixpath.normpath(relative.replace("\\", "/"))
    if PureWindowsPath(name).anchor or name.partition("/")[0] == "..":
        raise InputError(
            f"{relative} must be a path from the game's own folder that stays inside it. Put the "
            f'file beside the game, and write "{posixpath.basename(name)}"',
            key,
        )
    return name


def short(path: Path) -> Path:
    """A path as the user would write it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_on_disk(path: Path) -> str | None:
    """A file's SHA-256, or None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def changed_in_play(path: Path) -> RunError:
    return RunError(
        f"{short(path)} changed while games were being played. Undo that, or start again."
    )
